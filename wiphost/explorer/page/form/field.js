// One labelled member of a record, and the inputs that only an optional member can have.

import { prose, typeTag } from '../docs.js';
import { checkbox, h, hint, newID, place, setAttribute } from '../dom.js';
import { documentationOf } from '../host/typed.js';
import { ifItFits, newInput } from './inputs.js';
import { readAll } from './mistakes.js';

/** Returns the type that a wip.Patch sets, or undefined if the field is no Patch. */
function patchedType(schema, { required, type }) {
  const { kind, cases } = schema.resolve(type);
  const isPatch = !required && kind === 'union' && cases.length === 2 && cases.some((c) => c.name === 'clear' && !c.payload);
  return isPatch ? cases.find((c) => c.name === 'set')?.payload : undefined;
}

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
