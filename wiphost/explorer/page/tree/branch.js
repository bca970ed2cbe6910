// One item of the tree, which loads its children when it is opened.

import { count, h, place, setAttribute } from '../dom.js';
import { wantsToken } from '../notices.js';
import { childPath } from '../runtime/wip.js';
import { objectLabel } from '../value/entry.js';

const BATCH = 100;

/** The Branch of each element in the tree. */
export const branchOf = new WeakMap();

export class Branch {
  open = false;
  /** Why the children are not listed. */
  trouble;

  #connection;
  #name;
  #listed; // the indexable children, once loaded
  #limit = BATCH;
  #branches = new Map();
  #onTheWay; // the child that leads to the Object on show, which appears even if it is unlisted or far down the list
  #loading; // the AbortController of the load under way

  #label = h('span.text');
  #group = h('ul', { role: 'group' });
  #more = h('li.more', { role: 'treeitem', tabindex: -1 }, h('div.row'));

  constructor(connection, path, name) {
    this.#connection = connection;
    this.path = path;
    this.#name = name;
    this.element = h('li', { role: 'treeitem', tabindex: -1, 'aria-selected': 'false', 'aria-expanded': 'false', 'data-path': path },
      h('div.row', {}, h('span.twisty'), this.#label), this.#group);
    branchOf.set(this.element, this);
    this.#describe({});
  }

  get loaded() {
    return this.#listed !== undefined;
  }

  /** The branches below it that are on show, at any depth. */
  get descendants() {
    return this.open ? [...this.#branches.values()].flatMap((branch) => [branch, ...branch.descendants]) : [];
  }

  /** Returns the child of that name as the last listing had it, if it did. */
  listed(name) {
    return this.#listed?.find((child) => child.name === name);
  }

  child(name) {
    return this.#branches.get(name);
  }

  /** Opening lists the children anew, and closing cancels that. */
  toggle(open = !this.open) {
    this.open = open;
    this.#draw();
    if (open) this.load();
    else this.#stopLoading();
  }

  /** signal, if any, cancels the request. */
  async load(signal) {
    this.#stopLoading();
    const loading = new AbortController();
    this.#loading = loading;
    this.element.ariaBusy = 'true';
    const listing = await this.#connection.listing(this.path, signal ? AbortSignal.any([signal, loading.signal]) : loading.signal)
      .catch((fault) => ({ unlisted: fault }));
    if (this.#loading !== loading) return;
    if (listing.unlisted?.aborted) this.#stopLoading();
    else this.update(listing);
  }

  /** Takes in a listing, which is newer than any that is under way. */
  update({ object, children, unlisted }) {
    this.#stopLoading();
    this.#listed = children;
    this.trouble = unlisted;
    if (object) this.#describe(object);
    for (const child of children ?? []) this.#branches.get(child.name)?.#describe(child);
    this.#draw();
  }

  /** Opens the branch and returns its child of that name, listed or not. With no name, it lets go of the last one. */
  leadTo(name) {
    this.#onTheWay = name;
    this.open ||= name !== undefined;
    this.#draw();
    return this.#branches.get(name);
  }

  /** Shows another batch of children, and returns the element of the first. */
  extend() {
    const { name } = this.#listed[this.#limit];
    this.#limit += BATCH;
    this.#draw();
    return this.#branches.get(name).element;
  }

  #stopLoading() {
    this.#loading?.abort();
    this.#loading = undefined;
    this.element.ariaBusy = null;
  }

  #describe({ description }) {
    place(this.#label, objectLabel(this.#name, description));
    setAttribute(this.#label, 'title', description ? `${this.#name}\n${description}` : this.#name);
  }

  #draw() {
    const listed = this.#listed ?? [];
    const shown = listed.slice(0, this.#limit);
    const name = this.#onTheWay;
    if (name !== undefined && !shown.some((child) => child.name === name)) shown.unshift(this.listed(name) ?? { name });
    this.#branches = new Map(shown.map((child) => [child.name, this.#branches.get(child.name) ?? this.#newBranch(child)]));

    const left = listed.length - this.#limit;
    this.#more.firstChild.textContent = `Show more (${count(left)} left)`;
    const items = [...this.#branches.values()].map((branch) => branch.element);
    place(this.#group, this.open && [items, left > 0 && this.#more, this.trouble && troubleItem(this.trouble)]);
    const isLeaf = this.loaded && shown.length === 0;
    setAttribute(this.element, 'aria-expanded', isLeaf ? undefined : String(this.open));
  }

  #newBranch(object) {
    const branch = new Branch(this.#connection, childPath(this.path, object.name), object.name);
    branch.#describe(object);
    return branch;
  }
}

function troubleItem(fault) {
  let text = 'Could not be listed';
  if (fault.code === 'resource_limit_exceeded') text = 'Too many to list';
  else if (wantsToken(fault)) text = 'A token is needed';
  return h('li.note', { role: 'treeitem', tabindex: -1, 'aria-disabled': 'true' }, h('div.row', { title: fault.message }, text));
}
