// Shows bytes as what they hold, and saves a file whole.

import { asText, imageType, sizeText } from '../bytes.js';
import { button, h, hint } from '../dom.js';
import { copyButton, download } from '../export.js';
import { pieces } from '../host/pieces.js';
import { lastName } from '../path.js';
import { toBase64 } from '../runtime/wip.js';
import { Progress } from './progress.js';
import { longText } from './text.js';

/** Returns the element for bytes, which are a file if whole and else a part of one. save(progress) saves the file. */
export function fileView({ bytes, whole }, save) {
  const text = asText(bytes, whole);
  const type = whole ? imageType(bytes) : undefined;
  const progress = new Progress();
  const size = whole ? sizeText(bytes.length) : `${sizeText(bytes.length)} of a larger file. Save gets all of it.`;
  return h('div.file', {},
    h('div.caption', {},
      hint(size),
      h('span.tools', {}, whole && text && copyButton('this text', () => text), button('Save', () => save(progress), '.small'))),
    progress.element,
    preview(bytes, type, text));
}

function preview(bytes, type, text) {
  // As a data: URL, an SVG file's scripts have no origin even if the user opens it in a tab.
  if (type) return h('img', { src: `data:${type};base64,${toBase64(bytes)}`, alt: 'The file, as an image' });
  if (text === undefined) return h('p.hint', {}, 'This is not UTF-8 text, nor an image that the page can show.');
  return text !== '' && longText('pre.code', text);
}

/** Returns the save of fileView for a file that operation reads piece by piece, with members as its other arguments. */
export const saveInPieces = (reader, subject, operation, members) => (progress) => progress.run(reader.signal, async (signal, report) => {
  let previous;
  const read = async (args) => {
    previous = await subject.read(operation, args, signal, previous);
    return previous.outcome;
  };
  const expected = subject.seen.values().get('size')?.value;
  const parts = [];
  let size = 0;
  for await (const { bytes } of pieces(operation, members, read)) {
    parts.push(new Blob([bytes])); // a browser may keep a Blob on disk
    size += bytes.length;
    const isKnown = typeof expected === 'number' && size <= expected && expected > 0;
    report(`Saving: ${sizeText(size)}${isKnown ? ` of ${sizeText(expected)}` : ''}`, isKnown ? size / expected : undefined);
  }
  download(lastName(reader.path), parts);
});
