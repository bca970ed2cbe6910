// The three routes over HTTP, and the verdict on each answer.

import { FORMAT, checkCallAnswer, checkFailure, checkInterfaceAnswer, checkObservation } from './answers.js';
import { Failure, InvalidResponse, TransportError, UnsupportedFormat, WipError } from './errors.js';
import { parseJson, stringifyJson } from './json.js';
import { Schema } from './schema.js';

/** @import { Json } from './json.js' */
/** @import { Descriptor } from './schema.js' */

/** @typedef {{scope: string, name: string}} Reference */
/** @typedef {{name: string, description?: string, interfaces: Reference[], ref?: string, validator?: string}} Seen an Object as the Host publishes it */
/** @typedef {{object: Seen, children?: Observation[]}} Observation */
/** @typedef {{interface: Reference, scope_ref?: string, validator?: string, descriptor: Descriptor, schema: Schema}} Interface */
/** @typedef {{signal?: AbortSignal}} RequestOptions */

/**
 * @typedef {object} Call
 * @property {string} path
 * @property {string} [validator] the Object's
 * @property {Interface} iface
 * @property {string} operation
 * @property {object | string} args in the wire's form, or as JSON text
 */

/**
 * @typedef {object} EndpointOptions
 * @property {Record<string, string> | (() => Record<string, string> | Promise<Record<string, string>>)} [headers]
 *   added to every request. A function is asked each time.
 * @property {(url: string, init: RequestInit) => Promise<Response>} [fetch] used in place of the global one. It must not retry.
 * @property {number} [maxResponseBytes] limits a response, after any decompression. The default is 64 MiB.
 */

const MAX_RESPONSE_BYTES = 64 << 20;

const ANY_ROUTE = ['invalid_request', 'resource_limit_exceeded', 'internal'];

/** @type {Record<string, string[]>} */
const CODES = {
  observe: [...ANY_ROUTE, 'not_found'],
  fetch_interface: [...ANY_ROUTE, 'interface_not_found'],
  call_operation: [
    ...ANY_ROUTE, 'not_found', 'validator_mismatch', 'interface_mismatch', 'interface_validator_required',
    'interface_validator_mismatch', 'operation_not_found', 'validator_required', 'invalid_arguments',
    'permission_denied', 'operation_outcome_unknown',
  ],
};

/**
 * Returns the body that Endpoint.call sends.
 * @param {Call} call
 */
export function callBody({ path, validator, iface, operation, args }) {
  const head = JSON.stringify({
    target: { path, validator },
    interface: { reference: iface.interface, scope_ref: iface.scope_ref, validator: iface.validator },
    operation,
  });
  return `${head.slice(0, -1)},"arguments":${typeof args === 'string' ? args : stringifyJson(args)}}`;
}

/** A Host's three routes. It remembers nothing, and throws a WipError for every answer but a valid success. */
export class Endpoint {
  #options;

  /**
   * @param {string | URL} url the prefix of the routes, such as "https://example.com/wip". In a browser it may be relative.
   * @param {EndpointOptions} [options]
   */
  constructor(url, options = {}) {
    const { protocol, origin, pathname, href } = new URL(url, globalThis.location?.href);
    if (protocol !== 'http:' && protocol !== 'https:') throw new TypeError('the endpoint must start with http:// or https://');
    if (href !== origin + pathname) throw new TypeError('the endpoint can have no password, query or fragment; send a credential with the option headers');
    this.url = href.replace(/\/+$/, '');
    this.#options = options;
  }

  /**
   * @param {string} path
   * @param {number} [depth]
   * @param {RequestOptions} [options]
   * @returns {Promise<Observation>}
   */
  observe(path, depth = 0, { signal } = {}) {
    return this.#ask('observe', { path, depth }, (answer) => checkObservation(answer, path, depth), signal);
  }

  /**
   * @param {Reference} reference
   * @param {RequestOptions} [options]
   * @returns {Promise<Interface>}
   */
  async fetchInterface({ scope, name }, { signal } = {}) {
    const reference = { scope, name };
    const fetched = await this.#ask('fetch_interface', { interface: reference }, (answer) => checkInterfaceAnswer(answer, reference), signal);
    const { format } = fetched.descriptor;
    if (format !== FORMAT) throw new UnsupportedFormat(`the Descriptor has the format ${JSON.stringify(format)}, and this client reads ${FORMAT}`);
    return { ...fetched, schema: new Schema(fetched.descriptor) };
  }

  /**
   * Sends a call, once, and checks its result against the operation's type. The Host checks the arguments.
   * @param {Call} call
   * @param {RequestOptions} [options]
   * @returns {Promise<{result: Json, validator?: string}>}
   */
  async call(call, { signal } = {}) {
    const { schema } = call.iface;
    const declared = schema.operation(call.operation);
    const request = await this.#prepare(callBody(call), signal);
    try {
      return await this.#send('call_operation', request, (answer) => {
        checkCallAnswer(answer, '');
        if (declared) schema.check(declared.returns.type, answer.result);
      });
    } catch (error) {
      if (error instanceof WipError && !(error instanceof Failure)) error.outcomeUnknown = true;
      throw error;
    }
  }

  /**
   * Sends a request that changes nothing. A server may close an idle connection just as it is
   * used, so one that got no answer is sent a second time.
   * @param {string} route
   * @param {object} body
   * @param {(answer: unknown) => void} check
   * @param {AbortSignal | undefined} signal
   */
  async #ask(route, body, check, signal) {
    const request = await this.#prepare(JSON.stringify(body), signal);
    try {
      return await this.#send(route, request, check);
    } catch (error) {
      const dropped = error instanceof TransportError && error.cause !== undefined && !error.aborted;
      if (!dropped) throw error;
      return this.#send(route, request, check);
    }
  }

  /**
   * Does all that can fail with nothing sent.
   * @param {string} body
   * @param {AbortSignal | undefined} signal
   * @returns {Promise<RequestInit>}
   */
  async #prepare(body, signal) {
    const given = this.#options.headers;
    const headers = new Headers(typeof given === 'function' ? await given() : given);
    headers.set('Content-Type', 'application/json');
    headers.set('Accept', 'application/json');
    if (signal?.aborted) throw abortError(signal);
    // A redirect that was followed would send the call again, and its credential elsewhere.
    return { method: 'POST', headers, body, signal: signal ?? null, redirect: 'manual' };
  }

  /**
   * @param {string} route
   * @param {RequestInit} request
   * @param {(answer: any) => void} check
   */
  async #send(route, request, check) {
    const send = this.#options.fetch ?? fetch;
    let response, body;
    try {
      response = await send(`${this.url}/v1/${route}`, request);
      body = await readBody(response, this.#options.maxResponseBytes ?? MAX_RESPONSE_BYTES);
    } catch (cause) {
      if (cause instanceof TransportError) throw cause;
      if (request.signal?.aborted) throw abortError(request.signal);
      throw new TransportError('the connection failed before an answer came', { cause });
    }
    return classify(route, response, body, check);
  }
}

/**
 * @param {Response} response
 * @param {number} limit
 */
async function readBody({ body, status }, limit) {
  const reader = body?.getReader();
  const chunks = [];
  for (let size = 0; ;) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return new Blob(chunks).arrayBuffer();
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  await reader?.cancel();
  throw new TransportError(`the response has more than ${limit} bytes; ask for less, or raise maxResponseBytes`, { status });
}

/** @param {AbortSignal} signal */
export const abortError = (signal) => new TransportError('stopped waiting for the answer', { aborted: true, cause: signal.reason });

/**
 * Returns the body of a valid success, and throws what any other answer amounts to.
 * @param {string} route
 * @param {Response} response
 * @param {ArrayBuffer} body
 * @param {(answer: unknown) => void} checkSuccess
 * @returns {any}
 */
function classify(route, response, body, checkSuccess) {
  const { status, ok } = response;
  if (response.type === 'opaqueredirect') throw new TransportError('the service answered with a redirect, perhaps to sign in; it was not followed');
  /** @type {any} */
  let answer;
  const flaw = flawOf(() => {
    const isJson = /^application\/json\s*(;\s*charset="?utf-8"?\s*)?$/i.test(response.headers.get('Content-Type') ?? '');
    if (!isJson) throw new Error('its Content-Type is not JSON');
    answer = parseJson(new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(body));
    checkSuccess(answer);
  });
  if (flaw === undefined) {
    if (status === 200) return answer;
    throw new InvalidResponse(`a success came with HTTP ${status}`, status);
  }
  if (ok) throw new InvalidResponse(`HTTP ${status}, but not a valid answer to ${route}: ${flaw}`, status);
  if (flawOf(() => checkFailure(answer, '')) === undefined) {
    const { code, message } = answer.error;
    if (CODES[route]?.includes(code)) throw new Failure(code, message);
    if (Object.values(CODES).flat().includes(code)) throw new InvalidResponse(`${route} cannot fail with ${code}`, status);
  }
  const excerpt = new TextDecoder().decode(body.slice(0, 300)).replace(/[\s\p{C}]+/gu, ' ').trim();
  throw new TransportError(`HTTP ${status}: ${excerpt || 'no body'}`, { status });
}

/**
 * Returns the message of what check throws, if anything.
 * @param {() => void} check
 */
function flawOf(check) {
  try {
    check();
    return undefined;
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
}
