import { childPath, referenceKey } from './answers.js';
import { abortError } from './endpoint.js';
import { DomainFailure, Failure, InvalidResponse, WipError } from './errors.js';
import { stringifyJson } from './json.js';
import { callAcrossDeploys, compatible } from './resend.js';
import { isReadOnly } from './schema.js';
import { ValueError, oneOf } from './value.js';

export { childPath };

/** @import { Interface, Observation, Reference, RequestOptions, Seen } from './endpoint.js' */
/** @import { InterfaceCache } from './interfaces.js' */
/** @import { Operation } from './schema.js' */

/**
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal]
 * @property {string | Reference} [via] the Interface, or its name, where several declare the operation
 * @property {import('./typed.js').Expectation} [expect] the Interface, and the signature that the operation must still have
 * @property {{case: string, new (name: any, value: any): DomainFailure}[]} [failures] the classes that domain failures are thrown as
 */

/**
 * Reports whether two observations show an Object alike.
 * @param {Seen} a
 * @param {Seen} b
 */
export function sameObject(a, b) {
  /** @param {Seen} o */
  const published = (o) => JSON.stringify([o.name, o.ref, o.validator, o.description, o.interfaces.map(referenceKey).sort()]);
  return published(a) === published(b);
}

/**
 * An Object as its holder saw it. It follows the changes that its own calls make, and no others: after someone
 * else's, a call fails with validator_mismatch and nothing runs. To accept their change, observe again.
 */
export class WipObject {
  #cache;
  #seen;
  /** @type {Map<string, Interface>} */
  #interfaces = new Map();
  #doubted = false; // it must be observed, and found unchanged, before the next call
  #lost = false; // it was found gone or changed, and has no ref: what looks like it later may be another
  #validatorFromCall = false;
  #repeatable = true;
  /** @type {Promise<unknown>} */
  #lastTurn = Promise.resolve();

  /**
   * Use Client.observe.
   * @param {InterfaceCache} cache
   * @param {string} path
   * @param {Observation} observation
   */
  constructor(cache, path, { object, children }) {
    this.#cache = cache;
    this.#seen = object;
    /** @readonly */
    this.path = path;
    /**
     * Undefined if they lay past the depth.
     * @readonly
     * @type {WipObject[] | undefined}
     */
    this.children = children?.map((child) => new WipObject(cache, childPath(path, child.object.name), child));
  }

  /** What the Host published of the Object, as its own calls have left it. */
  get seen() {
    return structuredClone(this.#seen);
  }

  /**
   * Whether all that was done with it can start again on a new observation: no write has run, which would then
   * run twice, and no call for a further page has failed, which would splice two versions.
   */
  get repeatable() {
    return this.#repeatable;
  }

  /**
   * Returns the Object's Interfaces, or those that the options mean.
   * @param {CallOptions} [options]
   * @returns {Promise<Interface[]>}
   */
  interfaces(options = {}) {
    return Promise.all(this.#references(options).map(async (reference) => {
      const scopeRef = reference.scope === this.path ? this.#seen.ref : undefined;
      const iface = this.#interfaces.get(referenceKey(reference)) ?? await this.#cache.get(reference, scopeRef, options);
      this.#interfaces.set(referenceKey(reference), iface);
      return iface;
    }));
  }

  /**
   * Runs an operation, at most once, and returns its result. Of a union with a case "ok" it returns that case's
   * payload, and throws any other case as a DomainFailure. Arguments that break the Descriptor are not sent.
   * @param {string} operation
   * @param {object} [args]
   * @param {CallOptions} [options]
   * @returns {Promise<any>}
   */
  async call(operation, args = {}, options = {}) {
    return (await this.#inTurn(options.signal, () => this.#call(operation, args, options))).value;
  }

  /**
   * Yields each result of a paged operation, passing its next_X as the next call's X. If the Object changes
   * between two pages, it fails with validator_mismatch.
   * @param {string} operation
   * @param {object} [args]
   * @param {CallOptions} [options]
   * @returns {AsyncGenerator<any, void, undefined>}
   */
  async *pages(operation, args = {}, options = {}) {
    for (;;) {
      const { value, schema, declared } = await this.#inTurn(options.signal, () => this.#call(operation, args, options));
      const next = schema.nextArguments(declared, args, value);
      yield value;
      if (!next) return;
      if (stringifyJson(next) === stringifyJson(args)) throw new InvalidResponse(`a page of ${operation} leads to itself`);
      args = next;
    }
  }

  /**
   * Calls take turns, because each needs the validator that the one before it leaves.
   * @template T
   * @param {AbortSignal | undefined} signal drops the task, unsent, while it waits
   * @param {() => Promise<T>} task
   * @returns {Promise<T>}
   */
  #inTurn(signal, task) {
    const before = this.#lastTurn;
    const done = unlessAborted(before, signal).then(task);
    this.#lastTurn = done.then(() => {}, () => before);
    return done;
  }

  /**
   * @param {string} operation
   * @param {object} args
   * @param {CallOptions} options
   */
  async #call(operation, args, options) {
    const { iface, declared, encoded } = await this.#resolve(operation, args, options);
    let answer;
    try {
      await this.#confirm(options);
      answer = await this.#send(iface, operation, encoded, options);
    } catch (error) {
      const cursor = iface.schema.cursor(declared);
      if (cursor !== undefined && Object.hasOwn(encoded, cursor)) this.#repeatable = false;
      throw error;
    }
    if (!isReadOnly(declared)) this.#follow(answer.validator);

    const { schema } = answer.iface;
    const ran = schema.operation(operation) ?? declared;
    const value = /** @type {any} */ (schema.decode(ran.returns.type, answer.result));
    if (!schema.outcomes(ran.returns.type)) return { value, schema, declared: ran };
    if (value.$case === 'ok') return { value: value.value ?? null, schema, declared: ran };
    const Thrown = options.failures?.find((failure) => failure.case === value.$case) ?? DomainFailure;
    throw new Thrown(value.$case, value.value);
  }

  /**
   * @param {Interface} iface
   * @param {string} operation
   * @param {object} args
   * @param {RequestOptions} options
   */
  async #send(iface, operation, args, options) {
    try {
      const call = { path: this.path, validator: this.#seen.validator, iface, operation, args };
      const answer = await callAcrossDeploys(this.#cache.endpoint, call, options);
      if (answer.iface !== iface) {
        this.#interfaces.set(referenceKey(iface.interface), answer.iface);
        this.#cache.put(answer.iface);
      }
      return answer;
    } catch (error) {
      if (error instanceof WipError) this.#noteFailure(error, iface);
      throw error;
    }
  }

  /**
   * Finds the operation and encodes its arguments. It refuses only on the word of Descriptors that it has
   * just fetched, or an old one would refuse for ever what the Host has come to accept.
   * @param {string} operation
   * @param {object} args
   * @param {CallOptions} options
   */
  async #resolve(operation, args, options) {
    const held = await this.interfaces(options);
    try {
      return match(held, operation, args, options);
    } catch (error) {
      if (held.every((iface) => iface.validator === undefined)) throw error; // those never change
      for (const iface of held) this.#forget(iface);
      const fresh = await this.interfaces(options);
      if (fresh.some((iface, i) => iface.scope_ref !== held[i]?.scope_ref)) this.#lose();
      return match(fresh, operation, args, options);
    }
  }

  /** @param {CallOptions} options */
  #references({ via, expect }) {
    const all = this.#seen.interfaces;
    if (expect) {
      // Objects of one kind often have their Interface in a scope of their own, such as /users/ann and /users/bob.
      const isListed = all.some((r) => referenceKey(r) === referenceKey(expect.reference));
      via ??= isListed ? expect.reference : expect.reference.name;
    }
    if (via === undefined) return all;
    const chosen = all.filter((r) => (typeof via === 'string' ? r.name === via : referenceKey(r) === referenceKey(via)));
    if (chosen.length > 0) return chosen;
    throw new Failure('interface_mismatch', `${JSON.stringify(this.path)} has no Interface ${JSON.stringify(via)}; want ${oneOf(all)}`);
  }

  /**
   * Throws if the Object has changed. With a validator the Host decides that, atomically. Without one,
   * looking again just before the call is the most that the protocol allows.
   * @param {RequestOptions} options
   */
  async #confirm(options) {
    if (this.#seen.validator !== undefined && !this.#doubted) return;
    const { object } = await this.#cache.endpoint.observe(this.path, 0, options).catch((error) => {
      if (error instanceof Failure && error.code === 'not_found') this.#lose();
      throw error;
    });
    // A call's answer may spell a validator as no observation does, so only the Host can tell whether that one still holds.
    const hostDecides = this.#validatorFromCall && object.validator !== undefined && object.ref === this.#seen.ref;
    if (this.#lost || !(hostDecides || sameObject(object, this.#seen))) {
      this.#lose();
      throw new Failure('validator_mismatch', `${JSON.stringify(this.path)} has changed since it was observed; observe it again`);
    }
    this.#doubted = false;
  }

  /**
   * Takes in the answer to a write. Without a validator there is no telling the write's own change from
   * someone else's, so the next call goes ahead only if the Object looks as it did.
   * @param {string | undefined} validator
   */
  #follow(validator) {
    this.#repeatable = false;
    if (validator === undefined) {
      this.#doubted = true;
      return;
    }
    this.#seen = { ...this.#seen, validator };
    this.#validatorFromCall = true;
  }

  /**
   * @param {WipError} error
   * @param {Interface} iface
   */
  #noteFailure(error, iface) {
    const code = error instanceof Failure ? error.code : '';
    if (error.outcomeUnknown) this.#repeatable = false;
    if (error.outcomeUnknown || code === 'not_found' || code === 'validator_required') this.#doubted = true;
    if (code === 'validator_mismatch' || code === 'interface_mismatch') this.#lose();
    if (code.startsWith('interface_') || error instanceof InvalidResponse) this.#forget(iface);
  }

  #lose() {
    this.#doubted = true;
    this.#lost = this.#seen.ref === undefined;
  }

  /** @param {Interface} iface */
  #forget(iface) {
    this.#interfaces.delete(referenceKey(iface.interface));
    this.#cache.drop(iface.interface);
  }
}

/**
 * @param {Interface[]} candidates
 * @param {string} operation
 * @param {object} args
 * @param {CallOptions} options
 * @returns {{iface: Interface, declared: Operation, encoded: object}}
 */
function match(candidates, operation, args, { expect }) {
  const [iface, ...others] = candidates.filter((candidate) => candidate.schema.operation(operation));
  const declared = iface?.schema.operation(operation);
  if (!iface || !declared) {
    const operations = candidates.flatMap((candidate) => candidate.descriptor.operations);
    throw new Failure('operation_not_found', `no operation ${JSON.stringify(operation)}; want ${oneOf(operations)}`);
  }
  if (others.length > 0) {
    const references = JSON.stringify([iface, ...others].map((candidate) => candidate.interface));
    throw new WipError(`several Interfaces declare ${JSON.stringify(operation)}; choose one with the option via: ${references}`);
  }
  if (expect && !compatible(expect.schema, iface.schema, operation)) {
    const reason = `${JSON.stringify(operation)} has another signature than this client was generated from; run wip client again`;
    throw new Failure('interface_validator_mismatch', reason);
  }
  try {
    return { iface, declared, encoded: Object(iface.schema.encode({ kind: 'record', fields: declared.parameters }, args)) };
  } catch (error) {
    throw error instanceof ValueError ? new Failure('invalid_arguments', error.message) : error;
  }
}

/**
 * Waits for a promise that never rejects, or throws when the signal aborts.
 * @param {Promise<unknown>} promise
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<unknown>}
 */
export function unlessAborted(promise, signal) {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    if (signal.aborted) throw abortError(signal);
    const abort = () => reject(abortError(signal));
    signal.addEventListener('abort', abort, { once: true });
    promise.then(resolve).finally(() => signal.removeEventListener('abort', abort));
  });
}
