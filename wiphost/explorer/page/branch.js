// One item of the tree, which loads its children when it is first opened.

import { count, h, place, set } from './dom.js';
import { child } from './path.js';
import { look } from './wire.js';

const PAGE = 100;

/** The Branch of each element in the tree. */
export const branchOf = new WeakMap();

export class Branch {
  open = false;
  #listed; // the indexable children, once loaded
  #trouble;
  #limit = PAGE;
  #branches = new Map();
  #visited; // a child to show although it is unlisted, or far down the list
  #looks = 0;

  #gist = h('span.gist');
  #group = h('ul', { role: 'group' });
  #more;

  constructor(path, name) {
    this.path = path;
    this.element = h('li', { role: 'treeitem', tabindex: -1, 'aria-label': name, 'aria-selected': 'false', 'aria-expanded': 'false', 'data-path': path },
      h('div.row', {}, h('span.twisty'), h('span.name', {}, name), this.#gist), this.#group);
    branchOf.set(this.element, this);
  }

  get loaded() {
    return this.#listed !== undefined;
  }

  lists(name) {
    return this.#listed?.some((c) => c.name === name) ?? false;
  }

  async toggle(open = !this.open) {
    this.open = open;
    this.#render();
    if (open && !this.loaded) await this.load();
  }

  async load() {
    const turn = ++this.#looks;
    this.element.ariaBusy = 'true';
    const sight = await look(this.path).catch((unlisted) => ({ unlisted }));
    if (turn === this.#looks) this.update(sight);
  }

  /** Loads again all that is open, and forgets the rest. */
  async refresh() {
    if (!this.open) {
      this.#listed = undefined;
      this.#branches.clear();
      this.#render();
      return;
    }
    await this.load();
    await Promise.all([...this.#branches.values()].map((branch) => branch.refresh()));
  }

  update({ object, children, unlisted }) {
    this.#looks++;
    this.element.ariaBusy = null;
    this.#listed = children;
    this.#trouble = unlisted;
    if (object) this.#describe(object);
    for (const c of children ?? []) this.#branches.get(c.name)?.#describe(c);
    this.#render();
  }

  /** Opens the branch and returns its child of that name, listed or not. */
  visit(name) {
    this.#visited = name;
    this.open = true;
    this.#render();
    return this.#branches.get(name);
  }

  /** Drops the child of that name, which has turned out not to exist. */
  drop(name) {
    if (this.#visited === name) this.#visited = undefined;
    if (this.lists(name)) this.load();
    else this.#render();
  }

  find(name) {
    return this.#branches.get(name);
  }

  /** Shows another page of children, and returns the element of the first. */
  extend() {
    const first = this.#listed[this.#limit].name;
    this.#limit += PAGE;
    this.#render();
    return this.#branches.get(first).element;
  }

  #describe({ description }) {
    this.#gist.textContent = description ?? '';
    set(this.element, 'aria-description', description);
    set(this.element.firstChild, 'title', description);
  }

  #render() {
    const listed = this.#listed ?? [];
    const shown = listed.slice(0, this.#limit);
    if (this.#visited !== undefined && !shown.some((c) => c.name === this.#visited)) {
      shown.unshift(listed.find((c) => c.name === this.#visited) ?? { name: this.#visited });
    }
    this.#branches = new Map(shown.map((c) => [c.name, this.#branches.get(c.name) ?? this.#sprout(c)]));
    const left = listed.length - this.#limit;
    if (left > 0) {
      this.#more ??= h('li.more', { role: 'treeitem', tabindex: -1 }, h('div.row'));
      this.#more.firstChild.textContent = `Show more (${count(left)} left)`;
    }
    const note = this.#trouble && h('li.note', { role: 'treeitem', tabindex: -1, 'aria-disabled': 'true' }, h('div.row', { title: this.#trouble.message },
      this.#trouble.code === 'resource_limit_exceeded' ? 'Too many to list' : 'Could not be listed'));
    place(this.#group, this.open && [[...this.#branches.values()].map((b) => b.element), left > 0 && this.#more, note]);
    set(this.element, 'aria-expanded', this.loaded && shown.length === 0 ? undefined : String(this.open));
  }

  #sprout(object) {
    const branch = new Branch(child(this.path, object.name), object.name);
    branch.#describe(object);
    return branch;
  }
}
