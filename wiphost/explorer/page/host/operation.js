import { isReadOnly, showsObject, summaryOf } from '../runtime/wip.js';
import { Typed } from './typed.js';

// Where a file's piece comes with other strings, such as its mode, one of these names tells it apart.
const PIECE_NAMES = ['data', 'content', 'text'];

/** One operation of an Interface, and what the page concludes from its signature. */
export class Operation {
  constructor(iface, declared) {
    const { schema } = iface;
    this.iface = iface;
    this.schema = schema;
    this.declared = declared;
    this.name = declared.name;
    this.parameters = declared.parameters;
    this.summary = summaryOf(declared);
    this.details = declared.documentation?.details;
    this.readOnly = isReadOnly(declared);
    this.showsObject = showsObject(declared);
    /** The type of the result, or of its case "ok". */
    this.success = schema.success(declared);
    /** The parameter X, if the result has a field next_X. */
    this.cursor = schema.cursor(declared);
  }

  /** Returns the operation as a later version of its Interface declares it. */
  in(iface) {
    return iface === this.iface ? this : new Operation(iface, iface.schema.operation(this.name));
  }

  get needsArguments() {
    return this.parameters.some((parameter) => parameter.required);
  }

  /** Whether it returns only an entry, and so makes another Object, as "comment" does on an article. */
  get makesObject() {
    const fields = this.#resultFields();
    const only = fields.length === 1 ? fields[0] : this.schema.resolve(this.success);
    return only.kind === 'entry';
  }

  /** If it reads a file piece by piece, the field {name, kind} that holds a piece. */
  get piece() {
    if (!this.readOnly || this.cursor === undefined) return undefined;
    const fields = this.#resultFields().filter(({ name }) => name !== `next_${this.cursor}`);
    const ofKind = (kind) => fields.filter((field) => field.kind === kind);
    if (ofKind('list').length > 0) return undefined;
    const candidates = ofKind('bytes').length > 0 ? ofKind('bytes') : ofKind('string');
    return candidates.length === 1 ? candidates[0] : candidates.find(({ name }) => PIECE_NAMES.includes(name));
  }

  /** Returns {name, documentation, payload} of a result. name is "ok" unless that is a domain failure. */
  outcome(result) {
    const { type, documentation } = this.declared.returns;
    const whole = new Typed(this.schema, type, result, documentation);
    const chosen = this.schema.outcomes(type) ? whole.chosenCase() : { name: 'ok', payload: whole };
    return { ...chosen, whole };
  }

  /** Returns an outcome's fields as a Map from name to Typed, without next_X. A result that is no record is the field "value". */
  fieldsOf({ name, payload }) {
    if (name !== 'ok' || !payload) return new Map();
    const fields = payload.kind === 'record' ? payload.fields() : new Map([['value', payload]]);
    if (this.cursor !== undefined) fields.delete(`next_${this.cursor}`);
    return fields;
  }

  /** Like fieldsOf, but without what a paged result holds only a part of, which must not pass for the whole. */
  wholeFieldsOf(outcome) {
    const { cursor, piece } = this;
    // A record beside a file's piece tells of that piece, such as why it is not text.
    const isPart = ([name, { kind }]) => (piece ? name === piece.name || kind === 'record' : cursor !== undefined && kind === 'list');
    return new Map([...this.fieldsOf(outcome)].filter((field) => !isPart(field)));
  }

  /** Returns the value of next_X in an outcome, or undefined if no page follows. */
  nextCursor({ name, payload }) {
    if (name !== 'ok' || this.cursor === undefined) return undefined;
    return this.schema.nextArguments(this.declared, {}, payload.value)?.[this.cursor];
  }

  #resultFields() {
    const { fields = [] } = this.schema.resolve(this.success);
    return fields.map(({ name, type }) => ({ name, kind: this.schema.resolve(type).kind }));
  }
}

/** Returns arguments as one JSON object, from a Map of names to JSON texts. Text keeps the digits as they were typed. */
export const jsonObject = (members) => `{${[...members].map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(',')}}`;
