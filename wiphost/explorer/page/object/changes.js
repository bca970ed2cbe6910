// Shows what someone else has changed since the user saw an Object.

import { asText } from '../bytes.js';
import { button, h, hint } from '../dom.js';
import { commonEnds } from '../form/lines.js';
import { notice } from '../notices.js';
import { fromBase64 } from '../runtime/wip.js';
import { showInCell } from '../value/cell.js';
import { longText } from '../value/text.js';

/** Returns the notice for two Snapshots. accept is what its button does. */
export function changesNotice(reader, seen, newer, accept) {
  const isReplaced = seen.object.ref !== newer.object.ref;
  const changes = seen.changesTo(newer);
  const heading = h('tr', {}, ['field', 'you saw', 'now'].map((text) => h('th', { scope: 'col' }, text)));
  return notice('changed', isReplaced ? 'Another Object is now at this path' : 'The Object changed',
    changes.length > 0
      ? h('table.changes', {}, h('thead', {}, heading), h('tbody', {}, changes.map((change) => changeRow(reader, change))))
      : h('p', {}, 'Someone else has changed it, in a way that this page cannot show.'),
    h('div.actions', {}, button('Reload the Object', accept, '.primary'), hint('No write runs until you do. What you typed is kept.')));
}

function changeRow(reader, { name, before, after }) {
  const texts = [before, after].map(textOf);
  const cells = texts.includes(undefined)
    ? [before, after].map((typed) => (typed ? showWhole(reader, typed) : hint('absent')))
    : differingLines(...texts);
  return h('tr', {}, h('th', { scope: 'row' }, name), h('td.before', {}, cells[0]), h('td.after', {}, cells[1]));
}

function textOf(typed) {
  if (typed?.kind === 'bytes') return asText(fromBase64(typed.value));
  return typed?.kind === 'string' ? typed.value : undefined;
}

// A cell leaves out the end of a long list, which may be just what differs.
function showWhole(reader, typed) {
  if (typed.kind === 'list') return h('ul', {}, typed.value.length === 0 ? h('li', {}, hint('no items')) : typed.items().map((item) => h('li', {}, showWhole(reader, item))));
  return ['record', 'union', 'json'].includes(typed.kind) ? longText('code', typed.json) : showInCell(reader, typed);
}

/** Returns an element for each of two texts, without the lines that both start or end with. */
function differingLines(before, after) {
  const versions = [before, after].map((text) => text.split('\n'));
  const { start, end } = commonEnds(...versions);
  return versions.map((lines) => {
    const differing = lines.slice(start, lines.length - end).join('\n');
    return [start + end > 0 && h('p.hint', {}, `from line ${start + 1}`), differing ? longText('span.string', differing) : hint('nothing')];
  });
}
