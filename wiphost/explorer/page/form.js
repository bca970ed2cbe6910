// Inputs for the types that hold others, and the labelled fields of a record.

import { button, h, newID, place, set } from './dom.js';
import { Invalid, choice, scalars } from './inputs.js';
import { prose, typeTag } from './schema.js';

function input(schema, declared, optional = false) {
  const type = schema.resolve(declared);
  switch (type.kind) {
    case 'list': return list(schema, type);
    case 'record': return record(type.fields.map((f) => field(schema, f)));
    case 'enum': return choice(type.cases, optional, (c) => JSON.stringify(c.name));
    case 'union': return union(schema, type, optional);
    default: return scalars[type.kind](optional);
  }
}

export function record(fields) {
  const read = async () => `{${(await Promise.all(fields.map((f) => f.read()))).filter(Boolean).join(',')}}`;
  return { element: h('div.fields', {}, fields.map((f) => f.element)), blank: () => false, read };
}

/** Returns a labelled input, whose read() gives a member of a JSON object, or "" if it is left out. */
export function field(schema, declared) {
  const { name, required, type } = declared;
  const { kind } = schema.resolve(type);
  const value = !required && (kind === 'record' || kind === 'unit')
    ? included(() => input(schema, type))
    : input(schema, type, !required);

  // Only in these is nothing entered a value too, so only they must ask which is meant.
  const empty = !required && ['string', 'bytes', 'list'].includes(kind) && checkbox('Send empty');
  const leftOut = () => !required && value.blank() && !(empty && empty.control.checked);
  const mark = () => {
    if (empty) empty.element.hidden = !value.blank();
    const typedIn = kind === 'bytes' ? value.element.lastChild : value.control;
    if (!required && typedIn?.matches('input, textarea')) set(typedIn, 'placeholder', leftOut() ? 'Left out' : undefined);
  };

  const [labelID, controlID, aboutID] = [newID(), newID(), newID()];
  const about = prose(schema.documentation(declared));
  if (about) about.id = aboutID;
  const simple = value.control;
  if (simple) {
    value.control.id = controlID;
    set(value.control, 'aria-describedby', about && aboutID);
    if (required) value.control.ariaRequired = 'true';
  }
  const element = h('div.field', { 'data-name': name, oninput: mark, ...(simple ? {} : { role: 'group', 'aria-labelledby': labelID }) },
    h('div.caption', {},
      h('label', { id: labelID, for: simple ? controlID : undefined }, name),
      typeTag(type),
      !required && h('span.hint', {}, 'optional'),
      empty && empty.element),
    about,
    value.element);
  mark();
  return { element, read: async () => (leftOut() ? '' : `${JSON.stringify(name)}:${await value.read()}`) };
}

function checkbox(label, oninput) {
  const control = h('input', { type: 'checkbox', oninput });
  return { element: h('label.check', {}, control, label), control };
}

function included(build) {
  let value;
  const toggle = checkbox('Include', () => {
    value ??= build();
    place(element, toggle.element, toggle.control.checked && value.element);
  });
  const element = h('div.stack', {}, toggle.element);
  return { element, blank: () => !toggle.control.checked, read: () => value.read() };
}

function list(schema, type) {
  const items = new Map();
  const rows = h('ol.items');
  const changed = () => {
    [...items].forEach(([row, item], i) => {
      row.querySelector(':scope > .remove').ariaLabel = `Remove item ${i + 1}`;
      if (item.control) item.control.ariaLabel = `Item ${i + 1}`;
    });
    rows.dispatchEvent(new Event('input', { bubbles: true }));
  };
  const add = button('Add an item', () => {
    const item = input(schema, type.items);
    const row = h('li', {}, item.element, button('×', () => {
      items.delete(row);
      row.remove();
      add.focus();
      changed();
    }, '.quiet.remove'));
    items.set(row, item);
    rows.append(row);
    row.querySelector('input, textarea, select, button').focus();
    changed();
  }, '.add');
  const read = async () => `[${(await Promise.all([...items.values()].map(async (item) => item.read()))).join(',')}]`;
  return { element: h('div.stack', {}, rows, add), blank: () => items.size === 0, read };
}

function union(schema, type, optional) {
  const payloads = new Map(); // so that a look at another case loses nothing
  const payload = (c) => {
    if (c?.payload && !payloads.has(c)) {
      const value = input(schema, c.payload);
      if (value.control) value.control.ariaLabel = `Value of ${c.name}`;
      payloads.set(c, value);
    }
    return payloads.get(c);
  };
  const picker = choice(type.cases, optional, async (c) =>
    `{"$case":${JSON.stringify(c.name)}${c.payload ? `,"value":${await payload(c).read()}` : ''}}`);
  const element = h('div.stack', {}, picker.element);
  picker.control.addEventListener('input', () => place(element, picker.element, payload(picker.chosen())?.element));
  return { ...picker, element };
}

/** Shows a mistake beside its control until that is edited, and moves the focus there. */
export function report(error) {
  if (!(error instanceof Invalid)) throw error;
  const { control } = error;
  if (control.ariaInvalid !== 'true') {
    const described = control.getAttribute('aria-describedby') ?? undefined;
    const message = h('p.error', { id: newID(), role: 'alert' }, error.message);
    const host = control.closest('.items > li, .field');
    host.append(message);
    control.ariaInvalid = 'true';
    set(control, 'aria-describedby', message.id);
    host.addEventListener('input', () => {
      message.remove();
      control.ariaInvalid = null;
      set(control, 'aria-describedby', described);
    }, { once: true });
  }
  control.focus();
}
