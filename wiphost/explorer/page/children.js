// An Object's indexable children, a page at a time, with a filter over all of them.

import { count, h, paged, place } from './dom.js';
import { child, link } from './path.js';

const FILTER_FROM = 10;

const folded = (text) => text.normalize('NFKC').toLowerCase();

export class ChildrenView {
  #path;
  #children = [];
  #count = h('span.badge', { role: 'status' });
  #filter = h('input', { type: 'search', placeholder: 'Filter', 'aria-label': 'Filter the children', oninput: () => this.#list() });
  #body = h('div');

  element = h('section.card.children', { 'aria-label': 'Children', hidden: '' },
    h('header.caption', {}, h('h2', {}, 'Children'), this.#count, this.#filter), this.#body);

  constructor(path) {
    this.#path = path;
  }

  update({ children = [], unlisted }) {
    this.#children = children;
    this.element.hidden = children.length === 0 && !unlisted;
    this.#filter.hidden = children.length < FILTER_FROM && this.#filter.value === '';
    this.#count.hidden = Boolean(unlisted);
    if (!unlisted) {
      this.#list();
      return;
    }
    place(this.#body, h('div.vacant', {},
      h('p', {}, 'The Host did not list the children. Each still answers at its path: use “Go to a path”, or follow an entry in a result.'),
      h('p.said', {}, unlisted.message)));
  }

  #list() {
    const all = this.#children;
    const wanted = folded(this.#filter.value.trim());
    const found = wanted ? all.filter((c) => folded(`${c.name}\n${c.description ?? ''}`).includes(wanted)) : all;
    this.#count.textContent = wanted ? `${count(found.length)} of ${count(all.length)}` : count(all.length);
    const rows = h('ul');
    const more = paged(rows, found, ({ name, description }) =>
      h('li', {}, link(child(this.#path, name), h('span.name', {}, name), h('span.gist', {}, description))));
    place(this.#body, found.length ? [rows, more] : h('p.hint.vacant', {}, 'No child matches.'));
  }
}
