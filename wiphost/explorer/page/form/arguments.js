// The fields of an operation's parameters.

import { h, place } from '../dom.js';
import { Field, fieldNamed, readFields } from './field.js';

export class Arguments {
  element = h('div.fields');
  fields = [];

  #reader;
  #byFingerprint = new Map();

  constructor(reader) {
    this.#reader = reader;
  }

  /**
   * Shows a field for each of parameters, which starts with the Typed of its name in values.
   * What the user has edited stays, even if the Descriptor has changed around it.
   */
  show(schema, parameters, values) {
    const kept = this.#byFingerprint;
    this.#byFingerprint = new Map(parameters.map((parameter) => {
      const key = fingerprint(schema, parameter);
      const present = values.get(parameter.name);
      kept.get(key)?.rebase(present);
      return [key, kept.get(key) ?? new Field({ reader: this.#reader, schema }, parameter, present)];
    }));
    this.fields = [...this.#byFingerprint.values()];
    place(this.element, this.fields.map((field) => field.element));
  }

  /** Drops all edits at the next show. */
  forget() {
    this.#byFingerprint.clear();
  }

  get touched() {
    return this.fields.some((field) => field.touched);
  }

  /** Returns a Map from name to JSON text, or throws an AggregateError of Mistakes. */
  read() {
    return readFields(this.fields);
  }

  member(name) {
    return fieldNamed(this.fields, name);
  }
}

/** Returns text that is equal for two parameters only if one's input serves the other. Documentation does not count. */
function fingerprint(schema, parameter) {
  const reached = new Set();
  const visit = (type) => {
    const declaration = type.kind === 'named' && schema.declaration(type.name);
    if (declaration && !reached.has(declaration)) {
      reached.add(declaration);
      visit(declaration.definition);
    }
    const inner = [type.items, ...(type.fields ?? []).map((field) => field.type), ...(type.cases ?? []).map((c) => c.payload)];
    inner.filter(Boolean).forEach(visit);
  };
  visit(parameter.type);
  return JSON.stringify([parameter, ...reached], (key, value) => (key === 'documentation' ? undefined : value));
}
