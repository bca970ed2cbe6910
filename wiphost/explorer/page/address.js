// Where the user is, as the URL's fragment, which no server or log sees:
//
//   #/todos                         an Object
//   #/todos?query&text=milk         with one of its operations open, and that one's arguments

import { h } from './dom.js';
import { names, tidy } from './path.js';

/** Returns the fragment for a path, an operation's label, and its arguments as [name, text] pairs. */
export function fragment(path, operation, args = []) {
  const object = `#/${names(path).map(encodeURIComponent).join('/')}`;
  if (operation === undefined) return object;
  const parts = [[operation], ...args].map((pair) => pair.map(encodeURIComponent).join('='));
  return `${object}?${parts.join('&')}`;
}

export const link = (path, ...content) => h('a', { href: fragment(path) }, content);

/** Returns {path, operation, args} of a fragment, which someone may have typed. */
export function parseFragment(hash) {
  const [, path, query] = /^#?([^?]*)\??(.*)$/s.exec(hash);
  const [first, ...args] = new URLSearchParams(query);
  return { path: tidy(percentDecode(path)), operation: first?.[0], args: new Map(args) };
}

// Unlike decodeURIComponent, this lets a "%" that starts no escape stand for itself.
const percentDecode = (text) => text.replace(/(%[0-9a-f]{2})+/gi, (escapes) => new URLSearchParams(`text=${escapes}`).get('text'));

/**
 * Returns the paths that typed or pasted text may mean, the most literal first. A name
 * may really have "%20" in it or end in a space, so only the Host can tell which is meant.
 */
export function possiblePaths(typed) {
  const text = typed.toWellFormed().trimStart();
  const linked = /^(?:(?:https?:\/\/|[\w.-]+:\d+\/)[^#]*)?(#.*)$/is.exec(text.trimEnd());
  const spellings = linked
    ? [parseFragment(linked[1]).path]
    : [text, text.trimEnd(), percentDecode(text.trimEnd())];
  const hasNoDots = (path) => names(path).every((name) => name !== '.' && name !== '..');
  const paths = [...new Set(spellings.map(tidy))].filter(hasNoDots);
  if (paths.length === 0) throw new Error('A path has no "." or ".." in it.');
  return paths;
}
