// The card with an Object's indexable children.

import { h, place } from '../dom.js';
import { childPath } from '../runtime/wip.js';
import { ObjectRow } from '../value/rows.js';
import { Table } from '../value/table.js';

export class ChildrenCard {
  #element = h('section.card.children', { 'aria-label': 'Children' });
  #reader;
  #table;
  #listing;
  #rows = new Map(); // by name, so that a row keeps its cells and the focus through a reload

  constructor(reader) {
    this.#reader = reader;
    this.#table = new Table(reader, 'Children', h('h2', {}, 'Children'));
  }

  /** Returns the card for a listing, or undefined if it has nothing to tell. */
  show(listing) {
    const { children = [], unlisted } = listing;
    if (listing !== this.#listing) {
      this.#listing = listing;
      this.#rows = new Map(children.map((child) => {
        const row = this.#rows.get(child.name) ?? new ObjectRow(this.#reader, childPath(this.#reader.path, child.name));
        row.relist(child);
        return [child.name, row];
      }));
      this.#table.setRows([...this.#rows.values()]);
    }
    place(this.#element, unlisted ? unlistedNote(unlisted) : this.#table.element);
    return children.length > 0 || unlisted ? this.#element : undefined;
  }
}

const unlistedNote = (fault) => h('div.stack', {},
  h('h2', {}, 'Children'),
  h('p', {}, 'The Host did not list the children. Each still answers at its path: use “Go to a path”, or follow an entry in a result.'),
  h('p.said', {}, fault.message));
