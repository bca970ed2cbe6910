// The Worldspace as an ARIA tree: what is selected, where the focus is, and the keys.

import { Branch, branchOf } from './branch.js';
import { names, parent } from './path.js';

const ITEM = '[role=treeitem]';

export class Tree {
  #element;
  #go;
  #root = new Branch('/', '/');
  #selected;
  #shown;
  #stop; // the one item that Tab stops at
  #reveals = 0;
  #typed = { text: '', at: 0 };

  constructor(element, go) {
    this.#element = element;
    this.#go = go;
    element.append(this.#root.element);
    this.#stopAt(this.#root.element);
    element.addEventListener('focusin', (event) => this.#stopAt(event.target));
    element.addEventListener('keydown', (event) => this.#key(event));
    element.addEventListener('click', (event) => {
      const item = event.target.closest('.row')?.parentElement;
      if (item && event.target.matches('.twisty') && item.ariaExpanded) branchOf.get(item).toggle();
      else if (item) this.#activate(item);
    });
    // When the item that Tab stops at leaves the tree, another must take over.
    new MutationObserver(() => {
      if (!this.#stop.isConnected) this.#stopAt(this.#selected?.isConnected ? this.#selected : this.#root.element);
    }).observe(element, { childList: true, subtree: true });
  }

  refresh() {
    return this.#root.refresh();
  }

  /** Selects the Object at path, which has just been seen, and opens the way to it. */
  async reveal(path, sight) {
    const turn = ++this.#reveals;
    // What has changed an Object may have changed its parent's list too.
    const changed = this.#shown?.path === path && this.#shown.validator !== sight.object.validator;
    this.#shown = { path, validator: sight.object.validator };
    let branch = this.#root;
    const loads = [];
    for (const name of names(path)) {
      if (!branch.lists(name) || (changed && branch.path === parent(path))) loads.push(branch.load());
      branch = branch.visit(name);
    }
    const arriving = this.#selected !== branch.element;
    branch.update(sight);
    if (arriving) branch.toggle(branch.loaded);
    this.#select(branch.element);
    await Promise.all(loads);
    if (arriving && turn === this.#reveals) branch.element.firstChild.scrollIntoView({ block: 'nearest' });
  }

  /** Selects nothing, as the Object at path could not be seen. If it is absent, it leaves the tree. */
  miss(path, absent) {
    this.#select(undefined);
    if (absent) names(parent(path)).reduce((branch, name) => branch?.find(name), this.#root)?.drop(names(path).at(-1));
    if (!this.#root.loaded) this.#root.toggle(true);
  }

  #select(item) {
    if (this.#selected) this.#selected.ariaSelected = 'false';
    this.#selected = item;
    if (!item) return;
    item.ariaSelected = 'true';
    if (!this.#element.contains(document.activeElement)) this.#stopAt(item);
  }

  #stopAt(item) {
    if (this.#stop) this.#stop.tabIndex = -1;
    this.#stop = item;
    item.tabIndex = 0;
  }

  #activate(item) {
    if (item.matches('.more')) focus(branchOf.get(above(item)).extend());
    else if (branchOf.has(item)) this.#go(branchOf.get(item).path);
  }

  #key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const item = event.target;
    const items = [...this.#element.querySelectorAll(ITEM)];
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
    const text = (timeStamp - this.#typed.at < 700 ? this.#typed.text : '') + key.toLowerCase();
    this.#typed = { text, at: timeStamp };
    const from = text.length === 1 ? at + 1 : at;
    return [...items.slice(from), ...items.slice(0, from)].find((item) => item.ariaLabel?.toLowerCase().startsWith(text));
  }
}

const above = (item) => item.parentElement.closest(ITEM);

// An item holds all below it, so only its own row is scrolled to.
function focus(item) {
  item?.focus({ preventScroll: true });
  item?.firstChild.scrollIntoView({ block: 'nearest' });
}
