// All that one Object's page reads, and so all that is canceled when the user leaves it.

import { LazyTasks } from '../lazy.js';
import { Operation } from './operation.js';

// An Object that changes all the time could otherwise never be read.
const CONDITIONAL_ATTEMPTS = 3;

export class Reader {
  /** What is read only once it scrolls into view. */
  lazy = new LazyTasks();

  #canceler = new AbortController();
  #remembered = new Map();

  constructor(connection, path) {
    this.connection = connection;
    /** The path of the page's own Object. */
    this.path = path;
  }

  get signal() {
    return this.#canceler.signal;
  }

  /** Ends the requests under way, and lets no other start until renew. */
  cancel() {
    this.#canceler.abort();
    this.lazy.pause();
  }

  /** Forgets all that was read. The lazy tasks wait for a restart, since they need the new listing. */
  renew() {
    if (this.signal.aborted) this.#canceler = new AbortController();
    this.#remembered = new Map();
    this.lazy.pause();
  }

  /** Returns the Object at path. */
  object(path) {
    return this.#once(['object', path], () => this.connection.object(path, this.signal));
  }

  /** Returns {reference, iface, operations} or {reference, fault, operations} for each of an Object's Interfaces. */
  interfaces(object) {
    return Promise.all(object.interfaces.map((reference) => this.#once(['interface', reference.scope, reference.name], async () => {
      const iface = await this.connection.fetchInterface(reference, this.signal);
      return { reference, iface, operations: iface.descriptor.operations.map((declared) => new Operation(iface, declared)) };
    }).catch((fault) => {
      if (fault.aborted) throw fault;
      return { reference, fault, operations: [] };
    })));
  }

  /** Returns {object}, and if it has a "get" also {get, outcome}. listed is the Object as a listing had it, which saves a request. */
  row(path, listed) {
    return this.#once(['row', path], () => untilSteady(async ({ isFirst, conditional }) => {
      const object = isFirst ? listed ?? await this.object(path) : await this.connection.object(path, this.signal);
      const interfaces = await this.interfaces(object);
      const get = interfaces.flatMap(({ operations }) => operations).find((operation) => operation.showsObject);
      const failed = interfaces.find(({ fault }) => fault);
      if (!get && failed) throw failed.fault;
      if (!get) return { object };
      const validator = conditional ? object.validator : undefined;
      const { outcome } = await this.connection.call({ path, validator, operation: get, args: '{}' }, this.signal);
      return { object, get, outcome };
    }));
  }

  #once(parts, load) {
    const key = JSON.stringify(parts);
    const remembered = this.#remembered;
    if (!remembered.has(key)) {
      const loading = load();
      remembered.set(key, loading);
      loading.catch(() => remembered.delete(key));
    }
    return remembered.get(key);
  }
}

/**
 * Runs attempt, which observes an Object and then reads it, again while the Object changes in between.
 * The last attempt is told to send no validator. Its data may then be newer than the validator that it
 * observed, which is safe: a write with that validator is refused.
 */
export async function untilSteady(attempt) {
  for (let attempts = 0; ; attempts++) {
    const conditional = attempts < CONDITIONAL_ATTEMPTS;
    try {
      return await attempt({ isFirst: attempts === 0, conditional });
    } catch (fault) {
      if (fault.code !== 'validator_mismatch' || !conditional) throw fault;
    }
  }
}
