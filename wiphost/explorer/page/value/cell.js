// Shows a value on one line, for a cell of a table.

import { sizeText } from '../bytes.js';
import { h, hint } from '../dom.js';
import { fromBase64 } from '../runtime/wip.js';
import { entryLink, shortened } from './entry.js';

const LONGEST_TEXT = 300;
const MOST_ITEMS = 3;

const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const caseTag = ({ name, documentation }) => h('span.case', { title: documentation?.summary }, name);

/** Returns a string in the user's own time zone if its documentation says that it is a time, or else undefined. */
export function showTime({ value, documentation }) {
  const isTime = /RFC 3339/.test(`${documentation?.summary} ${documentation?.details}`) && /^\d{4}-\d\d-\d\dT/.test(value);
  const time = new Date(value);
  if (!isTime || Number.isNaN(time.getTime())) return undefined;
  return h('time', { datetime: value, title: value }, TIME_FORMAT.format(time));
}

/** Returns the element for a Typed. */
export function showInCell(reader, typed) {
  const { kind, value } = typed;
  switch (kind) {
    case 'unit': return hint('nothing');
    case 'boolean': return h(`span.boolean.${value}`, {}, String(value));
    case 'integer':
    case 'number': return h('span.number', {}, String(value));
    case 'string': return showTime(typed) ?? shortened('span', clip(value));
    case 'bytes': return hint(sizeText(fromBase64(value).length));
    case 'entry': return entryLink(reader, value);
    case 'enum':
    case 'union': {
      const chosen = typed.chosenCase();
      return h('span', {}, caseTag(chosen), chosen.payload && [' ', showInCell(reader, chosen.payload)]);
    }
    case 'list': return inARow(typed.items(), (item) => showInCell(reader, item));
    case 'record': return inARow([...typed.fields()], ([name, field]) => [hint(`${name} `), showInCell(reader, field)]);
    default: return h('code', {}, clip(typed.json));
  }
}

const clip = (text) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);

function inARow(items, show) {
  const left = items.length - MOST_ITEMS;
  return h('span', {}, items.slice(0, MOST_ITEMS).map((item, i) => [i > 0 && ', ', show(item)]), left > 0 && hint(` and ${left} more`));
}
