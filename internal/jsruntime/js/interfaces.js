import { referenceKey } from './answers.js';

/** @import { Endpoint, Interface, Reference, RequestOptions } from './endpoint.js' */

// Each scope has Interfaces of its own, so a program that walks a large tree meets ever more.
const CAPACITY = 256;

/** The Interfaces that one Client has fetched. It drops the one that was used least recently. */
export class InterfaceCache {
  /** @type {Map<string, Interface>} */
  #entries = new Map();

  /** @param {Endpoint} endpoint */
  constructor(endpoint) {
    this.endpoint = endpoint;
  }

  /**
   * @param {Reference} reference
   * @param {string | undefined} scopeRef the ref of the scope's Object, if the caller knows it
   * @param {RequestOptions} options
   */
  async get(reference, scopeRef, options) {
    const cached = this.#entries.get(referenceKey(reference));
    const isOfFormerObject = scopeRef !== undefined && cached?.scope_ref !== undefined && cached.scope_ref !== scopeRef;
    const iface = cached && !isOfFormerObject ? cached : await this.endpoint.fetchInterface(reference, options);
    this.put(iface);
    return iface;
  }

  /** @param {Interface} iface */
  put(iface) {
    this.drop(iface.interface);
    this.#entries.set(referenceKey(iface.interface), iface);
    const [oldest] = this.#entries.keys();
    if (oldest !== undefined && this.#entries.size > CAPACITY) this.#entries.delete(oldest);
  }

  /** @param {Reference} reference */
  drop(reference) {
    this.#entries.delete(referenceKey(reference));
  }
}
