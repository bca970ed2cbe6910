// One caller's way to the Host: the runtime's Endpoint, with the caller's token.

import { Endpoint, callAcrossDeploys } from '../runtime/wip.js';

const ENDPOINT = location.origin + location.pathname.replace(/\/explorer\/?$/, '');

export class Connection {
  /** Where the Host is. Behind "wip explore", that is not where the page came from. */
  endpoint = ENDPOINT;
  /** Behind "wip explore", {headers}: the names of those that it adds. */
  relay;

  #routes;
  #ended;

  /** credential is {name, scheme, secret} or undefined. ended cancels every request. */
  constructor(credential, ended) {
    this.credential = credential;
    this.#ended = ended;
    this.#routes = new Endpoint(ENDPOINT, {
      headers: credential ? { [credential.name]: credential.scheme + credential.secret } : {},
      fetch: async (url, request) => this.#noteRelay(await fetch(url, request)),
    });
  }

  /** Returns the Object at path, without its children. */
  async object(path, signal) {
    const { object } = await this.#routes.observe(path, 0, this.#options(signal));
    return object;
  }

  /** Returns {object, children}, or {object, unlisted} with the fault that kept only the children back. */
  async listing(path, signal) {
    try {
      const { object, children } = await this.#routes.observe(path, 1, this.#options(signal));
      return { object, children: children.map((child) => child.object) };
    } catch (fault) {
      const mayBeTheChildren = fault.code === 'resource_limit_exceeded' || fault.code === 'internal';
      if (!mayBeTheChildren) throw fault;
      return { object: await this.object(path, signal), unlisted: fault };
    }
  }

  /** Returns the first of paths that has an Object, or undefined. */
  async firstExisting(paths, signal) {
    for (const path of paths) {
      try {
        await this.object(path, signal);
        return path;
      } catch (fault) {
        if (fault.code !== 'not_found') throw fault;
      }
    }
    return undefined;
  }

  fetchInterface(reference, signal) {
    return this.#routes.fetchInterface(reference, this.#options(signal));
  }

  /** Runs a call at most once, and returns {outcome, validator}. args is a JSON object, as text. */
  async call({ path, validator, operation, args }, signal) {
    const call = { path, validator, iface: operation.iface, operation: operation.name, args };
    const answer = await callAcrossDeploys(this.#routes, call, this.#options(signal));
    return { outcome: operation.in(answer.iface).outcome(answer.result), validator: answer.validator };
  }

  #options(signal) {
    return { signal: signal ? AbortSignal.any([signal, this.#ended]) : this.#ended };
  }

  #noteRelay(response) {
    if (response.headers.has('Wip-Relay-Endpoint')) {
      this.endpoint = response.headers.get('Wip-Relay-Endpoint');
      this.relay = { headers: response.headers.get('Wip-Relay-Headers')?.match(/[^, ]+/g) ?? [] };
    }
    return response;
  }
}
