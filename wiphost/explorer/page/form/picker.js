// A dialog in which the user browses to an Object.

import { button, folded, h, place, showInBatches } from '../dom.js';
import { loadFault } from '../notices.js';
import { lastName, lineage, parent } from '../path.js';
import { childPath } from '../runtime/wip.js';
import { objectLabel } from '../value/entry.js';

/** Returns the path that the user picks, or undefined. The dialog lies inside owner, and so goes when that does. */
export function pickEntry(reader, owner) {
  const crumbs = h('ol.crumbs');
  const filter = h('input', { type: 'search', placeholder: 'Filter', 'aria-label': 'Filter the Objects' });
  const choices = h('div.choices');
  const dialog = h('dialog.picker', { 'aria-label': 'Pick an Object' },
    h('div.caption', {}, h('h2', {}, 'Pick an Object'), h('span.tools', {}, button('Cancel', () => dialog.close(), '.small'))),
    crumbs, filter, choices);
  // To the form around the dialog, typing in the filter would be an edit, and Enter a call.
  for (const type of ['input', 'keydown']) dialog.addEventListener(type, (event) => event.stopPropagation());

  const choiceOf = (path, { name, description }) => h('li', {},
    button(objectLabel(name, description), () => dialog.close(path), '.choice'),
    h('button.quiet.inside', { type: 'button', 'aria-label': `Look inside ${name}`, onclick: () => browse(path) }, 'Inside'));

  let browsed;
  async function browse(path) {
    browsed = path;
    filter.value = '';
    filter.oninput = undefined;
    filter.focus();
    place(crumbs, lineage(path).map((above) => h('li', {}, button(lastName(above), () => browse(above), '.quiet'))));
    place(choices, h('p.hint', { 'aria-busy': 'true' }, 'Loading…'));
    const { children = [], fault } = await reader.connection.listing(path, reader.signal).catch((error) => ({ fault: error }));
    if (browsed !== path) return;
    if (fault) {
      place(choices, loadFault(fault, 'The list', () => browse(path)));
      return;
    }
    filter.oninput = () => {
      const wanted = folded(filter.value.trim());
      const found = children.filter(({ name, description = '' }) => folded(`${name}\n${description}`).includes(wanted));
      const list = h('ul');
      const more = showInBatches(list, found, (child) => choiceOf(childPath(path, child.name), child));
      place(choices, found.length > 0 ? [list, more] : h('p.hint', {}, 'Nothing is listed here. An Object that is not listed can still be entered by its path.'));
    };
    filter.oninput();
  }

  owner.append(dialog);
  dialog.showModal();
  browse(parent(reader.path)); // an entry is most often a sibling: another todo, another account
  const leaving = () => dialog.close();
  reader.signal.addEventListener('abort', leaving);
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue || undefined);
    });
  });
}
