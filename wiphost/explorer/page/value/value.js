// Shows a value by its type, with all the room that it needs.

import { h, hint, showInBatches } from '../dom.js';
import { copyButton, download } from '../export.js';
import { lastName } from '../path.js';
import { fromBase64 } from '../runtime/wip.js';
import { caseTag, showInCell, showTime } from './cell.js';
import { fileView } from './file.js';
import { ObjectRow, RecordRow } from './rows.js';
import { Table } from './table.js';
import { longText, showJSON } from './text.js';

/** Returns the element for a Typed. */
export function showValue(reader, typed) {
  const { kind, value } = typed;
  switch (kind) {
    case 'string': return showString(typed);
    case 'bytes': return showBytes(reader, fromBase64(value));
    case 'json': return showJSON(value);
    case 'record': return showFields(reader, typed.fields());
    case 'list': return showList(reader, typed);
    case 'union': {
      const chosen = typed.chosenCase();
      return h('div.stack', {}, caseTag(chosen), chosen.payload && showValue(reader, chosen.payload));
    }
    default: return showInCell(reader, typed);
  }
}

/** Returns the element for a Map from name to Typed. */
export function showFields(reader, fields) {
  if (fields.size === 0) return hint('no fields');
  return h('dl.record', {}, [...fields].map(([name, typed]) => h('div', { 'data-name': name },
    h('dt', { title: typed.documentation?.summary }, name),
    h('dd', {}, showValue(reader, typed)))));
}

function showString(typed) {
  const text = typed.value;
  if (text === '') return hint('empty');
  return h('div.copyable', {}, showTime(typed) ?? longText('span.string', text), copyButton('this text', () => text));
}

const showBytes = (reader, bytes) => fileView({ bytes, whole: true }, () => download(lastName(reader.path), [bytes]));

function showList(reader, list) {
  const items = list.items();
  if (items.length === 0) return hint('no items');
  const { kind } = items[0];
  if (kind === 'entry' || kind === 'record') {
    const table = new Table(reader, 'Items');
    table.setRows(items.map((item) => (kind === 'entry' ? new ObjectRow(reader, item.value) : new RecordRow(item))));
    return table.element;
  }
  const rows = h('ol.values');
  return h('div', {}, rows, showInBatches(rows, items, (item) => h('li', {}, showValue(reader, item))));
}
