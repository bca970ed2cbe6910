// Starts the page, and ties the URL, the bar, the tree and the Object on show together.

import { h, place } from './dom.js';
import { notice } from './faults.js';
import { ObjectView } from './object.js';
import { fragment, fromFragment, fromText } from './path.js';
import { credential, savedToken, useToken } from './token.js';
import { Tree } from './tree.js';
import { destination, observe } from './wire.js';

const KEPT_VIEWS = 20;

const byID = (id) => document.getElementById(id);
const main = byID('main');
const tree = new Tree(byID('tree'), go);
const views = new Map(); // the latest last, so that Back finds forms and results as they were left
let current;

function go(path) {
  if (path === current.subject.path) route();
  else location.hash = fragment(path);
}

function route() {
  const path = fromFragment(location.hash);
  const view = views.get(path) ?? new ObjectView(path, seen);
  views.delete(path);
  views.set(path, view);
  if (views.size > KEPT_VIEWS) views.delete(views.keys().next().value);

  showMenu(false);
  if (view !== current) {
    const { activeElement } = document;
    const inTree = byID('tree').contains(activeElement) && activeElement.checkVisibility();
    if (current) current.scroll = main.scrollTop;
    place(main, view.element);
    main.scrollTop = view.scroll ?? 0;
    if (current && !inTree) main.focus({ preventScroll: true });
    current = view;
    document.title = `${view.title} · WIP Explorer`;
  }
  view.subject.load();
}

function seen(subject) {
  byID('endpoint').textContent = destination.endpoint.replace(/^https?:\/\//, '');
  if (subject !== current.subject) return;
  if (subject.fault) tree.miss(subject.path, subject.fault.code === 'not_found');
  else tree.reveal(subject.path, subject.sight);
}

function showMenu(open) {
  byID('menu').ariaExpanded = String(open);
  document.body.classList.toggle('browsing', open);
}

/** Gives use the text of a form's one input, and shows what it throws. */
function handle(form, use) {
  const [input, error] = [form.querySelector('input'), form.querySelector('.error')];
  form.addEventListener('input', () => (error.textContent = ''));
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    try {
      await use(input);
    } catch ({ message }) {
      error.textContent = message;
    }
  });
}

async function goTo(input) {
  let path = fromText(input.value);
  // A name may end in a space, but more often one was copied along with the path.
  if (path !== path.trimEnd()) await observe(path, 0).catch(() => (path = fromText(path.trimEnd())));
  input.value = '';
  go(path);
}

function signIn(input) {
  useToken(input.value);
  if (destination.relayed && credential && credential.name.toLowerCase() !== 'authorization') {
    useToken('');
    throw new Error('Only Authorization is relayed from here. Give other headers to wip explore with -H.');
  }
  views.clear(); // they hold what another caller saw
  views.set(current.subject.path, current);
  tree.refresh();
  current.subject.load();
}

function start() {
  byID('token').value = savedToken();
  useToken(savedToken());
  handle(byID('goto'), goTo);
  handle(byID('auth'), signIn);
  byID('token').addEventListener('blur', ({ target, relatedTarget }) => {
    if (target.value !== savedToken() && !target.form.contains(relatedTarget)) target.form.requestSubmit();
  });
  byID('skip').addEventListener('click', () => main.focus());
  byID('menu').addEventListener('click', () => showMenu(byID('menu').ariaExpanded !== 'true'));
  addEventListener('hashchange', route);
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target.matches('input, textarea, select')) return;
    event.preventDefault();
    byID('goto-path').focus();
  });
  route();
}

if (JSON.rawJSON && Uint8Array.fromBase64) start();
else place(main, notice('refused', 'This browser is too old', undefined, h('p', {}, 'The explorer needs JSON.rawJSON and Uint8Array.fromBase64. Please update the browser.')));
