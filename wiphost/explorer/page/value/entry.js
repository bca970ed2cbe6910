// A link to an Object, which says what that is.

import { fragment } from '../address.js';
import { h, place } from '../dom.js';
import { isKey, isUUID, relative } from '../path.js';

/** Returns text in an element. Of a UUID only the start shows, but all of it is there to be found and copied. */
export const shortened = (tag, text) => (isUUID(text) ? h(`${tag}.uuid`, { title: text }, text) : h(tag, {}, text));

/** Returns an Object's name and description, the more telling one first. */
export function objectLabel(name, description) {
  if (!description) return [shortened('span.label', name)];
  const lastName = name.slice(name.lastIndexOf('/') + 1);
  return isKey(lastName)
    ? [h('span.label', {}, description), ' ', shortened('span.aside.key', lastName)]
    : [h('span.label', {}, name), ' ', h('span.aside', {}, description)];
}

export const emptyEntryLink = (path) => h('a.entry', { href: fragment(path), title: path });

/** Returns a link to path, which gains the Object's description once it is in view. */
export function entryLink(reader, path) {
  const name = relative(path, reader.path);
  const element = emptyEntryLink(path);
  place(element, objectLabel(name));
  reader.lazy.add(element, async () => {
    try {
      const { description } = await reader.object(path);
      place(element, objectLabel(name, description));
    } catch (fault) {
      if (fault.code === 'not_found') place(element, objectLabel(name), ' ', h('span.aside', {}, 'not found'));
    }
  });
  return element;
}
