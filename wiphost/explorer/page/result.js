// Shows the answer to a call that ran: a success, or one of the operation's domain failures.

import { button, copyButton, h, place } from './dom.js';
import { notice } from './faults.js';
import { prose } from './schema.js';
import { show, showJSON } from './value.js';

export function result(schema, type, value) {
  const chosen = schema.outcomes(type)?.find((c) => c.name === value?.$case);
  if (!chosen) return box('success', 'Success', undefined, value, show(schema, type, value));
  const payload = chosen.payload && show(schema, chosen.payload, value.value ?? null);
  if (chosen.name === 'ok') return box('success', 'Success', undefined, value, payload ?? show(schema, { kind: 'unit' }, null));
  if (chosen.name === 'none') return box('neutral', 'No result', chosen.name, value, prose(chosen.documentation), payload);
  return box('failed', 'The operation failed', chosen.name, value,
    prose(chosen.documentation) ?? h('p', {}, 'This is one of the failures that the operation declares.'), payload);
}

function box(tone, title, code, value, ...content) {
  const element = notice(tone, title, code, content);
  const toggle = button('JSON', () => {
    const raw = toggle.ariaPressed !== 'true';
    toggle.ariaPressed = String(raw);
    place(element.lastChild, raw ? showJSON(value) : content);
  }, '.quiet');
  toggle.ariaPressed = 'false';
  element.firstChild.append(h('span.tools', {}, toggle, copyButton(() => JSON.stringify(value, null, 2))));
  return element;
}
