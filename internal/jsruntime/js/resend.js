// During a rolling deploy, replicas serve different Descriptors, and each refuses the other's validator.

import { Failure } from './errors.js';
import { isReadOnly } from './schema.js';

/** @import { Call, Endpoint, Interface } from './endpoint.js' */
/** @import { Json } from './json.js' */
/** @import { Field, Schema, Type } from './schema.js' */

// With two versions behind a random balancer each send fails half the time, and all of these once in a million calls.
const MAX_SENDS = 20;

/**
 * Like Endpoint.call. But after interface_validator_mismatch, which promises that nothing ran, it fetches the
 * Interface, and sends the call again if the operation is still compatible. The answer has the Interface that was used.
 * @param {Endpoint} endpoint
 * @param {Call} call
 * @param {{signal?: AbortSignal}} [options]
 * @returns {Promise<{result: Json, validator?: string, iface: Interface}>}
 */
export async function callAcrossDeploys(endpoint, call, options) {
  let { iface } = call;
  for (let sends = 1; ; sends++) {
    try {
      return { ...(await endpoint.call({ ...call, iface }, options)), iface };
    } catch (error) {
      const interfaceChanged = error instanceof Failure && error.code === 'interface_validator_mismatch';
      if (!interfaceChanged || sends === MAX_SENDS) throw error;
      // Only every other send follows a fetch. A balancer that takes two replicas in turn
      // would otherwise give one all the fetches, and the other all the calls.
      if (sends % 2 === 0) continue;
      iface = await endpoint.fetchInterface(iface.interface, options);
      const sameScopeObject = iface.scope_ref === call.iface.scope_ref;
      if (!sameScopeObject || !compatible(call.iface.schema, iface.schema, call.operation)) throw error;
    }
  }
}

/**
 * Reports whether an operation's signature is the same in both but for its documentation, new optional
 * parameters and new fields of its result. One that was read-only must still be.
 * @param {Schema} before
 * @param {Schema} after
 * @param {string} operation
 */
export function compatible(before, after, operation) {
  const [was, is] = [before.operation(operation), after.operation(operation)];
  if (!was || !is || (isReadOnly(was) && !isReadOnly(is))) return false;
  const sameArguments = comparer(before, after, (added) => !added.required);
  const sameResult = comparer(before, after, () => true);
  return sameArguments({ kind: 'record', fields: was.parameters }, { kind: 'record', fields: is.parameters })
    && sameResult(was.returns.type, is.returns.type);
}

/**
 * Returns a function that compares two types by their structure, whatever they are called.
 * @param {Schema} before
 * @param {Schema} after
 * @param {(field: Field) => boolean} mayAdd
 */
function comparer(before, after, mayAdd) {
  // Types that use each other twice over would take exponential time without this.
  /** @type {Map<Type, Set<Type>>} */
  const proven = new Map();

  /** @type {(a: Type | undefined, b: Type | undefined) => boolean} */
  const same = (a, b) => {
    if (!a || !b) return a === b;
    const [was, is] = [before.resolve(a), after.resolve(b)];
    const equals = proven.get(was) ?? new Set();
    if (!equals.has(is) && !sameDefinition(was, is)) return false;
    proven.set(was, equals.add(is));
    return true;
  };

  /** @type {(was: Type, is: Type) => boolean} */
  const sameDefinition = (was, is) => {
    if (was.kind !== is.kind) return false;
    if ('items' in was && 'items' in is) return same(was.items, is.items);
    if ('cases' in was && 'cases' in is) {
      const cases = new Map(is.cases.map((c) => [c.name, c]));
      return was.cases.length === cases.size && was.cases.every((c) => cases.has(c.name) && same(c.payload, cases.get(c.name)?.payload));
    }
    if ('fields' in was && 'fields' in is) {
      const added = new Map(is.fields.map((field) => [field.name, field]));
      const kept = was.fields.every(({ name, required, type }) => {
        const now = added.get(name);
        added.delete(name);
        return now?.required === required && same(type, now.type);
      });
      return kept && [...added.values()].every(mayAdd);
    }
    return true;
  };
  return same;
}
