// The two ways in which data leaves the page: the clipboard and a download.

import { button, h } from './dom.js';

const FEEDBACK_MS = 2000;

/** Returns a button that copies what text() returns. what names that for a screen reader. */
export function copyButton(what, text) {
  const element = button('Copy', async () => {
    element.textContent = (await copy(text())) ? 'Copied' : 'Not copied';
    setTimeout(() => (element.textContent = 'Copy'), FEEDBACK_MS);
  }, '.quiet.copy');
  element.title = `Copy ${what}`;
  return element;
}

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text).then(() => true, () => false);
  // A page served over plain HTTP has only the older way.
  const supply = (event) => {
    event.clipboardData.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', supply);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', supply);
  return copied;
}

/** Has the browser save parts, which are strings, bytes or Blobs, as one file. */
export function download(name, parts) {
  // With a real media type, the browser would add an extension to the name, or open the file.
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // nothing tells when the browser has read it
}
