// Worldspace paths, and their place in the page's URL: the fragment, which no server or log sees.

import { h } from './dom.js';

export const names = (path) => (path === '/' ? [] : path.slice(1).split('/'));

export const child = (path, name) => (path === '/' ? '/' : `${path}/`) + name;

export const parent = (path) => path.slice(0, path.lastIndexOf('/')) || '/';

/** Returns the paths from the root down to path. */
export const lineage = (path) => (path === '/' ? [path] : [...lineage(parent(path)), path]);

export const fragment = (path) => `#/${names(path).map(encodeURIComponent).join('/')}`;

export const link = (path, ...content) => h('a', { href: fragment(path) }, content);

/** Returns the path in a fragment, which someone may have typed. */
export function fromFragment(hash) {
  // A "%" that starts no escape stands for itself.
  const decoded = hash.slice(1).replace(/(%[0-9a-f]{2})+/gi, (escapes) =>
    new TextDecoder('utf-8', { ignoreBOM: true }).decode(Uint8Array.fromHex(escapes.replaceAll('%', ''))));
  return tidy(decoded);
}

/** Returns the path that someone means by text: a path, or a link to this page. */
export function fromText(text) {
  const [page, hash] = text.trim().split(/(?=#)/, 2);
  if (hash && page.startsWith(`${location.origin}/`)) return fromFragment(hash);
  const path = tidy(text.trimStart().toWellFormed());
  if (names(path).some((name) => name === '.' || name === '..')) throw new Error('A path has no "." or ".." in it.');
  return path;
}

const tidy = (text) => `/${text.split('/').filter(Boolean).join('/')}`;
