import { Endpoint } from './endpoint.js';
import { Failure } from './errors.js';
import { InterfaceCache } from './interfaces.js';
import { WipObject, unlessAborted } from './object.js';

/** @import { EndpointOptions } from './endpoint.js' */
/** @typedef {{signal?: AbortSignal, attempts?: number}} RetryOptions */

const ATTEMPTS = 50;
const FIRST_PAUSE_MS = 1;
const LONGEST_PAUSE_MS = 200;

/**
 * Returns a Client of the Host at url. It sends nothing yet.
 * @param {string | URL} url
 * @param {EndpointOptions} [options]
 */
export const connect = (url, options) => new Client(new Endpoint(url, options));

/** One caller's view of a Host. Callers who may see different things need one each, since it keeps the Interfaces that it fetches. */
export class Client {
  #cache;

  /** @param {Endpoint} endpoint */
  constructor(endpoint) {
    /** @readonly */
    this.endpoint = endpoint;
    this.#cache = new InterfaceCache(endpoint);
  }

  /**
   * Returns the Object at path as it is now, with its children down to depth.
   * @param {string} path
   * @param {{depth?: number, signal?: AbortSignal}} [options]
   */
  async observe(path, { depth = 0, ...options } = {}) {
    return new WipObject(this.#cache, path, await this.endpoint.observe(path, depth, options));
  }

  /**
   * Observes path and runs task on the Object. If someone else's change gets in between, it waits a little and starts
   * again, so task should read what it needs and then write. Once a write has run, or if it was a call for a further page,
   * the mismatch is thrown instead. It watches only this Object: what task does to others is repeated.
   * @template T
   * @param {string} path
   * @param {(object: WipObject) => Promise<T>} task
   * @param {RetryOptions} [options]
   * @returns {Promise<T>}
   */
  async retry(path, task, { attempts = ATTEMPTS, ...options } = {}) {
    for (let attempt = 1; ; attempt++) {
      const object = await this.observe(path, options);
      try {
        return await task(object);
      } catch (error) {
        const moved = error instanceof Failure && error.code === 'validator_mismatch';
        if (!moved || !object.repeatable || attempt >= attempts) throw error;
      }
      // A random share of the pause keeps callers that have collided from colliding again.
      const pause = Math.random() * Math.min(FIRST_PAUSE_MS * 2 ** attempt, LONGEST_PAUSE_MS);
      await unlessAborted(new Promise((resolve) => setTimeout(resolve, pause)), options.signal);
    }
  }
}
