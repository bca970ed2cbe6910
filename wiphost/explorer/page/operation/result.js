// Shows the outcome of a call that ran: a success, or one of the operation's domain failures.

import { prose } from '../docs.js';
import { h, place, toggleButton } from '../dom.js';
import { copyButton } from '../export.js';
import { notice, withCode } from '../notices.js';
import { prettyJSON, showJSON } from '../value/text.js';
import { showValue } from '../value/value.js';

/** Returns the buttons that copy an outcome as JSON, and swap the children of holder for that. */
export function jsonTools({ whole }, holder) {
  const shown = [...holder.childNodes];
  return h('span.tools', {},
    toggleButton('JSON', (pressed) => place(holder, pressed ? showJSON(whole.value) : shown)),
    copyButton('as JSON', () => prettyJSON(whole.value)));
}

export function outcomeNotice(reader, outcome) {
  const { name, documentation, payload } = outcome;
  const value = payload && payload.kind !== 'unit' && showValue(reader, payload);
  let element;
  if (name === 'ok') element = notice('success', 'Success', value);
  else if (name === 'none') element = notice('neutral', 'No result', prose(documentation), value);
  else element = withCode(notice('failed', 'The operation failed', prose(documentation), value), name);
  if (value) element.firstChild.append(jsonTools(outcome, element.lastChild));
  return element;
}
