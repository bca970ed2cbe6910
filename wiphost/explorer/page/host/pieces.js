// A file that an operation returns piece by piece, as with read(offset) -> {data, next_offset}.

import { InvalidResponse, WipError, fromBase64, stringifyJson } from '../runtime/wip.js';
import { jsonObject } from './operation.js';

/**
 * Yields {bytes, isLast} for each piece, from the file's start. read(args) returns an outcome. It must send the same
 * validator each time, so that a file that changes meanwhile fails, and two versions are never joined.
 */
export async function* pieces(operation, members, read) {
  const args = new Map(members);
  args.delete(operation.cursor);
  const visited = new Set();
  for (;;) {
    const outcome = await read(jsonObject(args));
    if (outcome.name !== 'ok') throw new WipError(`${operation.name} answered ${outcome.name}`);
    const { name, kind } = operation.piece;
    const piece = outcome.payload.fields().get(name)?.value ?? '';
    const next = operation.nextCursor(outcome);
    yield { bytes: kind === 'bytes' ? fromBase64(piece) : new TextEncoder().encode(piece), isLast: next === undefined };
    if (next === undefined) return;
    const cursor = stringifyJson(next);
    if (visited.has(cursor)) throw new InvalidResponse(`the pieces of ${operation.name} go round in a circle`);
    visited.add(cursor);
    args.set(operation.cursor, cursor);
  }
}
