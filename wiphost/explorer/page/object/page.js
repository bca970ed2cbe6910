// The page of one Object. It is updated in place, so a reload keeps forms, results and the focus.

import { link } from '../address.js';
import { button, h, place } from '../dom.js';
import { Reader } from '../host/reader.js';
import { Subject } from '../host/subject.js';
import { loadFault, notice, waiting } from '../notices.js';
import { lastName, lineage, parent } from '../path.js';
import { shortened } from '../value/entry.js';
import { changesNotice } from './changes.js';
import { ChildrenCard } from './children.js';
import { DataCards } from './data.js';
import { interfaceCard } from './interfaces.js';
import { Operations } from './operations.js';

const LONGEST_HEADING = 90;

export class ObjectPage {
  #loaded;
  #operations;
  #data;
  #children;
  #interfaceCards = new Map(); // by Descriptor, so that one stays open through a reload
  #changes; // {newer, element}
  #waitingNotice;
  #left = { scrollTop: 0 };

  #heading = h('h1');
  #subheading = h('p.description');
  #reloadButton = button('Reload', () => this.#reload(), '.reload');
  #waiting = h('div.floating', { role: 'status' });
  #trouble = h('div.trouble', { role: 'alert' });
  #cards = h('div.cards');
  #reference = h('section.interfaces', { 'aria-label': 'Interfaces' });
  #referenceTitle = h('h2.eyebrow', {}, 'Interfaces');

  /** loaded is called after each load of the Object, whether it was found or not. */
  constructor(connection, path, loaded) {
    this.#loaded = loaded;
    this.reader = new Reader(connection, path);
    this.subject = new Subject(this.reader, () => this.#update());
    this.#operations = new Operations(this.reader, this.subject);
    this.#data = new DataCards(this.reader, this.subject);
    this.#children = new ChildrenCard(this.reader);
    this.element = h('article', { tabindex: -1, 'data-path': path },
      h('nav', { 'aria-label': 'Path' }, crumbs(path)),
      h('div.title', {}, this.#heading, this.#reloadButton), this.#subheading,
      this.#waiting, this.#operations.toolbar, this.#trouble, this.#operations.slot, this.#cards, this.#reference);
  }

  /** Loads the Object. Unless the user is inspecting it afresh, or if they have a draft, it stays as they left it. */
  enter({ inspecting }) {
    this.reader.renew();
    if (inspecting && !this.#operations.hasDraft) this.#reload();
    else this.subject.check();
  }

  /** Opens the operation that the URL names, if any. */
  open(address) {
    this.#operations.open(address);
  }

  /** Cancels what the page is reading. A write goes on, or nobody would learn its outcome. */
  leave() {
    this.reader.cancel();
    const scrolled = [...this.element.querySelectorAll('.scroll')].map((element) => [element, element.scrollTop, element.scrollLeft]);
    const focused = this.element.contains(document.activeElement) ? document.activeElement : undefined;
    this.#left = { scrollTop: this.element.parentElement?.scrollTop ?? 0, scrolled, focused };
  }

  restoreFocus() {
    const { focused } = this.#left;
    (focused?.isConnected ? focused : this.element).focus({ preventScroll: true });
  }

  restoreScroll() {
    this.element.parentElement.scrollTop = this.#left.scrollTop;
    for (const [element, top, left] of this.#left.scrolled ?? []) element.scrollTo(left, top);
  }

  async #reload() {
    this.reader.renew();
    await this.subject.reload();
    if (!this.subject.fault && !this.reader.signal.aborted) this.#operations.refresh();
  }

  #retry() {
    this.#reloadButton.focus();
    this.enter({ inspecting: false });
  }

  #update() {
    const { seen, loading, fault, path } = this.subject;
    this.element.ariaBusy = String(loading);
    this.#waitingNotice = loading ? this.#waitingNotice ?? waiting(`Waiting for ${path}`, () => this.reader.cancel()) : undefined;
    place(this.#waiting, this.#waitingNotice);
    this.#showHeading(seen?.object.description);
    if (loading) return;

    place(this.#trouble, this.#troubleNotice());
    const isGone = fault?.code === 'not_found';
    this.element.classList.toggle('gone', isGone);
    if (seen) {
      this.#operations.update(seen.operations);
      this.#showCards(seen, isGone);
    }
    if (!this.reader.signal.aborted) this.#loaded();
  }

  // A long description would make a poor heading, so only its first sentence is one.
  #showHeading(description = '') {
    const isShort = (text) => text.length <= LONGEST_HEADING && !text.includes('\n');
    const [firstSentence] = /^.*?(?:[.!?](?=\s)|。|$)/m.exec(description);
    const heading = [description, firstSentence].find(isShort) ?? '';
    const withoutFullStop = heading === description ? heading : heading.replace(/[.。]$/, '');
    this.#heading.textContent = withoutFullStop.trim() || (this.subject.path === '/' ? 'Worldspace' : lastName(this.subject.path));
    this.#subheading.textContent = description.slice(heading.length).trim();
  }

  #showCards(seen, isGone) {
    const cards = [this.#data.show(seen), this.#children.show(this.subject.latest)].flat().filter(Boolean);
    const unread = seen.interfaces.filter(({ fault }) => fault)
      .map(({ reference, fault }) => loadFault(fault, `The Interface ${reference.name}`, () => this.#retry()));
    const advice = seen.operations.length > 0 ? ' Choose an operation above.' : '';
    const vacant = cards.length === 0 && h('p.vacant', {}, `Nothing is listed here.${advice}`);
    place(this.#cards, !isGone && [unread, cards, vacant]);

    this.#interfaceCards = new Map(seen.interfaces.filter(({ iface }) => iface).map((fetched) => {
      const key = JSON.stringify([fetched.reference, fetched.iface.descriptor]);
      return [key, this.#interfaceCards.get(key) ?? interfaceCard(fetched)];
    }));
    place(this.#reference, this.#interfaceCards.size > 0 && !isGone && [this.#referenceTitle, [...this.#interfaceCards.values()]]);
  }

  #troubleNotice() {
    const { seen, newer, fault, path } = this.subject;
    if (this.reader.signal.aborted) {
      return notice('neutral', 'You stopped waiting', h('div.actions', {}, button('Try again', () => this.#retry())));
    }
    if (fault?.code === 'not_found' && seen) {
      return notice('neutral', 'This Object is gone', h('p', {}, 'It was removed, or is now hidden from you. Go up to ', link(parent(path), parent(path)), '.'));
    }
    if (fault) return loadFault(fault, 'The Object', () => this.#retry());
    if (!newer) return undefined;
    if (this.#changes?.newer !== newer) {
      this.#changes = { newer, element: changesNotice(this.reader, seen, newer, () => this.#acceptChanges()) };
      requestAnimationFrame(() => this.#trouble.scrollIntoView({ block: 'nearest' }));
    }
    return this.#changes.element;
  }

  #acceptChanges() {
    this.#reloadButton.focus(); // not the call's button, where a second Enter would send it
    this.#reload();
  }
}

function crumbs(path) {
  const crumb = (above) => shortened('span', lastName(above));
  return h('ol.crumbs', {}, lineage(path).map((above) =>
    (above === path ? h('li', { 'aria-current': 'page' }, crumb(above)) : h('li', {}, link(above, crumb(above))))));
}
