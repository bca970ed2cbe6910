// Inputs for the scalar types. Every input, here and in the files beside this one, has
//   element       what to show
//   control       what a label points to, if there is one such thing
//   blank()       whether nothing is entered
//   read()        the value as JSON text, perhaps promised; it throws a Mistake, or several as readAll does
//   member(step)  if it holds other inputs, the one with that name or index
//
// Each is made from {context, type, optional, present}. present is the Typed to start with, if any.

import { prose } from '../docs.js';
import { h, hint, place } from '../dom.js';
import { prettyJSON } from '../value/text.js';
import { restoreLineEnds, withLF } from './lines.js';
import { Mistake } from './mistakes.js';

const AS_TYPED = { autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false' };
const LARGEST_INTEGER = BigInt(Number.MAX_SAFE_INTEGER);

export const singleLine = (placeholder) => h('input.mono', { ...AS_TYPED, placeholder });

/**
 * Returns the input for a control with text in it, which encode turns into JSON. It starts with
 * start.text, and as long as that is untouched, it reads start.json, digit for digit and byte for byte.
 */
export function textInput(control, encode, start) {
  control.value = start?.text ?? '';
  const untouched = control.value; // as the browser has it, which may differ from what it was given
  const read = async () => {
    if (start && control.value === untouched) return start.json;
    try {
      return await encode(control.value.toWellFormed());
    } catch (error) {
      throw new Mistake(control, error.message);
    }
  };
  return { element: control, control, blank: () => control.value.trim() === '', read };
}

/** Returns an input of any number of lines, in which white space counts. encode gets the text with its first line ends. */
export function linesInput(encode, start) {
  const control = h('textarea', { ...AS_TYPED, rows: 1 });
  const input = textInput(control, (text) => encode(start ? restoreLineEnds(start.text, withLF(text)) : text), start);
  // For browsers without the style field-sizing.
  const fit = () => (control.rows = control.value.split('\n', 16).length);
  control.addEventListener('input', fit);
  fit();
  if (control.rows > 1) control.setSelectionRange(0, 0); // or the focus would scroll a long text to its end
  return { ...input, blank: () => control.value === '' };
}

const startOf = (present, text) => present && { text: text(present.value), json: present.json };

// Full-width digits and a typographic minus mean what they look like.
const plainDigits = (text) => text.normalize('NFKC').trim().replace('\u2212', '-');

function encodeInteger(text) {
  const digits = plainDigits(text);
  const isWhole = /^[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+)$/.test(digits);
  if (!isWhole) throw new Error('Enter a whole number.');
  const value = BigInt(digits.replaceAll(',', ''));
  if (value > LARGEST_INTEGER || value < -LARGEST_INTEGER) throw new Error(`An integer must be within ±${LARGEST_INTEGER}.`);
  return String(value);
}

function encodeNumber(text) {
  const [, sign, whole, fraction, exponent = ''] = /^([+-]?)(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i.exec(plainDigits(text)) ?? [];
  if (!whole && !fraction) throw new Error('Enter a number, with a point for decimals and no commas.');
  const literal = `${sign === '-' ? '-' : ''}${BigInt(whole)}${fraction ? `.${fraction}` : ''}${exponent}`;
  if (!Number.isFinite(Number(literal))) throw new Error('This number is too large.');
  return literal;
}

// The text itself is sent: parsing and writing it would drop repeated members unseen.
function encodeJSON(text) {
  const trimmed = text.trim();
  try {
    JSON.parse(trimmed);
  } catch (error) {
    throw new Error(`Enter JSON; a string needs its quotes. ${error.message}`);
  }
  return trimmed.replace(/[\t\r\n][\t\r\n ]*/g, ' ');
}

/** Returns an input that picks one of cases, and shows its documentation. encode(case) gives the JSON. */
export function choice(cases, optional, encode, startName) {
  const chosen = () => cases[control.selectedIndex - 1];
  const about = h('div');
  const explain = () => place(about, prose(chosen()?.documentation));
  const control = h('select', { oninput: explain },
    h('option', { value: '' }, optional ? 'Left out' : 'Choose…'),
    cases.map(({ name }) => h('option', { value: name }, name)));
  control.selectedIndex = cases.findIndex(({ name }) => name === startName) + 1;
  explain();
  const read = () => {
    if (!chosen()) throw new Mistake(control, 'Choose one.');
    return encode(chosen());
  };
  return { element: h('div.stack', {}, control, about), control, chosen, blank: () => !chosen(), read };
}

function boolean({ optional, present }) {
  if (optional) return choice([{ name: 'true' }, { name: 'false' }], true, ({ name }) => name, present?.json);
  const control = h('input', { type: 'checkbox' });
  control.checked = present?.value ?? false;
  return { element: control, control, blank: () => false, read: () => String(control.checked) };
}

export const scalarInputs = {
  unit: () => ({ element: hint('null'), blank: () => false, read: () => 'null' }),
  boolean,
  integer: ({ present }) => textInput(singleLine(), encodeInteger, startOf(present, String)),
  number: ({ present }) => textInput(singleLine(), encodeNumber, startOf(present, String)),
  string: ({ present }) => linesInput(JSON.stringify, startOf(present, String)),
  json: ({ present }) => textInput(h('textarea.mono', { ...AS_TYPED, rows: 3 }), encodeJSON, startOf(present, prettyJSON)),
  enum: ({ type, optional, present }) => choice(type.cases, optional, ({ name }) => JSON.stringify(name), present?.value),
};
