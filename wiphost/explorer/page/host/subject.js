// One Object as the user has seen it, and the calls made on the strength of that.
//
// The validator that a write sends moves on only when the user reloads the Object, or when their
// own write changes it. Anyone else's change is shown beside what they saw, and stops their writes.

import { Failure, unlessAborted } from '../runtime/wip.js';
import { untilSteady } from './reader.js';
import { Snapshot } from './snapshot.js';

const mismatch = () => new Failure('validator_mismatch', 'the Object is not as the page shows it');

export class Subject {
  /** The Snapshot on show, once there is one. */
  seen;
  /** A later Snapshot with a change that the user has not accepted. */
  newer;
  /** Why the latest load failed. */
  fault;
  /** The validator that the next write sends. */
  validator;
  /** Counts the states that were on show, to tell which results are from an earlier one. */
  edition = 0;
  /** Whether a load is under way, or waits for its turn. */
  get loading() {
    return this.#loads > 0;
  }

  #reader;
  #changed;
  #loads = 0;
  #acceptedChanges = 0;
  #ownWriteUnseen = false; // validator comes from the answer to a write, and seen is from before it
  #lastTurn = Promise.resolve();
  #lastLoad;

  /** changed is called whenever any of the above has. */
  constructor(reader, changed) {
    this.#reader = reader;
    this.#changed = changed;
    this.path = reader.path;
  }

  /** The latest listing. Children are no part of the Object's state, so they need no accepting. */
  get latest() {
    return (this.newer ?? this.seen).listing;
  }

  /** Returns a promise of the end of the loads that are under way or waiting. */
  loaded() {
    return this.#lastLoad;
  }

  /** Loads the Object, and accepts it as it is now. */
  reload() {
    return this.#load(async () => {
      const now = await Snapshot.take(this.#reader);
      if (this.seen && (this.newer || !this.seen.sameAs(now))) this.#acceptedChanges++;
      this.#accept(now, now.object.validator);
    });
  }

  /** Loads the Object, and accepts no change but that of the user's own write. */
  check() {
    return this.#load(() => (this.#ownWriteUnseen ? this.#followOwnWrite() : this.#compare()));
  }

  /** Sends a write once, and returns its outcome. If signal aborts while it waits for its turn, it is not sent. */
  async write(operation, args, signal) {
    const acceptedChanges = this.#acceptedChanges;
    let afterwards = () => this.check();
    try {
      return await this.#inTurn(signal, async () => {
        if (this.validator === undefined) await this.#compareUnless(signal); // the most that the protocol then allows
        // A reload that was under way when the user called has shown them nothing in time.
        if (this.newer || acceptedChanges !== this.#acceptedChanges) throw mismatch();
        const answer = await this.#reader.connection.call({ path: this.path, validator: this.validator, operation, args }, signal)
          .catch((fault) => {
            if (fault.code === 'validator_mismatch') afterwards = () => this.#load(() => this.#showNewer());
            throw fault;
          });
        if (answer.validator === undefined) {
          afterwards = () => this.#load(() => this.#lookAfterWrite());
        } else {
          this.validator = answer.validator;
          this.#ownWriteUnseen = true;
        }
        return answer.outcome;
      });
    } finally {
      afterwards();
    }
  }

  /**
   * Runs a read, and returns {outcome, validator}. If the state has moved it runs all the same, on the same Object,
   * and renews nothing. But with continuing, the validator of the page before, it fails, or it would join two versions.
   */
  async read(operation, args, signal, continuing) {
    const send = async (validator) => {
      const answer = await this.#reader.connection.call({ path: this.path, validator, operation, args }, signal);
      return { outcome: answer.outcome, validator: validator ?? answer.validator };
    };
    if (continuing) return send(continuing.validator);
    let hasMoved = false;
    try {
      return await untilSteady(async ({ isFirst, conditional }) => {
        const isKnown = isFirst && !this.newer && this.validator !== undefined;
        if (isKnown) return send(this.validator);
        const now = await this.#reader.connection.object(this.path, signal);
        hasMoved = now.validator !== this.latest.object.validator || now.ref !== this.latest.object.ref;
        if (now.ref !== this.seen.object.ref) throw mismatch();
        return send(conditional ? now.validator : undefined);
      });
    } catch (fault) {
      hasMoved ||= /^(not_found|operation_not_found|interface_)/.test(fault.code);
      throw fault;
    } finally {
      if (hasMoved) this.check();
    }
  }

  async #compare() {
    const now = await Snapshot.take(this.#reader);
    if (!this.seen) this.#accept(now, now.object.validator);
    else if (!this.newer && this.seen.sameAs(now)) this.seen = now; // its children and volatile fields may be newer
    else this.newer = now;
  }

  async #compareUnless(signal) {
    const comparing = this.#compare();
    await unlessAborted(comparing.catch(() => {}), signal);
    await comparing;
  }

  async #showNewer() {
    this.#ownWriteUnseen = false;
    this.newer = await Snapshot.take(this.#reader);
  }

  // The observed validator proves nothing here: after a write that changes the description, the Host answers
  // with a second spelling that no observation shows. So the page keeps the answer's validator, and lets the
  // Host judge. If anyone else has written since, it refuses the "get" below, or else the next write.
  async #followOwnWrite() {
    const now = await Snapshot.takeAt(this.#reader, this.validator).catch((fault) => {
      if (fault.code !== 'validator_mismatch') throw fault;
    });
    if (now && now.object.ref === this.seen.object.ref) this.#accept(now, this.validator);
    else await this.#showNewer();
  }

  // An answer without a validator leaves no way to tell whose change the page finds. It shows that
  // as the write's result, which makes it a new sight. If the user has left, nothing is accepted.
  async #lookAfterWrite() {
    const now = await Snapshot.take(this.#reader);
    if (now.object.ref === this.seen.object.ref) this.#accept(now, now.object.validator);
    else this.newer = now;
  }

  #accept(snapshot, validator) {
    if (this.seen && !this.seen.sameAs(snapshot)) this.edition++;
    this.seen = snapshot;
    this.newer = undefined;
    this.validator = validator;
    this.#ownWriteUnseen = false;
  }

  #load(task) {
    this.#lastLoad = this.#runLoad(task);
    return this.#lastLoad;
  }

  async #runLoad(task) {
    const { signal } = this.#reader;
    if (signal.aborted) return; // the user has left, and coming back loads it
    this.#loads++;
    this.#changed();
    try {
      await this.#inTurn(signal, () => {
        this.#reader.renew();
        return task();
      });
      this.fault = undefined;
    } catch (fault) {
      if (!fault.aborted) this.fault = fault;
    } finally {
      this.#loads--;
    }
    this.#changed();
    if (!signal.aborted) this.#reader.lazy.restart();
  }

  // Loads and writes take turns, because each needs the validator that the one before it leaves.
  #inTurn(signal, task) {
    const before = this.#lastTurn;
    const done = unlessAborted(before, signal).then(task);
    this.#lastTurn = done.then(() => {}, () => before);
    return done;
  }
}
