// The tab's history. Its URLs hold names and search terms, so each entry is marked
// with the caller who made it, and no other caller is shown one.

import { callerID } from './token.js';

/** Reports whether the user has been at this entry before, and so came by Back, Forward or a reload. */
export const isReturn = () => history.state !== null;

/** Marks the present entry as this caller's. One of another caller's that could not be erased loses its URL. */
export function claimEntry() {
  if (!isReturn()) replaceEntry(location.hash);
  else if (history.state.caller !== callerID()) replaceEntry('#/');
}

/** Returns the cursors of the pages before the one on show, which Previous goes back through. */
export const earlierCursors = () => history.state?.cursors ?? [];

export function pushEntry(hash, cursors) {
  history.pushState({ caller: callerID(), cursors }, '', hash);
}

export function replaceEntry(hash, cursors) {
  history.replaceState({ caller: callerID(), cursors }, '', hash);
}

/** Erases this page's entries, and ends at the root. */
export async function eraseHistory() {
  // No call deletes an entry, but adding one drops all that lie ahead. So go to the first.
  const own = globalThis.navigation?.entries().filter((entry) => entry.sameDocument) ?? [];
  if (own.length > 1) {
    await navigation.traverseTo(own[0].key).finished.catch(() => {}); // claimEntry covers what stays
    replaceEntry('#/');
    pushEntry('#/');
  }
  replaceEntry('#/');
}
