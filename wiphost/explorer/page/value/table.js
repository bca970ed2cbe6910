// A table that can be filtered, sorted and saved.

import { button, count, folded, h, place, plural } from '../dom.js';
import { download } from '../export.js';
import { AT_ONCE } from '../lazy.js';
import { lastName } from '../path.js';
import { csvLines } from './csv.js';
import { Grid } from './grid.js';
import { Progress } from './progress.js';
import { plainText } from './rows.js';

const FILTER_FROM = 8;

const COLLATOR = new Intl.Collator(undefined, { numeric: true });

export class Table {
  #reader;
  #grid;
  #rows = [];
  #sort; // {column, descending}; the column is a field's name, or undefined for the Object's own

  #progress = new Progress();
  #count = h('span.hint', { role: 'status' });
  #filter = h('input', { type: 'search', placeholder: 'Filter', 'aria-label': 'Filter the rows', oninput: () => this.#arrange() });
  #unsearched = h('p.hint.unsearched');

  /** title is an element to head the table with, if any. */
  constructor(reader, label, title) {
    this.#reader = reader;
    this.#grid = new Grid(reader, label, (column) => this.#sortBy(column));
    this.element = h('div.table', {},
      h('div.caption', {}, title, this.#count, h('span.tools', {}, this.#filter, button('Save as CSV', () => this.#save(), '.small'))),
      this.#progress.element, this.#unsearched, this.#grid.element);
  }

  setRows(rows) {
    this.#rows = rows;
    this.#filter.hidden = rows.length < FILTER_FROM && this.#filter.value === '';
    this.#arrange();
  }

  #arrange() {
    const rows = this.#matching();
    const filtered = this.#filter.value.trim() !== '';
    this.#count.textContent = filtered ? `${count(rows.length)} of ${count(this.#rows.length)}` : plural(rows.length, 'row');
    // Typing must not send the Host thousands of calls, so reading the other rows takes a click.
    const unloaded = filtered ? this.#rows.filter((row) => !row.loaded).length : 0;
    place(this.#unsearched, unloaded > 0 && [
      `The columns of ${plural(unloaded, 'row')} are not loaded, and were not searched. `,
      button('Search them too', () => this.#afterLoading(() => this.#filter.focus()), '.quiet.more'),
    ]);
    this.#grid.show(rows, this.#sort);
  }

  /** Returns the rows that pass the filter, in order. */
  #matching() {
    const wanted = folded(this.#filter.value.trim());
    const text = (row) => [row.name, row.description, ...[...row.fields.values()].map(plainText)].join('\n');
    const rows = this.#rows.filter((row) => wanted === '' || folded(text(row)).includes(wanted));
    if (!this.#sort) return rows;
    const { column, descending } = this.#sort;
    return rows.sort((a, b) => (descending ? compare(b, a, column) : compare(a, b, column)));
  }

  #sortBy(column) {
    const sort = { column, descending: this.#sort !== undefined && this.#sort.column === column && !this.#sort.descending };
    this.#afterLoading(() => (this.#sort = sort));
  }

  #save() {
    this.#afterLoading(() => {
      const fieldNames = new Set(this.#rows.flatMap((row) => [...row.fields.keys()]));
      download(`${lastName(this.#reader.path)}.csv`, csvLines(this.#matching(), [...fieldNames]));
    });
  }

  /** Loads every row, and then runs action. A row that was read since the page last loaded costs no request. */
  #afterLoading(action) {
    this.#progress.run(this.#reader.signal, async (signal, report) => {
      const rows = this.#rows;
      const waiting = rows.values(); // shared, so that each row goes to one worker
      let done = 0;
      const work = async () => {
        for (const row of waiting) {
          await row.load();
          signal.throwIfAborted();
          report(`Loading row ${count(++done)} of ${count(rows.length)}`, done / rows.length);
        }
      };
      await Promise.all(Array.from({ length: AT_ONCE }, work));
      action();
      this.#arrange();
    });
  }
}

function compare(a, b, column) {
  if (column === undefined) return COLLATOR.compare(a.label, b.label);
  const [first, second] = [a.fields.get(column), b.fields.get(column)];
  // A 64-bit integer or a decimal travels as text. Where a double cannot tell two apart, the digits below can.
  const isNumber = (typed) => /^-?\d+(\.\d+)?(e[+-]?\d+)?$/.test(plainText(typed));
  const difference = isNumber(first) && isNumber(second) ? first.value - second.value : 0;
  if (difference !== 0) return difference;
  // An enum's cases are declared in an order that means something, as low, normal and high are.
  const rank = ({ type, value }) => type.cases.findIndex(({ name }) => name === value);
  if (first?.kind === 'enum' && second?.kind === 'enum') return rank(first) - rank(second);
  return COLLATOR.compare(plainText(first), plainText(second));
}
