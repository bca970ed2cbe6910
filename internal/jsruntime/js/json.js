/** @typedef {null | boolean | number | ExactNumber | string | JsonList | JsonObject} Json */
/** @typedef {Json[]} JsonList */
/** @typedef {{[name: string]: Json}} JsonObject */

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/** A JSON number that a double would round, such as a 64-bit ID inside a json value. It is sent back digit for digit. */
export class ExactNumber {
  /** @param {string} text */
  constructor(text) {
    if (!NUMBER.test(text)) throw new SyntaxError(`${JSON.stringify(text)} is no JSON number`);
    /** @readonly */
    this.text = text;
    Object.freeze(this);
  }

  toString() {
    return this.text;
  }
}

// Node 20 has neither JSON.rawJSON nor a reviver's source text. So an exact number passes through
// JSON.parse and JSON.stringify as a string with this prefix, which no Host or user can guess.
const MARK = `exact-${crypto.getRandomValues(new Uint32Array(4)).join('-')}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');

// A double holds any number of up to 15 digits whose exponent has two.
const MAY_ROUND = /[\d.]{16}|\d[eE][+-]?\d{3}/;

/**
 * Like JSON.parse, but a number that a double would round becomes an ExactNumber.
 * @param {string} text
 * @returns {Json}
 */
export function parseJson(text) {
  const rounded = JSON.parse(text);
  if (!MAY_ROUND.test(text)) return rounded;
  let inString = false;
  const marked = text.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || fitsDouble(token) ? token : `"${MARK}${token}"`;
  });
  if (marked.length === text.length) return rounded;
  return JSON.parse(marked, (_, value) =>
    (typeof value === 'string' && value.startsWith(MARK) ? new ExactNumber(value.slice(MARK.length)) : value));
}

/**
 * Like JSON.stringify, but an ExactNumber or a bigint is written with all its digits.
 * @param {unknown} value
 * @param {number} [indent]
 * @returns {string}
 */
export function stringifyJson(value, indent) {
  const text = JSON.stringify(value, (_, v) => (v instanceof ExactNumber || typeof v === 'bigint' ? MARK + v : v), indent);
  return text.replace(MARKED, '$1');
}

/** @param {string} literal */
function fitsDouble(literal) {
  const double = Number(literal);
  if (/^-?\d+$/.test(literal)) return Number.isSafeInteger(double);
  return significantDigits(literal) === significantDigits(String(double));
}

/** @param {string} literal */
function significantDigits(literal) {
  const digits = literal.replace(/[eE].*|[-.]/g, '');
  return digits.match(/[1-9](\d*[1-9])?/)?.[0] ?? '';
}
