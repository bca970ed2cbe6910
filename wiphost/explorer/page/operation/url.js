// An operation's arguments as text in the URL.

import { Typed } from '../host/typed.js';
import { parseJson } from '../runtime/wip.js';

// These stand bare, as in text=milk. All other kinds are JSON.
const BARE_KINDS = ['string', 'enum', 'entry', 'bytes'];

const typeOf = ({ parameters }, name) => parameters.find((parameter) => parameter.name === name)?.type;

const isBare = (operation, name) => BARE_KINDS.includes(operation.schema.resolve(typeOf(operation, name)).kind);

/** Returns [name, text] for each of members, a Map from name to JSON text. */
export const toURLArguments = (operation, members) =>
  [...members].map(([name, json]) => [name, isBare(operation, name) ? JSON.parse(json) : json]);

/** Returns a Map from name to Typed. An argument that is unknown, or not of its type, has undefined. */
export const fromURLArguments = (operation, args) => new Map([...args].map(([name, text]) => [name, decode(operation, name, text)]));

function decode(operation, name, text) {
  const type = typeOf(operation, name);
  if (!type) return undefined;
  try {
    const value = isBare(operation, name) ? text : parseJson(text);
    operation.schema.check(type, value);
    return new Typed(operation.schema, type, value);
  } catch {
    return undefined;
  }
}
