// What only a generated client needs.

import { FORMAT } from './answers.js';
import { Schema } from './schema.js';

/** @import { Reference } from './endpoint.js' */
/** @import { Declaration, Operation } from './schema.js' */
/** @typedef {{reference: Reference, schema: Schema}} Expectation */

/**
 * Returns the call option "expect". With it a call is sent only if the Host's signature is compatible with
 * the one here, so that a result always has the type that the compiler was told.
 * @param {Reference} reference
 * @param {{types: Declaration[], operations: Operation[]}} descriptor
 * @returns {Expectation}
 */
export const expect = (reference, descriptor) => ({ reference, schema: new Schema({ format: FORMAT, ...descriptor }) });

/**
 * Returns the Patch that sets a field.
 * @template T
 * @param {T} value
 * @returns {{$case: 'set', value: T}}
 */
export const set = (value) => ({ $case: 'set', value });

/** The Patch that clears a field. */
export const clear = Object.freeze({ $case: 'clear' });
