// The three interactions over HTTP, and the verdict on each answer.

import { credential } from './token.js';

const base = location.origin + location.pathname.replace(/\/explorer\/?$/, '');

/** Where the Host is, and the names of the headers that a relay adds on the way there. */
export const destination = { endpoint: base, relayed: false, headers: [] };

const EVERYWHERE = ['invalid_request', 'resource_limit_exceeded', 'internal'];
const CODES = {
  observe: [...EVERYWHERE, 'not_found'],
  fetch_interface: [...EVERYWHERE, 'interface_not_found'],
  call_operation: [
    ...EVERYWHERE, 'not_found', 'validator_mismatch', 'interface_mismatch', 'interface_validator_required',
    'interface_validator_mismatch', 'operation_not_found', 'validator_required', 'invalid_arguments',
    'permission_denied', 'operation_outcome_unknown',
  ],
};

/** A protocol failure, which has a code, or the lack of a usable answer, which may have an HTTP status. */
export class Fault extends Error {
  constructor(message, { code, status } = {}) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

/** Returns {object, children}, or {object, unlisted} with the Fault that kept only the children back. */
export async function look(path) {
  try {
    return await observe(path, 1);
  } catch (fault) {
    if (fault.code !== 'resource_limit_exceeded' && fault.code !== 'internal') throw fault;
    return { ...(await observe(path, 0)), unlisted: fault };
  }
}

export async function observe(path, depth) {
  const isObject = (o) => typeof o?.name === 'string' && Array.isArray(o.interfaces);
  const { object, children } = await post('observe', JSON.stringify({ path, depth }),
    (a) => isObject(a.object) && (depth === 0 || a.children.every((c) => isObject(c.object))));
  return { object, children: children?.map((c) => c.object) };
}

export async function fetchInterface(reference) {
  const iface = await post('fetch_interface', JSON.stringify({ interface: reference }), (a) => a.interface && a.descriptor.format);
  const { format } = iface.descriptor;
  if (format !== 'wip-interface/1') throw new Fault(`Its Descriptor has the format ${format}, which this explorer cannot read.`);
  return iface;
}

/** Returns the body of a call. The arguments are JSON text, so that their digits stay as typed. */
export function callBody({ path, validator, iface, operation, args }) {
  const head = JSON.stringify({
    target: { path, validator },
    interface: { reference: iface.interface, scope_ref: iface.scope_ref, validator: iface.validator },
    operation,
  });
  return `${head.slice(0, -1)},"arguments":${args}}`;
}

/** Sends a call once. Each number in its result is a JSON.rawJSON, and so is never rounded. */
export function call(body, signal) {
  const reviver = (_, value, { source }) => (typeof value === 'number' ? JSON.rawJSON(source) : value);
  return post('call_operation', body, (a) => Object.hasOwn(a, 'result') && !a.error, { signal, reviver });
}

async function post(route, body, isSuccess, { signal, reviver } = {}) {
  const headers = { 'Content-Type': 'application/json', Accept: 'application/json' };
  if (credential) headers[credential.name] = credential.scheme + credential.secret;
  let response, text;
  try {
    response = await fetch(`${base}/v1/${route}`, { method: 'POST', headers, body, signal, redirect: 'manual' });
    text = await response.text();
  } catch {
    throw new Fault(signal?.aborted ? 'You stopped waiting for the answer.' : 'The connection failed before an answer came.');
  }
  if (response.type === 'opaqueredirect') throw new Fault('The service answered with a redirect, perhaps to sign in. It was not followed.');
  if (response.headers.has('Wip-Relay-Endpoint')) {
    destination.relayed = true;
    destination.endpoint = response.headers.get('Wip-Relay-Endpoint');
    destination.headers = response.headers.get('Wip-Relay-Headers')?.match(/[^, ]+/g) ?? [];
  }
  const { status } = response;
  let answer;
  try {
    answer = JSON.parse(text, reviver);
    if (status === 200 && isSuccess(answer)) return answer;
  } catch {
    // Not JSON, or not of the route's shape: reported below with its text.
  }
  const { code, message } = answer?.error ?? {};
  if (!response.ok && CODES[route].includes(code) && typeof message === 'string') throw new Fault(message, { code });
  throw new Fault(`HTTP ${status}${response.ok ? ', but not a WIP answer' : ''}: ${text.trim().slice(0, 300) || 'no body'}`, { status });
}
