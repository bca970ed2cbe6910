// Text of any length.

import { button, count, h } from '../dom.js';
import { stringifyJson } from '../runtime/wip.js';

// A browser takes seconds to lay out megabytes of text.
const LONGEST_AT_FIRST = 50_000;

/** Returns text in an element. If it is very long, a button shows the rest. */
export function longText(tag, text) {
  const element = h(tag, { tabindex: tag.startsWith('pre') ? 0 : undefined }); // so that the keyboard can scroll it
  if (text.length <= LONGEST_AT_FIRST) {
    element.textContent = text;
    return element;
  }
  element.textContent = `${text.slice(0, LONGEST_AT_FIRST)}…`;
  const showAll = button(`Show all ${count(text.length)} characters`, () => {
    element.textContent = text;
    element.tabIndex = 0;
    element.focus({ preventScroll: true });
    showAll.remove();
  }, '.quiet.more');
  return h('div', {}, element, showAll);
}

export const prettyJSON = (value) => stringifyJson(value, 2);

export const showJSON = (value) => longText('pre.code', prettyJSON(value));
