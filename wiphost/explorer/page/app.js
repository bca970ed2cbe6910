// Starts the page, and runs the bar: "Go to a path", the token and the tree's button.
//
// The page is plain ES modules, with no build step:
//
//   session.js   one caller's tree and pages, and which of them the URL shows
//   host/        what the user has seen of an Object, and the calls that rest on that; no elements
//   object/      an Object's page
//   operation/   the panel of a read or a write
//   form/        an input for each type
//   value/       results, tables and files
//   tree/        the tree at the side
//   runtime/     the protocol: package internal/jsruntime, which TypeScript clients run on too

import { parseFragment, possiblePaths } from './address.js';
import { h, place } from './dom.js';
import { claimEntry, eraseHistory, replaceEntry } from './history.js';
import { notice } from './notices.js';
import { Session } from './session.js';
import { parseToken, saveToken, savedToken, wasAdmitted } from './token.js';

const byID = (id) => document.getElementById(id);

let session;
let erasing;

function newSession() {
  const token = savedToken();
  byID('token').value = token;
  session = new Session(token, { main: byID('main'), side: byID('side'), endpoint: byID('endpoint'), showTree });
  return session;
}

/** Throws away all that the last caller saw or typed, and starts again with the saved token. */
async function changeCaller({ lastWasAdmitted }) {
  const { path } = parseFragment(location.hash);
  session.end();
  byID('goto').reset();
  byID('goto-error').textContent = '';
  const next = newSession();
  if (lastWasAdmitted) erasing = eraseHistory();
  await erasing; // also the last change's, if the token changes twice in a moment
  if (lastWasAdmitted) {
    await next.startNear(path);
  } else {
    replaceEntry(location.hash); // nobody was let in, so the URL is the user's own link
    next.start();
  }
}

async function useToken(input) {
  const token = input.value.trim();
  const header = parseToken(token);
  if (session.connection.relay && header && header.name.toLowerCase() !== 'authorization') {
    throw new Error('Only Authorization is relayed from here. Give other headers to wip explore with -H.');
  }
  if (token === session.token) {
    session.retry();
    return;
  }
  const lastWasAdmitted = wasAdmitted();
  saveToken(token);
  await changeCaller({ lastWasAdmitted });
}

async function goTo(input) {
  const asker = session;
  const paths = possiblePaths(input.value);
  byID('goto').ariaBusy = 'true';
  const found = await asker.find(paths).finally(() => (byID('goto').ariaBusy = null));
  if (asker !== session) return;
  if (found === undefined) throw new Error('There is no Object at this path, or it is hidden from you.');
  input.value = '';
  session.go(found);
}

function showTree(open) {
  byID('menu').ariaExpanded = String(open);
  document.body.classList.toggle('browsing', open);
  if (open) session.tree.showSelection();
}

/** Gives use the one input of a form when that is submitted, and shows what it throws. */
function onSubmit(form, use) {
  const error = form.querySelector('.error');
  form.addEventListener('input', () => (error.textContent = ''));
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    try {
      await use(form.querySelector('input'));
    } catch ({ name, message }) {
      if (name !== 'AbortError') error.textContent = message;
    }
  });
}

function start() {
  onSubmit(byID('goto'), goTo);
  onSubmit(byID('auth'), useToken);
  // Otherwise the field could show one caller's token while the page acts as another.
  byID('token').addEventListener('blur', ({ target, relatedTarget }) => {
    if (target.value.trim() !== session.token && !target.form.contains(relatedTarget)) target.form.requestSubmit();
  });
  byID('skip').addEventListener('click', () => byID('main').focus());
  byID('menu').addEventListener('click', () => showTree(byID('menu').ariaExpanded !== 'true'));
  addEventListener('popstate', () => session.followURL());
  // The browser may have kept this page frozen while a later one in the tab took another token.
  addEventListener('pageshow', ({ persisted }) => {
    if (persisted && savedToken() !== session.token) changeCaller({ lastWasAdmitted: true });
  });
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target.matches('input, textarea, select')) return;
    event.preventDefault();
    byID('goto-path').focus();
  });
  claimEntry();
  newSession().start();
}

// Of all that the page uses, these came to browsers last.
if (AbortSignal.any && Map.groupBy && CSS.supports('color', 'light-dark(red, red)')) {
  start();
} else {
  place(byID('main'), notice('refused', 'This browser is too old', h('p', {}, 'Please update it to use the explorer.')));
}
