// Shows a result by its type. Numbers arrive as JSON.rawJSON and are shown as sent.

import { button, count, h, paged, plural } from './dom.js';
import { link } from './path.js';

const LONGEST_TEXT = 20_000;
const MOST_COLUMNS = 8;

const isText = (value) => typeof value === 'string';
const isRecord = (value) => value !== null && typeof value === 'object' && !Array.isArray(value) && !JSON.isRawJSON(value);
const hint = (text) => h('span.hint', {}, text);

/** Returns the element for a value. One that does not fit its type is shown as JSON. */
export function show(schema, declared, value) {
  const type = schema.resolve(declared);
  return views[type.kind]?.(value, type, schema) || showJSON(value);
}

export const showJSON = (value) => text('pre.code', JSON.stringify(value, null, 2));

function text(tag, content) {
  if (content.length <= LONGEST_TEXT) return h(tag, {}, content);
  const element = h(tag, {}, content.slice(0, LONGEST_TEXT), '…');
  const all = button(`Show all ${count(content.length)} characters`, () => {
    element.textContent = content;
    all.remove();
  }, '.quiet.more');
  return h('div', {}, element, all);
}

const string = (value) => (value === '' ? hint('empty') : text(value.includes('\n') ? 'pre.code' : 'span.string', value));

const number = (value) => JSON.isRawJSON(value) && h('span.number', {}, value.rawJSON);

const views = {
  unit: (value) => value === null && hint('nothing to return'),
  boolean: (value) => typeof value === 'boolean' && h(`span.boolean.${value}`, {}, String(value)),
  integer: number,
  number,
  string: (value) => isText(value) && string(value),
  bytes: (value) => isText(value) && bytes(value),
  entry: (value) => isText(value) && value.startsWith('/') && value.isWellFormed() && h('span.entry', {}, link(value, value)),
  enum: (value, type) => isText(value) && caseTag(type, value),
  union: (value, type, schema) => {
    const chosen = type.cases.find((c) => c.name === value?.$case);
    return chosen && h('div.stack', {}, caseTag(type, chosen.name), chosen.payload && show(schema, chosen.payload, value.value ?? null));
  },
  record: (value, type, schema) => fits(type, value) && record(schema, type, value),
  list: (value, type, schema) => Array.isArray(value) && list(schema, type.items, value),
};

const caseTag = (type, name) => h('span.case', { title: type.cases.find((c) => c.name === name)?.documentation?.summary }, name);

const fits = (type, value) => isRecord(value) && Object.keys(value).every((name) => type.fields.some((f) => f.name === name));

function record(schema, type, value) {
  const fields = type.fields.filter((f) => Object.hasOwn(value, f.name));
  if (fields.length === 0) return hint('no fields');
  return h('dl.record', {}, fields.map((f) => [
    h('dt', { title: f.documentation?.summary }, f.name),
    h('dd', {}, show(schema, f.type, value[f.name])),
  ]));
}

function list(schema, declared, items) {
  if (items.length === 0) return hint('no items');
  const type = schema.resolve(declared);
  if (type.kind === 'record' && items.every((item) => fits(type, item))) {
    const columns = type.fields.filter((f) => items.some((item) => Object.hasOwn(item, f.name)));
    const flat = columns.every((f) => schema.resolve(f.type).kind !== 'record');
    if (flat && columns.length > 0 && columns.length <= MOST_COLUMNS) return table(schema, columns, items);
  }
  const rows = h('ol.values');
  return h('div', {}, rows, paged(rows, items, (item) => h('li', {}, show(schema, declared, item))));
}

function table(schema, columns, items) {
  const body = h('tbody');
  const more = paged(body, items, (item) =>
    h('tr', {}, columns.map((f) => h('td', {}, Object.hasOwn(item, f.name) && show(schema, f.type, item[f.name])))));
  const head = h('tr', {}, columns.map((f) => h('th', { scope: 'col', title: f.documentation?.summary }, f.name)));
  return h('div', {}, h('div.scroll', {}, h('table', {}, h('thead', {}, head), body)), more);
}

function bytes(base64) {
  let data;
  try {
    data = Uint8Array.fromBase64(base64);
  } catch {
    return undefined;
  }
  const save = button('Save', () => {
    const href = URL.createObjectURL(new Blob([data], { type: 'application/octet-stream' }));
    h('a', { href, download: 'result.bin' }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }, '.quiet');
  const decoded = new TextDecoder().decode(data);
  const binary = /[\0-\b\v\f\x0e-\x1f\ufffd]/.test(decoded);
  return h('div.stack', {},
    h('div', {}, hint(`${plural(data.length, 'byte')}, as ${binary ? 'base64' : 'text'} `), save),
    data.length > 0 && text('pre.code', binary ? base64 : decoded));
}
