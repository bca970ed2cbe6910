// What an Object's page shows at one moment: the Object, its operations, its "get", and its content if it is a file.

import { asText, imageType } from '../bytes.js';
import { sameObject, toBase64 } from '../runtime/wip.js';
import { pieces } from './pieces.js';
import { untilSteady } from './reader.js';
import { Typed } from './typed.js';

// How much of a file is read without a click.
const LONGEST_TEXT = 1 << 20;
const LONGEST_IMAGE = 8 << 20;

export class Snapshot {
  /** {object, children} or {object, unlisted}. */
  listing;
  /** As Reader.interfaces returns them. */
  interfaces;
  /** If the Object has a "get": {operation, outcome} or {operation, fault}. */
  data;
  /** If it is a file: {operation, bytes, whole} or {operation, fault}. */
  content;

  /** Returns the page's Object as it is now. */
  static take(reader) {
    return untilSteady(({ conditional }) => Snapshot.#take(reader, (object) => (conditional ? object.validator : undefined)));
  }

  /** Returns the page's Object in the state that validator stands for, or fails with validator_mismatch. */
  static takeAt(reader, validator) {
    return Snapshot.#take(reader, () => validator);
  }

  static async #take(reader, validatorOf) {
    const { connection, path, signal } = reader;
    const snapshot = new Snapshot();
    snapshot.listing = await connection.listing(path, signal);
    snapshot.interfaces = await reader.interfaces(snapshot.object);
    const validator = validatorOf(snapshot.object);
    let pinned = validator; // if there is none to start with, the first answer's keeps two versions from being joined
    const read = async (operation, args) => {
      const answer = await connection.call({ path, validator: pinned, operation, args }, signal);
      if (operation.piece) pinned ??= answer.validator;
      return answer.outcome;
    };
    // A caller who may not read one part still sees the rest.
    const faultOfOnePart = (fault) => {
      const concernsAll = fault.aborted || (fault.code === 'validator_mismatch' && validator !== undefined);
      if (concernsAll) throw fault;
      return { fault };
    };

    const get = snapshot.operations.find((operation) => operation.showsObject);
    if (get) snapshot.data = { operation: get, ...await read(get, '{}').then((outcome) => ({ outcome }), faultOfOnePart) };

    const readers = snapshot.operations.filter((operation) => operation.piece && !operation.needsArguments);
    const operation = readers.find(({ piece }) => piece.kind === 'bytes') ?? readers[0];
    if (operation) snapshot.content = { operation, ...await readStart(operation, read).catch(faultOfOnePart) };
    return snapshot;
  }

  get object() {
    return this.listing.object;
  }

  get operations() {
    return this.interfaces.flatMap(({ operations }) => operations);
  }

  /** Returns a Map from name to Typed of the fields of "get", and of a file's content if that was read whole. */
  values() {
    const { data, content } = this;
    const values = data?.outcome ? data.operation.wholeFieldsOf(data.outcome) : new Map();
    if (!content?.whole) return values;
    const { piece: { name, kind }, schema } = content.operation;
    const value = kind === 'bytes' ? toBase64(content.bytes) : asText(content.bytes);
    return value === undefined ? values : values.set(name, new Typed(schema, { kind }, value));
  }

  /** Returns {name, before, after} for each thing on the page that differs in newer. Values are Typed, or undefined. */
  changesTo(newer) {
    const [before, after] = [this.values(), newer.values()];
    const changes = [...new Set([...before.keys(), ...after.keys()])]
      .map((name) => ({ name, before: before.get(name), after: after.get(name) }))
      .filter((change) => change.before?.json !== change.after?.json);
    const [was, is] = [this.object.description, newer.object.description];
    const repeatsAField = changes.some((change) => change.before?.value === was && change.after?.value === is);
    if (was !== is && !repeatsAField) changes.unshift({ name: 'description', before: asString(was), after: asString(is) });
    return changes;
  }

  /** Reports whether newer shows the same Object in the same state. Without a validator, only the data can tell. */
  sameAs(newer) {
    if (!sameObject(this.object, newer.object)) return false;
    return this.object.validator !== undefined || this.changesTo(newer).length === 0;
  }
}

const NO_NAMED_TYPES = { resolve: (type) => type };
const asString = (text) => (text === undefined ? undefined : new Typed(NO_NAMED_TYPES, { kind: 'string' }, text));

/** Reads as much of a file as the page can show. */
async function readStart(operation, read) {
  const parts = [];
  let size = 0;
  let limit;
  let whole = false;
  for await (const { bytes, isLast } of pieces(operation, [], (args) => read(operation, args))) {
    parts.push(bytes);
    size += bytes.length;
    whole = isLast;
    limit ??= limitFor(bytes);
    if (size >= limit) break;
  }
  return { bytes: new Uint8Array(await new Blob(parts).arrayBuffer()), whole };
}

function limitFor(firstPiece) {
  if (imageType(firstPiece)) return LONGEST_IMAGE;
  return asText(firstPiece, false) === undefined ? 0 : LONGEST_TEXT;
}
