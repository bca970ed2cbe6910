// Inputs for the types that hold others, and the labelled fields of a record.
// scalars.js says what an input is. A context is {reader, schema}.

import { prose, typeTag } from '../docs.js';
import { button, checkbox, h, hint, newID, place, setAttribute } from '../dom.js';
import { jsonObject } from '../host/operation.js';
import { documentationOf } from '../host/typed.js';
import { bytesInput } from './bytes.js';
import { entryInput } from './entry.js';
import { readAll } from './mistakes.js';
import { choice, scalarInputs } from './scalars.js';

const INPUTS = { ...scalarInputs, bytes: bytesInput, entry: entryInput, list: listInput, record: recordInput, union: unionInput };

function newInput(context, declared, present, optional = false) {
  const type = context.schema.resolve(declared);
  return INPUTS[type.kind]({ context, type, optional, present: ifItFits(type, present) });
}

/** Returns present if an input of type can start with it. A string and bytes are both text on the wire, so kinds must agree. */
function ifItFits(type, present) {
  const agrees = present?.kind === type.kind || (present?.kind === 'integer' && type.kind === 'number');
  return agrees ? present : undefined;
}

/** Returns the type that a wip.Patch sets, or undefined if the field is no Patch. */
function patchedType(schema, { required, type }) {
  const { kind, cases } = schema.resolve(type);
  const isPatch = !required && kind === 'union' && cases.length === 2 && cases.some((c) => c.name === 'clear' && !c.payload);
  return isPatch ? cases.find((c) => c.name === 'set')?.payload : undefined;
}

/** One labelled member of a record. */
export class Field {
  /** Whether the user has edited it. */
  touched = false;

  #context;
  #input;
  #sendEmpty;
  #present;

  constructor(context, declared, present) {
    this.#context = context;
    this.declared = declared;
    this.element = h('div.field', { 'data-name': declared.name });
    this.element.addEventListener('input', () => {
      this.touched = true;
      this.#showWhetherLeftOut();
    });
    this.#build(present);
  }

  get input() {
    return this.#input;
  }

  /** Whether it started with one of the Object's values. */
  get prefilled() {
    const { schema } = this.#context;
    return ifItFits(schema.resolve(patchedType(schema, this.declared) ?? this.declared.type), this.#present) !== undefined;
  }

  /** Starts again from a newer value of the Object's, but keeps whatever the user has edited. */
  rebase(present) {
    if (this.touched) this.#input.rebase?.(present);
    else if (present?.json !== this.#present?.json) this.#build(present);
  }

  /** Returns the value as JSON text, or undefined if it is left out. */
  async read() {
    return this.#isLeftOut() ? undefined : this.#input.read();
  }

  #isLeftOut() {
    return !this.declared.required && this.#input.blank() && !this.#sendEmpty?.control.checked;
  }

  #build(present) {
    const context = this.#context;
    const { name, required, type } = this.declared;
    const { kind } = context.schema.resolve(type);
    const patched = patchedType(context.schema, this.declared);
    this.#present = present;
    if (patched) this.#input = patchInput(context, patched, present, name);
    else if (!required && (kind === 'record' || kind === 'unit')) this.#input = includedInput(context, type, present);
    else this.#input = newInput(context, type, present, !required);

    // Only in these kinds is nothing entered a value too, so only they must ask which is meant.
    // Someone who empties a field that had a value means to empty it, not to leave it out.
    this.#sendEmpty = !required && ['string', 'bytes', 'list'].includes(kind) ? checkbox('Send empty') : undefined;
    if (this.#sendEmpty) this.#sendEmpty.control.checked = this.prefilled;

    const { control } = this.#input;
    const label = h('label', { id: newID() }, name);
    const about = prose(documentationOf(context.schema, this.declared));
    if (about) about.id = newID();
    if (control) {
      control.id = newID();
      label.htmlFor = control.id;
      setAttribute(control, 'aria-describedby', about?.id);
      if (required && kind !== 'boolean') control.ariaRequired = 'true';
    }
    setAttribute(this.element, 'role', control ? undefined : 'group');
    setAttribute(this.element, 'aria-labelledby', control ? undefined : label.id);
    place(this.element,
      h('div.caption', {}, label, typeTag(patched ?? type), !required && !patched && hint('optional')),
      this.#input.element, about, this.#sendEmpty?.element);
    this.#showWhetherLeftOut();
  }

  #showWhetherLeftOut() {
    const { control } = this.#input;
    if (this.#sendEmpty) this.#sendEmpty.element.hidden = !this.#input.blank();
    if (!this.declared.required && control?.matches('input, textarea')) setAttribute(control, 'placeholder', this.#isLeftOut() ? 'Left out' : undefined);
  }
}

/** Returns a Map from name to JSON text of the fields that are not left out. */
export async function readFields(fields) {
  const texts = await readAll(fields);
  return new Map(fields.map((field, i) => [field.declared.name, texts[i]]).filter(([, text]) => text !== undefined));
}

export const fieldNamed = (fields, name) => fields.find((field) => field.declared.name === name)?.input;

function recordInput({ context, type, present }) {
  const values = present?.fields();
  const fields = type.fields.map((declared) => new Field(context, declared, values?.get(declared.name)));
  return {
    element: h('div.fields', {}, fields.map((field) => field.element)),
    blank: () => false,
    read: async () => jsonObject(await readFields(fields)),
    member: (name) => fieldNamed(fields, name),
    rebase: (newer) => fields.forEach((field) => field.rebase(newer?.fields().get(field.declared.name))),
  };
}

/** Returns the input for an optional record, which has no blank state of its own. */
function includedInput(context, type, present) {
  let inner;
  const show = () => {
    if (include.control.checked) inner ??= newInput(context, type, present);
    place(element, include.element, include.control.checked && inner.element);
  };
  const include = checkbox('Include', show);
  include.control.checked = ifItFits(context.schema.resolve(type), present) !== undefined;
  const element = h('div.stack');
  show();
  return {
    element,
    blank: () => !include.control.checked,
    read: () => inner.read(),
    member: (name) => inner?.member?.(name),
    rebase: (newer) => inner?.rebase?.(newer),
  };
}

/** Returns the input for a wip.Patch. It shows the present value, and editing that chooses Set. */
function patchInput(context, type, present, name) {
  const value = newInput(context, type, present);
  if (value.control) value.control.ariaLabel = `New ${name}`;
  const group = newID();
  const states = Object.fromEntries(['Keep', 'Set', 'Clear'].map((state) => [state, h('input', { type: 'radio', name: group, value: state })]));
  states.Keep.checked = true;
  value.element.addEventListener('input', () => (states.Set.checked = true));
  return {
    element: h('div.stack.patch', {},
      h('div.segments', {}, Object.entries(states).map(([state, radio]) => h('label', {}, radio, state))),
      h('div.patched', {}, value.element)),
    blank: () => states.Keep.checked,
    read: async () => (states.Clear.checked ? '{"$case":"clear"}' : `{"$case":"set","value":${await value.read()}}`),
    member: (step) => (step === 'value' ? value : value.member?.(step)),
    rebase: (newer) => value.rebase?.(newer),
  };
}

function listInput({ context, type, present }) {
  const items = [];
  const rows = h('ol.items');
  const relabel = () => items.forEach((item, i) => {
    rows.children[i].querySelector(':scope > .remove').ariaLabel = `Remove item ${i + 1}`;
    if (item.control) item.control.ariaLabel = `Item ${i + 1}`;
  });
  const edited = () => {
    relabel();
    rows.dispatchEvent(new Event('input', { bubbles: true }));
  };
  const append = (start) => {
    const item = newInput(context, type.items, start);
    const row = h('li', {}, item.element, button('×', () => {
      items.splice(items.indexOf(item), 1);
      row.remove();
      add.focus();
      edited();
    }, '.quiet.remove'));
    items.push(item);
    rows.append(row);
    return row;
  };
  const add = button('Add an item', () => {
    append().querySelector('input, textarea, select, button').focus();
    edited();
  }, '.add');
  present?.items().forEach(append);
  relabel();
  return {
    element: h('div.stack', {}, rows, add),
    blank: () => items.length === 0,
    read: async () => `[${(await readAll(items)).join(',')}]`,
    member: (index) => items[Number(index)],
  };
}

function unionInput({ context, type, optional, present }) {
  const start = present?.chosenCase();
  const payloads = new Map(); // so that a look at another case loses nothing
  const payloadOf = (c) => {
    if (c?.payload && !payloads.has(c)) {
      const input = newInput(context, c.payload, c.name === start?.name ? start.payload : undefined);
      if (input.control) input.control.ariaLabel = `Value of ${c.name}`;
      payloads.set(c, input);
    }
    return payloads.get(c);
  };
  const encode = async (c) => `{"$case":${JSON.stringify(c.name)}${c.payload ? `,"value":${await payloadOf(c).read()}` : ''}}`;
  const chooser = choice(type.cases, optional, encode, start?.name);
  const element = h('div.stack');
  const show = () => place(element, chooser.element, payloadOf(chooser.chosen())?.element);
  chooser.control.addEventListener('input', show);
  show();
  const member = (step) => {
    const payload = payloadOf(chooser.chosen());
    return step === 'value' ? payload : payload?.member?.(step);
  };
  return { ...chooser, element, member };
}
