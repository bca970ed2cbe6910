// One walk checks a value against its type, and converts it between the wire's form and a program's.

import { ExactNumber } from './json.js';

/** @import { Field, Type } from './schema.js' */

/**
 * @typedef {object} Walk
 * @property {(type: Type) => Type} resolve
 * @property {'check' | 'encode' | 'decode'} job encoding turns a Uint8Array into base64, and decoding turns it back
 */

/** A value breaks its type. The message starts with the place, such as "tasks[3].title". */
export class ValueError extends Error {
  name = 'ValueError';

  /**
   * @param {string} place
   * @param {string} reason
   */
  constructor(place, reason) {
    super(place ? `${place}: ${reason}` : reason);
    this.place = place;
    this.reason = reason;
  }
}

const LONE_SURROGATE = /\p{Surrogate}/u;

/**
 * @param {unknown} value
 * @returns {value is string}
 */
export const isText = (value) => typeof value === 'string' && !LONE_SURROGATE.test(value);

/**
 * @param {unknown} value
 * @returns {value is string}
 */
export const isPath = (value) => isText(value) && value.startsWith('/') && (value === '/' || !/\/\.{0,2}(\/|$)/.test(value));

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export const isRecord = (value) => Object.prototype.toString.call(value) === '[object Object]' && !(value instanceof ExactNumber);

/**
 * Reports whether value is padded, canonical base64: the bits that the padding leaves over are zero.
 * @param {unknown} value
 * @returns {value is string}
 */
export const isBase64 = (value) => typeof value === 'string' && value.length % 4 === 0
  && !/[^A-Za-z0-9+/]/.test(value.slice(0, -4))
  && /^([A-Za-z0-9+/]{4}|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=|[A-Za-z0-9+/][AQgw]==|)$/.test(value.slice(-4));

/** @param {Uint8Array} bytes */
export function toBase64(bytes) {
  const piece = 8192; // a function takes only so many arguments
  let binary = '';
  for (let at = 0; at < bytes.length; at += piece) binary += String.fromCharCode(...bytes.subarray(at, at + piece));
  return btoa(binary);
}

/**
 * @param {string} text
 * @returns {Uint8Array}
 */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/**
 * Returns a converted copy of value, or throws a ValueError.
 * @param {Walk} walk
 * @param {Type} declared
 * @param {unknown} value
 * @param {string} place
 * @returns {unknown}
 */
export function convert(walk, declared, value, place) {
  const type = walk.resolve(declared);
  /** @type {(wanted: string) => never} */
  const refuse = (wanted) => {
    throw new ValueError(place, `want ${wanted}, got ${describe(value)}`);
  };
  switch (type.kind) {
    case 'unit':
      return value === null ? value : refuse('null');
    case 'boolean':
      return typeof value === 'boolean' ? value : refuse('a boolean');
    case 'integer':
      return Number.isSafeInteger(value) ? value : refuse('an integer within ±(2^53-1)');
    case 'number': {
      const double = value instanceof ExactNumber ? Number(value.text) : value;
      return Number.isFinite(double) ? double : refuse('a finite number');
    }
    case 'string':
      return isText(value) ? value : refuse('a string');
    case 'entry':
      return isPath(value) ? value : refuse('a path such as /todos/7');
    case 'bytes':
      if (walk.job === 'encode') return value instanceof Uint8Array ? toBase64(value) : refuse('a Uint8Array');
      if (!isBase64(value)) return refuse('base64');
      return walk.job === 'decode' ? fromBase64(value) : value;
    case 'enum':
      return type.cases.some((c) => c.name === value) ? value : refuse(oneOf(type.cases));
    case 'list':
      if (!Array.isArray(value)) return refuse('a list');
      return Array.from(value, (item, i) => convert(walk, type.items, item, `${place}[${i}]`));
    case 'record':
      return isRecord(value) ? convertRecord(walk, type.fields, value, place) : refuse('an object');
    case 'union': {
      if (!isRecord(value)) return refuse('an object with "$case"');
      const chosen = type.cases.find((c) => c.name === value['$case']);
      if (!chosen) throw new ValueError(within(place, '$case'), `want ${oneOf(type.cases)}, got ${describe(value['$case'])}`);
      /** @type {Field[]} */
      const fields = [{ name: '$case', required: true, type: { kind: 'string' } }];
      if (chosen.payload) fields.push({ name: 'value', required: true, type: chosen.payload });
      return convertRecord(walk, fields, value, place);
    }
    default:
      return walk.job === 'encode' ? copyJson(value, place) : value; // what was parsed is JSON already
  }
}

/**
 * A member that is undefined counts as left out.
 * @param {Walk} walk
 * @param {readonly Field[]} fields
 * @param {Record<string, unknown>} record
 * @param {string} place
 */
function convertRecord(walk, fields, record, place) {
  // A Map, so that a field called "constructor" or "__proto__" is a field like any other.
  const given = new Map(Object.entries(record).filter(([, member]) => member !== undefined));
  const declared = new Set(fields.map((field) => field.name));
  const unknown = [...given.keys()].find((name) => !declared.has(name));
  if (unknown !== undefined) throw new ValueError(within(place, unknown), `unknown; want ${oneOf(fields)}`);
  for (const { name, required, type } of fields) {
    if (given.has(name)) given.set(name, convert(walk, type, given.get(name), within(place, name)));
    else if (required) throw new ValueError(within(place, name), 'missing');
  }
  return Object.fromEntries(given);
}

/**
 * Refuses what JSON.stringify would silently turn into something else, such as NaN or a Map.
 * @param {unknown} value
 * @param {string} place
 * @returns {unknown}
 */
function copyJson(value, place) {
  const isScalar = value === null || typeof value === 'boolean' || typeof value === 'bigint'
    || value instanceof ExactNumber || Number.isFinite(value) || isText(value);
  if (isScalar) return value;
  if (Array.isArray(value)) return Array.from(value, (item, i) => copyJson(item, `${place}[${i}]`));
  if (!isRecord(value)) throw new ValueError(place, `want JSON, got ${describe(value)}`);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([name, member]) => [name, copyJson(member, within(place, name))]));
}

/** @type {(place: string, name: string) => string} */
export const within = (place, name) => (place ? `${place}.${name}` : name);

/** @param {readonly {name: string}[]} choices */
export const oneOf = (choices) => (choices.length ? `one of ${choices.map((c) => JSON.stringify(c.name)).join(', ')}` : 'nothing');

/** @param {unknown} value */
function describe(value) {
  if (typeof value === 'string') return isText(value) ? JSON.stringify(value.slice(0, 40)) : 'a string with a lone surrogate';
  if (Array.isArray(value)) return 'a list';
  if (isRecord(value)) return 'an object';
  const isInstance = Object(value) === value && !(value instanceof ExactNumber);
  return isInstance ? `a ${Object(value).constructor.name}` : String(value);
}
