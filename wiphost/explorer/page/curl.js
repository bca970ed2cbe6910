// A call as a line for a POSIX shell. Secrets appear only as the names of variables.

import { credential } from './token.js';
import { destination } from './wire.js';

// Linux refuses one argument of 128 KiB, and a character takes up to three bytes.
const LONGEST_ARGUMENT = 40_000;

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// Valid JSON has these only inside strings, where an escape means the same and cannot steer a terminal.
const visible = (json) => json.replace(/[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g,
  (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Returns the line, and the shell variables that it needs. */
export function curl(body) {
  const secrets = destination.headers
    .filter((name) => name.toLowerCase() !== credential?.name.toLowerCase())
    .map((name) => ({ name, scheme: '', variable: `HEADER_${name.toUpperCase().replace(/\W/g, '_')}` }));
  if (credential) secrets.push({ name: credential.name, scheme: credential.scheme, variable: 'WIP_TOKEN' });
  const url = `${destination.endpoint}/v1/call_operation`;
  const data = quote(visible(body));
  const piped = data.length > LONGEST_ARGUMENT;
  const line = [
    `${piped ? `printf %s ${data} | ` : ''}curl ${/[[\]{}]/.test(url) ? '--globoff ' : ''}${quote(url)}`,
    `-H ${quote('Content-Type: application/json')}`,
    ...secrets.map((s) => `-H ${quote(`${s.name}: ${s.scheme}`)}"$${s.variable}"`),
    piped ? '--data-binary @-' : `-d ${data}`,
  ].join(' \\\n  ');
  return { line, variables: secrets.map((s) => s.variable) };
}
