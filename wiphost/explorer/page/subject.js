// One Object as the user has seen it, and the calls made on the strength of that.
//
// The validator that a call sends moves on only when the user loads the Object or
// their own call changes it. Anyone else's change must end in a mismatch.

import { Fault, call, callBody, fetchInterface, look, observe } from './wire.js';

const face = (o) => JSON.stringify([o.ref, o.validator, o.description, o.interfaces]);

const mismatch = () => new Fault('', { code: 'validator_mismatch' });

export class Subject {
  /** The Object, once it has been found. */
  object;
  /** For each of its Interfaces, {reference, iface} or {reference, fault}. */
  interfaces = [];
  /** The latest answer of look(), which may be newer than object. */
  sight;
  /** Why the latest look failed. */
  fault;
  /** Whether the Object is known to have changed, other than by the user's own call. */
  stale = false;
  /** Counts the states of the Object, to tell which results are from an earlier one. */
  edition = 0;

  #changed;
  #busy;
  #looks = 0; // under way or waiting
  #surprises = 0; // loads that found the Object changed
  #queue = Promise.resolve();

  /** changed is called after each look at the Object, and busy with whether any is to come. */
  constructor(path, changed, busy) {
    this.path = path;
    this.#changed = changed;
    this.#busy = busy;
  }

  load() {
    return this.#whileBusy(() => this.#inTurn(async () => {
      const { edition } = this;
      await this.#look(() => true);
      if (edition !== this.edition) this.#surprises++;
    }));
  }

  /** Returns a call's body. Without preconditions, it can be sent whatever has become of the Object. */
  body(iface, operation, args, preconditions = true) {
    return callBody(preconditions
      ? { path: this.path, validator: this.object.validator, iface, operation, args }
      : { path: this.path, iface: { ...iface, scope_ref: undefined }, operation, args });
  }

  /** Sends a call once, and gives answered its {result} or {fault} before looking at what it did. */
  call(iface, operation, args, signal, answered) {
    const surprises = this.#surprises;
    return this.#inTurn(async () => {
      const before = this.object;
      let answer;
      try {
        // A load that was still under way when the user called shows them nothing in time.
        if (surprises !== this.#surprises) throw mismatch();
        if (before.validator === undefined) await this.#confirm();
        answer = await call(this.body(iface, operation, args), signal);
      } catch (fault) {
        answered({ fault });
        return;
      }
      if (answer.validator !== undefined) this.#adopt({ ...before, validator: answer.validator });
      answered(answer);
      // No validator means that the call may have changed how the Object looks, or replaced it.
      const isOwnDoing = (now) => (answer.validator === undefined ? now.ref === before.ref : face(now) === face(this.object));
      await this.#whileBusy(() => this.#look(isOwnDoing));
    });
  }

  async #whileBusy(task) {
    this.#busy(++this.#looks > 0);
    try {
      await task();
    } finally {
      this.#busy(--this.#looks > 0);
    }
  }

  // Each call needs the validator that the one before it leaves.
  #inTurn(task) {
    const done = this.#queue.then(task);
    this.#queue = done.catch(() => {});
    return done;
  }

  // Without a validator, looking just before the call is the most that the protocol allows.
  async #confirm() {
    const now = await observe(this.path, 0).catch((fault) => {
      fault.unsent = fault.code !== 'not_found';
      throw fault;
    });
    if (face(now.object) !== face(this.object)) throw mismatch();
  }

  async #look(accept) {
    try {
      const sight = await look(this.path);
      const accepted = accept(sight.object);
      if (accepted) {
        this.interfaces = await Promise.all(sight.object.interfaces.map((reference) =>
          fetchInterface(reference).then((iface) => ({ reference, iface }), (fault) => ({ reference, fault }))));
        this.#adopt(sight.object);
      }
      Object.assign(this, { sight, stale: !accepted, fault: undefined });
    } catch (fault) {
      this.fault = fault;
    }
    this.#changed();
  }

  #adopt(object) {
    if (this.object && face(object) !== face(this.object)) this.edition++;
    this.object = object;
  }
}
