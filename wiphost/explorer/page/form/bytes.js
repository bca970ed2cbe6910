// The input for bytes: typed as text or base64, or taken from a file.

import { asText, sizeText } from '../bytes.js';
import { h, hint, place } from '../dom.js';
import { fromBase64, toBase64 } from '../runtime/wip.js';
import { Mistake } from './mistakes.js';
import { linesInput } from './scalars.js';

const LARGEST_FILE = 32 << 20;

const encodeBytes = (bytes) => JSON.stringify(toBase64(bytes));

function encodeBase64(text) {
  try {
    return encodeBytes(fromBase64(text));
  } catch {
    throw new Error('This is not base64.');
  }
}

function fileInput() {
  const control = h('input', { type: 'file' });
  const read = async () => {
    const [file] = control.files;
    if (!file) throw new Mistake(control, 'Choose a file.');
    if (file.size > LARGEST_FILE) throw new Mistake(control, `The explorer sends files of up to ${sizeText(LARGEST_FILE)}.`);
    try {
      return encodeBytes(new Uint8Array(await file.arrayBuffer()));
    } catch {
      throw new Mistake(control, 'The file cannot be read. If it has changed, choose it again.');
    }
  };
  return { element: control, control, blank: () => control.files.length === 0, read };
}

export function bytesInput({ present }) {
  const bytes = present && fromBase64(present.value);
  const text = bytes && asText(bytes);
  const sources = new Map([
    ['Text', linesInput((typed) => encodeBytes(new TextEncoder().encode(typed)), text === undefined ? undefined : { text, json: present.json })],
    ['File', fileInput()],
    ['Base64', linesInput(encodeBase64)],
  ]);
  for (const [name, { control }] of sources) {
    control.ariaLabel = name;
    control.classList.add('mono');
  }
  const isBinary = bytes && text === undefined;
  if (isBinary) sources.set('As it is', { element: hint(`${sizeText(bytes.length)}, not text`), blank: () => false, read: () => present.json });

  const current = () => sources.get(chooser.value);
  const show = () => place(element, chooser, current().element);
  const chooser = h('select', { oninput: show, 'aria-label': 'Source' }, [...sources.keys()].map((name) => h('option', {}, name)));
  if (isBinary) chooser.value = 'As it is';
  const element = h('div.bytes');
  show();
  return { element, blank: () => current().blank(), read: () => current().read() };
}
