import { stringifyJson } from '../runtime/wip.js';

/** A value in the wire's form, with its type. The runtime has checked that the two fit. */
export class Typed {
  /** documentation is that of the field or result that holds the value. */
  constructor(schema, type, value, documentation) {
    this.schema = schema;
    this.type = schema.resolve(type);
    this.value = value;
    this.documentation = documentationOf(schema, { type, documentation });
  }

  get kind() {
    return this.type.kind;
  }

  get json() {
    return stringifyJson(this.value);
  }

  /** Returns a Map from name to Typed of the fields that a record has. It is empty for any other kind. */
  fields() {
    const present = (this.type.fields ?? []).filter(({ name }) => Object.hasOwn(this.value, name));
    return new Map(present.map(({ name, type, documentation }) => [name, new Typed(this.schema, type, this.value[name], documentation)]));
  }

  /** Returns a list's items. */
  items() {
    return this.value.map((item) => new Typed(this.schema, this.type.items, item));
  }

  /** Returns an enum's or union's case as {name, documentation, payload}. */
  chosenCase() {
    const name = this.kind === 'enum' ? this.value : this.value.$case;
    const { documentation, payload } = this.type.cases.find((c) => c.name === name);
    return { name, documentation, payload: payload && new Typed(this.schema, payload, this.value.value) };
  }
}

/** Returns a field's or a result's documentation, or else that of its named type. */
export const documentationOf = (schema, { type, documentation }) =>
  documentation ?? (type.kind === 'named' ? schema.declaration(type.name).documentation : undefined);
