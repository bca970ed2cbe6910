// The Worldspace as an ARIA tree: what is selected, where the focus is, and the keys.

import { h } from '../dom.js';
import { lastName, names, parent } from '../path.js';
import { sameObject } from '../runtime/wip.js';
import { Branch, branchOf } from './branch.js';

const ITEM = '[role=treeitem]';

// Letters typed within this time of each other spell one name.
const TYPE_AHEAD_MS = 700;

export class Tree {
  element = h('ul', { id: 'tree', role: 'tree', 'aria-label': 'Worldspace' });

  #go;
  #root;
  #way = []; // the branches from the root down to the selected one
  #revealed; // the path whose branch has been opened for the user, who may close it again
  #tabStop; // the one item that Tab stops at
  #typed = { text: '', at: 0 };

  /** go is called with the path that the user chooses. */
  constructor(connection, go) {
    this.#go = go;
    this.#root = new Branch(connection, '/', '/');
    this.element.append(this.#root.element);
    this.#setTabStop(this.#root.element);
    this.element.addEventListener('focusin', (event) => this.#setTabStop(event.target));
    this.element.addEventListener('keydown', (event) => this.#key(event));
    this.element.addEventListener('click', ({ target }) => {
      const item = target.closest('.row')?.parentElement;
      if (item && target.matches('.twisty') && item.ariaExpanded) branchOf.get(item).toggle();
      else if (item) this.#activate(item);
    });
    // When the item that Tab stops at leaves the tree, another must take over.
    new MutationObserver(() => {
      if (this.element.contains(this.#tabStop)) return;
      this.#setTabStop((this.#way.findLast(({ element }) => this.element.contains(element)) ?? this.#root).element);
    }).observe(this.element, { childList: true, subtree: true });
  }

  /**
   * Opens the way to path, and selects it; with no path, nothing. An Object that its parent does not list
   * is in the tree only while it is on that way, so the tree never keeps one that has gone.
   */
  select(path) {
    const before = this.#way;
    this.#way = path === undefined ? [] : [this.#root];
    for (const name of names(path ?? '/')) this.#way.push(this.#way.at(-1).leadTo(name));
    const ancestors = this.#way.slice(0, -1);
    for (const branch of before) {
      branch.element.ariaSelected = 'false';
      if (!ancestors.includes(branch)) branch.leadTo(undefined);
    }
    const selected = this.#way.at(-1)?.element;
    if (!selected) return;
    selected.ariaSelected = 'true';
    if (!this.element.contains(document.activeElement)) this.#setTabStop(selected);
    this.showSelection();
  }

  showSelection() {
    const selected = this.#way.at(-1);
    if (selected) scrollTo(selected.element);
  }

  /** Takes in the listing of the Object on show, and lists again whatever that proves out of date. */
  async reveal(path, listing, signal) {
    if (this.#way.at(-1)?.path !== path) this.select(path);
    const selected = this.#way.at(-1);
    const arriving = this.#revealed !== path;
    this.#revealed = path;
    selected.open ||= arriving;
    selected.update(listing);

    // What has changed the Object may have changed its parent's list too.
    const parentBranch = this.#way.at(-2);
    const asListed = parentBranch?.listed(lastName(path));
    const parentIsStale = !asListed || !sameObject(asListed, listing.object);
    const stale = new Set(this.#way.slice(0, -1).filter((branch) => !branch.loaded || (branch === parentBranch && parentIsStale)));
    // The Host has just answered, so an outage may be over.
    for (const branch of [this.#root, ...this.#root.descendants]) {
      if (branch !== selected && branch.trouble && branch.trouble.code !== 'resource_limit_exceeded') stale.add(branch);
    }
    await Promise.all([...stale].map((branch) => branch.load(signal)));
    if (arriving && this.#revealed === path) this.showSelection();
  }

  /** Takes in that the Object on show could not be loaded. The rest of the tree still leads elsewhere. */
  failed(path, fault, signal) {
    const way = this.#way;
    const isAbsent = fault.code === 'not_found';
    if (isAbsent) this.select(undefined);
    for (const branch of way.slice(0, -1)) {
      const isStale = !branch.loaded || (isAbsent && branch.path === parent(path));
      if (isStale && this.element.contains(branch.element)) branch.load(signal);
    }
  }

  #setTabStop(item) {
    if (this.#tabStop) this.#tabStop.tabIndex = -1;
    this.#tabStop = item;
    item.tabIndex = 0;
  }

  #activate(item) {
    if (item.matches('.more')) focus(branchOf.get(above(item)).extend());
    else if (branchOf.has(item)) this.#go(branchOf.get(item).path);
  }

  #key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const item = event.target;
    const items = [...this.element.querySelectorAll(ITEM)];
    const at = items.indexOf(item);
    switch (event.key) {
      case 'ArrowDown': focus(items[at + 1]); break;
      case 'ArrowUp': focus(items[at - 1]); break;
      case 'Home': focus(items[0]); break;
      case 'End': focus(items.at(-1)); break;
      case 'ArrowRight':
        if (item.ariaExpanded === 'false') branchOf.get(item).toggle(true);
        else focus(item.querySelector(ITEM));
        break;
      case 'ArrowLeft':
        if (item.ariaExpanded === 'true') branchOf.get(item).toggle(false);
        else focus(above(item));
        break;
      case 'Enter':
      case ' ':
        this.#activate(item);
        break;
      default:
        if (event.key.length !== 1 || event.key === '/') return;
        focus(this.#typeAhead(event, items, at));
    }
    event.preventDefault();
  }

  #typeAhead({ key, timeStamp }, items, at) {
    const text = (timeStamp - this.#typed.at < TYPE_AHEAD_MS ? this.#typed.text : '') + key.toLowerCase();
    this.#typed = { text, at: timeStamp };
    const from = text.length === 1 ? at + 1 : at;
    return [...items.slice(from), ...items.slice(0, from)].find((item) => item.firstChild.textContent.toLowerCase().startsWith(text));
  }
}

const above = (item) => item.parentElement.closest(ITEM);

function focus(item) {
  item?.focus({ preventScroll: true });
  if (item) scrollTo(item);
}

// An item holds all below it, so only its own row is scrolled to. Deep down, that is also sideways.
const scrollTo = (item) => item.firstChild.scrollIntoView({ block: 'nearest', inline: 'nearest' });
