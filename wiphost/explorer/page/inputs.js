// Inputs for the scalar types. Like those in form.js, each is
//   element  what to show
//   control  what a label points to
//   blank()  whether nothing has been entered
//   read()   the value as JSON text, perhaps promised; it throws an Invalid

import { h, place } from './dom.js';
import { fromText } from './path.js';
import { prose } from './schema.js';

/** A mistake in what was entered in control. */
export class Invalid extends Error {
  constructor(control, message) {
    super(message);
    this.control = control;
  }
}

const LITERAL = { autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false' };
const LARGEST_INTEGER = BigInt(Number.MAX_SAFE_INTEGER);
const LARGEST_FILE = 32 << 20;

function typed(control, encode, blank = () => control.value.trim() === '') {
  const read = () => {
    try {
      return encode(control.value);
    } catch (error) {
      throw new Invalid(control, error.message);
    }
  };
  return { element: control, control, blank, read };
}

const line = (placeholder) => h('input.mono', { ...LITERAL, placeholder });

// It grows with its text. Enter calls, as in any other field, and Shift+Enter breaks the line.
const textarea = () => h('textarea', {
  ...LITERAL,
  rows: 1,
  onkeydown(event) {
    // Safari ends a composition before the Enter that confirms it, and marks that only with the code 229.
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    if (!event.repeat) event.target.form.requestSubmit();
  },
});

// Full-width digits and a typographic minus mean what they look like.
const numeral = (text) => text.normalize('NFKC').trim().replace('\u2212', '-');

function integer(text) {
  const digits = numeral(text);
  if (!/^[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+)$/.test(digits)) throw new Error('Enter a whole number.');
  const value = BigInt(digits.replaceAll(',', ''));
  if (value > LARGEST_INTEGER || value < -LARGEST_INTEGER) throw new Error(`An integer must be within ±${LARGEST_INTEGER}.`);
  return String(value);
}

function number(text) {
  const [, sign, whole, fraction, exponent = ''] = /^([+-]?)(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i.exec(numeral(text)) ?? [];
  if (!whole && !fraction) throw new Error('Enter a number, with a point for decimals and no commas.');
  const literal = `${sign === '-' ? '-' : ''}${BigInt(whole)}${fraction ? `.${fraction}` : ''}${exponent}`;
  if (!Number.isFinite(Number(literal))) throw new Error('This number is too large.');
  return literal;
}

// The text itself is sent: parsing and writing it would round numbers and drop repeated members.
function json(text) {
  const trimmed = text.trim().toWellFormed();
  try {
    JSON.parse(trimmed);
  } catch (error) {
    throw new Error(`Enter JSON; a string needs its quotes. ${error.message}`);
  }
  return trimmed.replace(/[\t\r\n][\t\r\n ]*/g, ' ');
}

function entry(text) {
  if (text.trim() === '') throw new Error('Enter the path of an Object.');
  return JSON.stringify(fromText(text));
}

function fromBase64(text) {
  try {
    return Uint8Array.fromBase64(text);
  } catch {
    throw new Error('This is not base64.');
  }
}

function textual(encode) {
  const control = textarea();
  return typed(control, (text) => JSON.stringify(encode(text.toWellFormed())), () => control.value === '');
}

function file() {
  const control = h('input', { type: 'file' });
  const read = async () => {
    const [chosen] = control.files;
    if (!chosen) throw new Invalid(control, 'Choose a file.');
    if (chosen.size > LARGEST_FILE) throw new Invalid(control, `The explorer sends files of up to ${LARGEST_FILE >> 20} MiB.`);
    try {
      return JSON.stringify(new Uint8Array(await chosen.arrayBuffer()).toBase64());
    } catch {
      throw new Invalid(control, 'The file cannot be read. If it has changed, choose it again.');
    }
  };
  return { element: control, control, blank: () => control.files.length === 0, read };
}

function bytes() {
  const sources = {
    Text: textual((text) => new TextEncoder().encode(text).toBase64()),
    Base64: textual((text) => fromBase64(text).toBase64()),
    File: file(),
  };
  for (const [name, source] of Object.entries(sources)) source.control.ariaLabel = name;
  const current = () => sources[control.value];
  const show = () => place(element, control, current().element);
  const control = h('select', { oninput: show }, Object.keys(sources).map((name) => h('option', {}, name)));
  const element = h('div.bytes');
  show();
  return { element, control, blank: () => current().blank(), read: () => current().read() };
}

/** Returns an input that picks one of cases, and shows its documentation. encode(case) gives the JSON. */
export function choice(cases, optional, encode) {
  const chosen = () => cases[control.selectedIndex - 1];
  const about = h('div');
  const control = h('select', { oninput: () => place(about, prose(chosen()?.documentation)) },
    h('option', { value: '' }, optional ? 'Left out' : 'Choose…'),
    cases.map((c) => h('option', { value: c.name }, c.name)));
  const read = () => {
    if (!chosen()) throw new Invalid(control, 'Choose one.');
    return encode(chosen());
  };
  return { element: h('div.stack', {}, control, about), control, chosen, blank: () => !chosen(), read };
}

function boolean(optional) {
  if (optional) return choice([{ name: 'true' }, { name: 'false' }], true, (c) => c.name);
  const control = h('input', { type: 'checkbox', role: 'switch' });
  return { element: control, control, blank: () => false, read: () => String(control.checked) };
}

/** For each scalar kind, a function from whether the value is optional to its input. */
export const scalars = {
  unit: () => ({ element: h('span.hint', {}, 'null'), blank: () => false, read: () => 'null' }),
  boolean,
  integer: () => typed(line(), integer),
  number: () => typed(line(), number),
  string: () => textual((text) => text),
  bytes,
  json: () => typed(h('textarea.mono.json', { ...LITERAL, rows: 3 }), json),
  entry: () => typed(line('/path/to/object'), entry),
};
