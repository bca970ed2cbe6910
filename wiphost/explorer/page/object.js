// The page of one Object. It is updated in place, so a reload keeps forms, results and the focus.

import { ChildrenView } from './children.js';
import { button, h, place } from './dom.js';
import { loadFault, notice } from './faults.js';
import { InterfaceView } from './interface.js';
import { lineage, link, names, parent } from './path.js';
import { Subject } from './subject.js';

export class ObjectView {
  #children;
  #interfaces = new Map();
  #description = h('p.description');
  #notice = h('div', { role: 'alert' });
  #cards = h('div.cards');

  /** seen is called with the Subject after each look at the Object. */
  constructor(path, seen) {
    this.subject = new Subject(path, () => {
      this.#update();
      seen(this.subject);
    }, (busy) => (this.element.ariaBusy = String(busy)));
    this.#children = new ChildrenView(path);
    this.title = names(path).at(-1) ?? 'Worldspace';
    const crumbs = lineage(path).map((p) => h('li', {}, p === path
      ? h('span', { 'aria-current': 'page' }, names(p).at(-1) ?? 'root')
      : link(p, names(p).at(-1) ?? 'root')));
    this.element = h('article', {},
      h('nav', { 'aria-label': 'Path' }, h('ol.crumbs', {}, crumbs)),
      h('div.title', {}, h('h1', {}, this.title), button('Reload', () => this.subject.load(), '.reload')),
      this.#description, this.#notice, this.#cards);
  }

  #update() {
    const { subject } = this;
    place(this.#notice, this.#trouble());
    if (!subject.object) return;
    this.#description.textContent = subject.object.description ?? '';
    this.#children.update(subject.fault ? {} : subject.sight);
    const cards = subject.interfaces.map((fetched) => {
      const key = JSON.stringify([fetched.reference.scope, fetched.reference.name]);
      if (!this.#interfaces.has(key)) this.#interfaces.set(key, new InterfaceView(subject, fetched.reference));
      const view = this.#interfaces.get(key);
      view.update(fetched);
      return view.element;
    });
    const bare = cards.length === 0 && this.#children.element.hidden && !subject.fault;
    place(this.#cards, cards, this.#children.element, bare && h('p.card.vacant.hint', {}, 'This Object has no Interfaces, and lists no children.'));
  }

  #trouble() {
    const { fault, stale, sight, object, path } = this.subject;
    if (fault?.code === 'not_found' && object) {
      return notice('neutral', 'This Object is gone', undefined,
        h('p', {}, 'It was removed, or is now hidden from you. Go up to ', link(parent(path), parent(path)), '.'));
    }
    if (fault) return loadFault(fault, 'Object', () => this.subject.load());
    if (!stale) return undefined;
    return notice('changed', sight.object.ref === object.ref ? 'The Object changed' : 'Another Object is now at this path', undefined,
      h('p', {}, 'This page shows what was here before. Reloading keeps what you typed.'),
      h('div.actions', {}, button('Reload the Object', () => this.subject.load())));
  }
}
