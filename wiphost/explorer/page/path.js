// Worldspace paths.

import { childPath } from './runtime/wip.js';

export const names = (path) => (path === '/' ? [] : path.slice(1).split('/'));

export const lastName = (path) => names(path).at(-1) ?? 'root';

export const parent = (path) => path.slice(0, path.lastIndexOf('/')) || '/';

/** Returns the paths from the root down to path. */
export const lineage = (path) => (path === '/' ? [path] : [...lineage(parent(path)), path]);

/** Returns path without its start, if it lies below base. */
export function relative(path, base) {
  const prefix = childPath(base, '');
  return path.startsWith(prefix) && path !== base ? path.slice(prefix.length) : path;
}

/** Returns text with one slash before each name, and none at the end. */
export const tidy = (text) => `/${text.split('/').filter(Boolean).join('/')}`;

export const isUUID = (text) => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);

/** Reports whether a name is a mere key, which tells a reader less than the Object's description. */
export const isKey = (name) => /^\d+$/.test(name) || isUUID(name);
