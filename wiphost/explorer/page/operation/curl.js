// A call as a line for a POSIX shell. Secrets appear only as the names of variables.

import { checkbox, h, place } from '../dom.js';
import { copyButton } from '../export.js';
import { callBody } from '../runtime/wip.js';

// Linux refuses one argument of 128 KiB, and a character takes up to three bytes.
const LONGEST_ARGUMENT = 40_000;

export class CurlView {
  element = h('div.curl', { hidden: '' });

  #connection;
  #readCall;
  #drafts = 0;
  #caption = h('div.caption');
  #conditional = checkbox('Only if the Object is unchanged', (event) => {
    event.stopPropagation();
    this.update();
  });

  /** readCall promises {path, validator, operation, args}, or throws the form's Mistakes. */
  constructor(connection, readCall) {
    this.#connection = connection;
    this.#readCall = readCall;
    this.#conditional.control.checked = true;
  }

  async update() {
    if (this.element.hidden) return;
    const draft = ++this.#drafts;
    const { line, notes } = await this.#compose();
    if (draft !== this.#drafts) return; // a file was still being read
    // With no line there is no button, which could only empty the clipboard and claim to have copied.
    place(this.#caption, this.#conditional.element, line && h('span.tools', {}, copyButton('the line', () => line)));
    place(this.element, this.#caption, line && h('pre.code', { tabindex: 0 }, line), notes);
  }

  async #compose() {
    let call;
    try {
      call = await this.#readCall();
    } catch (error) {
      if (!(error instanceof AggregateError)) throw error;
      const [{ control, message }] = error.errors;
      return { notes: h('p.hint', {}, `There is no line yet. ${control.closest('.field').dataset.name}: ${message}`) };
    }
    const { path, validator, operation, args } = call;
    const conditional = this.#conditional.control.checked;
    const body = callBody(conditional
      ? { path, validator, iface: operation.iface, operation: operation.name, args }
      : { path, iface: { ...operation.iface, scope_ref: undefined }, operation: operation.name, args });
    const secrets = secretHeaders(this.#connection);
    const notes = [
      secrets.length > 0 && h('p.hint', {}, `Set ${secrets.map(({ variable }) => variable).join(', ')} in your shell first.`),
      // No Descriptor says which operations require one, and only sending the write could find out.
      !conditional && validator !== undefined && h('p.error', {},
        `If ${operation.name} requires the Object’s validator, this line cannot work: the Host answers validator_required.`),
    ];
    return { line: curlLine(this.#connection.endpoint, secrets, body), notes };
  }
}

/** Returns {name, scheme, variable} for the user's token, and for each header that a relay adds. */
function secretHeaders({ credential, relay }) {
  const relayed = (relay?.headers ?? [])
    .filter((name) => name.toLowerCase() !== credential?.name.toLowerCase())
    .map((name) => ({ name, scheme: '', variable: `HEADER_${name.toUpperCase().replace(/\W/g, '_')}` }));
  return credential ? [...relayed, { name: credential.name, scheme: credential.scheme, variable: 'WIP_TOKEN' }] : relayed;
}

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// Valid JSON has these only inside strings, where an escape means the same and cannot steer a terminal.
const escapeControls = (json) => json.replace(/[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g,
  (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

function curlLine(endpoint, secrets, body) {
  const url = `${endpoint}/v1/call_operation`;
  const data = quote(escapeControls(body));
  const piped = data.length > LONGEST_ARGUMENT;
  return [
    `${piped ? `printf %s ${data} | ` : ''}curl ${/[[\]{}]/.test(url) ? '--globoff ' : ''}${quote(url)}`,
    `-H ${quote('Content-Type: application/json')}`,
    ...secrets.map(({ name, scheme, variable }) => `-H ${quote(`${name}: ${scheme}`)}"$${variable}"`),
    piped ? '--data-binary @-' : `-d ${data}`,
  ].join(' \\\n  ');
}
