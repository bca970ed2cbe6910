// The cards with an Object's own data: the result of "get", and a file's content.

import { fragment } from '../address.js';
import { h, place } from '../dom.js';
import { loadFault } from '../notices.js';
import { jsonTools, outcomeNotice } from '../operation/result.js';
import { parent } from '../path.js';
import { fileView, saveInPieces } from '../value/file.js';
import { showFields } from '../value/value.js';

export class DataCards {
  #data = h('section.card.data', { 'aria-label': 'Data' });
  #content = h('section.card.data', { 'aria-label': 'Content' });
  #reader;
  #subject;
  #shownData; // as JSON
  #shownContent;

  constructor(reader, subject) {
    this.#reader = reader;
    this.#subject = subject;
  }

  /** Returns the cards for a Snapshot. One whose data is the same stays as it is, with its focus and scroll position. */
  show({ data, content, listing }) {
    if (data) this.#showData(data, listing);
    if (content) this.#showContent(content);
    return [data && this.#data.hasChildNodes() && this.#data, content && this.#content];
  }

  #showData({ operation, outcome, fault }, { children = [] }) {
    const shown = outcome && `${outcome.whole.json} ${children.length}`;
    if (shown !== undefined && shown === this.#shownData) return;
    this.#shownData = shown;
    if (fault) {
      place(this.#data, loadFault(fault, 'The data', () => this.#subject.check()));
      return;
    }
    if (outcome.name !== 'ok') {
      place(this.#data, outcomeNotice(this.#reader, outcome));
      return;
    }
    // The cards below have a file's content and a directory's entries, and have them whole.
    const fields = operation.piece ? operation.wholeFieldsOf(outcome) : operation.fieldsOf(outcome);
    for (const [name, field] of fields) {
      if (operation.cursor !== undefined && children.length > 0 && this.#listsChildren(field)) fields.delete(name);
    }
    const goesOn = operation.nextCursor(outcome) !== undefined && [...fields.values()].some(({ kind }) => kind === 'list');
    const value = h('div', {}, showFields(this.#reader, fields));
    place(this.#data, fields.size > 0 && [
      h('div.caption', {}, h('h2', {}, 'Data'),
        goesOn && h('a', { href: fragment(this.#reader.path, operation.name) }, 'More pages follow'),
        jsonTools(outcome, value)),
      value,
    ]);
  }

  #listsChildren(list) {
    const isChild = ({ kind, value }) => kind === 'entry' && parent(value) === this.#reader.path;
    return list.kind === 'list' && list.items().every((item) => [item, ...item.fields().values()].some(isChild));
  }

  #showContent(content) {
    const { operation, bytes, fault } = content;
    const before = this.#shownContent;
    this.#shownContent = content;
    if (fault) {
      place(this.#content, loadFault(fault, 'The content', () => this.#subject.check()));
      return;
    }
    const isSame = before?.whole === content.whole && before.bytes.length === bytes.length && before.bytes.every((byte, i) => byte === bytes[i]);
    if (isSame) return;
    const view = fileView(content, saveInPieces(this.#reader, this.#subject, operation, []));
    view.firstChild.prepend(h('h2', {}, 'Content'));
    place(this.#content, view);
  }
}
