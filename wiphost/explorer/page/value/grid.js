// Draws a table's rows. Only those near the part in view are elements, so 10,000 cost no more than 100.

import { button, h, place, setAttribute } from '../dom.js';
import { showInCell } from './cell.js';
import { emptyEntryLink, objectLabel } from './entry.js';

// Tab scrolls to the next link, so there must always be rows beyond the edge.
const ROWS_BEYOND_EDGE = 40;

// A guess for a table that is not on the page yet. value.css gives all rows one height.
const USUAL_ROW_HEIGHT = 40;

export class Grid {
  #reader;
  #sortBy;
  #rows = [];
  #sort;
  #drawn = new Map(); // from a row to {element, cells}
  #drawPending = false;
  #headers = new Map();
  // For each field's name {field, repeats}. repeats is "name" or "description" while the field has been that in every row.
  #columns = new Map();

  #head = h('tr', { 'aria-rowindex': 1 });
  #body = h('tbody');
  #spaceAbove = h('tr.space', { 'aria-hidden': 'true' });
  #spaceBelow = h('tr.space', { 'aria-hidden': 'true' });

  /** sortBy is called with a field's name, or with undefined for the Object's own column. */
  constructor(reader, label, sortBy) {
    this.#reader = reader;
    this.#sortBy = sortBy;
    this.element = h('div.scroll', { onscroll: () => this.#draw() }, h('table', { 'aria-label': label }, h('thead', {}, this.#head), this.#body));
    new ResizeObserver(() => requestAnimationFrame(() => this.#draw())).observe(this.element);
  }

  show(rows, sort) {
    this.#rows = rows;
    this.#sort = sort;
    for (const row of rows) this.#learnColumns(row);
    this.element.firstChild.ariaRowCount = String(rows.length + 1);
    this.#draw();
  }

  #learnColumns(row) {
    for (const [name, field] of row.fields) {
      const repeated = ['name', 'description'].find((part) => row[part] !== undefined && row[part] === String(field.value));
      const agrees = !this.#columns.has(name) || this.#columns.get(name).repeats === repeated;
      this.#columns.set(name, { field, repeats: agrees ? repeated : undefined });
    }
  }

  #draw() {
    const height = this.#body.querySelector('tr:not(.space)')?.getBoundingClientRect().height || USUAL_ROW_HEIGHT;
    const rowsInView = Math.ceil(innerHeight / height);
    const top = Math.max(0, Math.min(Math.floor(this.element.scrollTop / height), this.#rows.length - rowsInView));
    const first = Math.max(0, top - ROWS_BEYOND_EDGE);
    const near = this.#rows.slice(first, top + rowsInView + ROWS_BEYOND_EDGE);

    const before = this.#drawn;
    this.#drawn = new Map(near.map((row) => [row, before.get(row) ?? this.#newRow(row)]));
    for (const [row, { element }] of before) {
      if (!this.#drawn.has(row)) this.#reader.lazy.remove(element);
    }
    const names = [...this.#columns.keys()].filter((name) => !this.#columns.get(name).repeats);
    this.#drawHead(names);
    near.forEach((row, i) => this.#drawRow(row, first + i, names));
    this.#spaceAbove.style.height = `${first * height}px`;
    this.#spaceBelow.style.height = `${(this.#rows.length - first - near.length) * height}px`;
    place(this.#body, this.#spaceAbove, [...this.#drawn.values()].map(({ element }) => element), this.#spaceBelow);
  }

  #drawHead(names) {
    const described = [...this.#columns].find(([, { repeats }]) => repeats === 'description');
    const hasObjects = this.#rows.some((row) => row.path !== undefined);
    place(this.#head, hasObjects && this.#header(undefined, described?.[0] ?? 'name'), names.map((name) => this.#header(name, name)));
  }

  #header(column, text) {
    if (!this.#headers.has(column)) this.#headers.set(column, h('th', { scope: 'col' }, button(text, () => this.#sortBy(column))));
    const header = this.#headers.get(column);
    const field = this.#columns.get(column)?.field;
    const isSorted = this.#sort !== undefined && this.#sort.column === column;
    if (header.textContent !== text) header.firstChild.textContent = text;
    header.classList.toggle('numeric', typeof field?.value === 'number');
    setAttribute(header, 'title', field?.documentation?.summary);
    setAttribute(header, 'aria-sort', isSorted ? (this.#sort.descending ? 'descending' : 'ascending') : undefined);
    return header;
  }

  #newRow(row) {
    const element = h('tr', { 'data-path': row.path });
    if (row.path === undefined) return { element, cells: new Map() };
    // The whole row is its link's target, unless the user is selecting text or aims at another link.
    element.addEventListener('click', ({ target }) => {
      if (!target.closest('a') && getSelection().isCollapsed) element.querySelector('a').click();
    });
    this.#reader.lazy.add(element, async () => {
      await row.load();
      this.#learnColumns(row);
      this.#drawSoon();
    });
    return { element, cells: new Map(), anchor: emptyEntryLink(row.path) };
  }

  #drawSoon() {
    if (this.#drawPending) return;
    this.#drawPending = true;
    requestAnimationFrame(() => {
      this.#drawPending = false;
      this.#draw();
    });
  }

  #drawRow(row, index, names) {
    const { element, cells, anchor } = this.#drawn.get(row);
    // A cell is made again only when its content differs, or a link in it would lose the focus.
    const cell = (key, content, fill) => {
      if (!cells.has(key)) cells.set(key, { element: h('td') });
      const kept = cells.get(key);
      if (kept.content !== content) fill(kept.element);
      kept.content = content;
      return kept.element;
    };
    const own = anchor && cell(anchor, JSON.stringify([row.description, row.trouble]), (td) => {
      place(anchor, objectLabel(row.name, row.description));
      place(td, anchor, row.trouble && h('span.trouble', {}, row.trouble));
    });
    const others = names.map((name) => {
      const field = row.fields.get(name);
      return cell(name, field?.json, (td) => {
        td.classList.toggle('numeric', typeof field?.value === 'number');
        place(td, field && showInCell(this.#reader, field));
      });
    });
    element.ariaRowIndex = String(index + 2);
    element.classList.toggle('unloaded', !row.loaded);
    place(element, own, others);
  }
}
