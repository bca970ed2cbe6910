// The input for an entry: a path that is typed, pasted or picked.

import { possiblePaths } from '../address.js';
import { button, h, place } from '../dom.js';
import { pickEntry } from './picker.js';
import { singleLine, textInput } from './scalars.js';

export function entryInput({ context: { reader }, present }) {
  const control = singleLine('/path/to/object');
  const about = h('p.hint.picked');

  const meantPath = async (text) => {
    if (text.trim() === '') throw new Error('Enter the path of an Object.');
    const paths = possiblePaths(text);
    if (paths.length === 1) return paths[0];
    return await reader.connection.firstExisting(paths, reader.signal) ?? paths[0];
  };
  const input = textInput(control, async (text) => JSON.stringify(await meantPath(text)), present && { text: present.value, json: present.json });

  const describe = async () => {
    const { value } = control;
    if (input.blank()) return;
    const words = await meantPath(value).then((path) => reader.object(path)).then(
      ({ description }) => description,
      ({ code }) => code === 'not_found' && 'There is no Object at this path.');
    if (control.value === value) place(about, words);
  };
  control.addEventListener('input', () => place(about));
  control.addEventListener('change', describe);
  reader.lazy.add(control, describe);

  const pick = button('Pick…', async () => {
    const path = await pickEntry(reader, element);
    if (path === undefined) return;
    control.value = path;
    for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
  });
  const element = h('div.stack', {}, h('div.joined', {}, control, pick), about);
  return { ...input, element };
}
