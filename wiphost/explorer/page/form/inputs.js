// Inputs for the types that hold others.
// scalars.js says what an input is. A context is {reader, schema}.

import { button, h, place } from '../dom.js';
import { jsonObject } from '../host/operation.js';
import { bytesInput } from './bytes.js';
import { entryInput } from './entry.js';
import { Field, fieldNamed, readFields } from './field.js';
import { readAll } from './mistakes.js';
import { choice, scalarInputs } from './scalars.js';

const INPUTS = { ...scalarInputs, bytes: bytesInput, entry: entryInput, list: listInput, record: recordInput, union: unionInput };

export function newInput(context, declared, present, optional = false) {
  const type = context.schema.resolve(declared);
  return INPUTS[type.kind]({ context, type, optional, present: ifItFits(type, present) });
}

/** Returns present if an input of type can start with it. A string and bytes are both text on the wire, so kinds must agree. */
export function ifItFits(type, present) {
  const both = (kinds) => kinds.includes(present?.kind) && kinds.includes(type.kind);
  const agrees = present?.kind === type.kind || both(['string', 'enum']) || (present?.kind === 'integer' && type.kind === 'number');
  return agrees ? present : undefined;
}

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
