// The two kinds of a table's rows. Each has
//   fields   a Map from a column's name to a Typed
//   loaded   whether fields is known, or is known to be unreadable
//   load()   which finds out, and never rejects

import { isKey, lastName, relative } from '../path.js';

/** A record in a list. */
export class RecordRow {
  loaded = true;

  constructor(record) {
    this.fields = record.fields();
  }

  async load() {}
}

/** A child or an entry. Its fields are those of its "get". */
export class ObjectRow {
  fields = new Map();
  loaded = false;
  /** Why it has no fields, in a few words. */
  trouble;

  #reader;
  #listed;
  #loads = 0;

  constructor(reader, path) {
    this.#reader = reader;
    this.path = path;
    this.name = relative(path, reader.path);
  }

  /** The text that its link starts with. */
  get label() {
    return (isKey(lastName(this.path)) && this.description) || this.name;
  }

  /** Takes in the Object as its parent's latest listing shows it. The old fields stay on show until new ones have come. */
  relist(listed) {
    this.#listed = listed;
    this.description = listed.description;
  }

  async load() {
    const turn = ++this.#loads;
    try {
      const { object, get, outcome } = await this.#reader.row(this.path, this.#listed);
      if (turn !== this.#loads && this.loaded) return; // a slow answer must not replace a later one
      this.description = object.description;
      this.fields = get?.wholeFieldsOf(outcome) ?? new Map();
      this.trouble = outcome && outcome.name !== 'ok' ? outcome.name : undefined;
    } catch (fault) {
      if (fault.aborted) return;
      this.fields = new Map();
      this.trouble = fault.code?.replaceAll('_', ' ') ?? fault.message;
    }
    this.loaded = true;
  }
}

/** Returns a field as plain text, for filtering, sorting and CSV. */
export function plainText(typed) {
  if (typed === undefined) return '';
  return typeof typed.value === 'string' ? typed.value : typed.json;
}
