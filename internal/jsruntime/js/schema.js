import { ValueError, convert } from './value.js';

/** @typedef {{summary: string, details?: string}} Doc */
/** @typedef {{name: string, required: boolean, documentation?: Doc, type: Type}} Field */
/** @typedef {{name: string, documentation?: Doc, payload?: Type}} Case */
/**
 * @typedef {{kind: 'unit' | 'boolean' | 'integer' | 'number' | 'string' | 'bytes' | 'json' | 'entry'}
 *   | {kind: 'named', name: string} | {kind: 'list', items: Type} | {kind: 'record', fields: Field[]}
 *   | {kind: 'enum', cases: Case[]} | {kind: 'union', cases: Case[]}} Type
 */
/** @typedef {{name: string, documentation?: Doc, definition: Type}} Declaration */
/** @typedef {{name: string, documentation?: Doc, parameters: Field[], returns: {documentation?: Doc, type: Type}}} Operation */
/** @typedef {{format: string, documentation?: Doc, types: Declaration[], operations: Operation[]}} Descriptor */

// A Descriptor has no flag for an operation that changes nothing, so its summary ends with this.
const READ_ONLY_MARK = '[read-only]';

// The value of a result's next_X is the next call's argument X.
const NEXT_PREFIX = 'next_';

/**
 * Reports whether the Host says that the operation changes nothing. Treat any other as a write.
 * @param {Operation} operation
 */
export const isReadOnly = (operation) => operation.documentation?.summary.endsWith(READ_ONLY_MARK) ?? false;

/**
 * Returns the operation's summary without the read-only mark.
 * @param {Operation} operation
 */
export function summaryOf(operation) {
  const summary = operation.documentation?.summary ?? '';
  return isReadOnly(operation) ? summary.slice(0, -READ_ONLY_MARK.length).trimEnd() : summary;
}

/**
 * Reports whether the operation shows its Object: it is a read-only "get" with no required parameter.
 * @param {Operation} operation
 */
export const showsObject = (operation) => operation.name === 'get' && isReadOnly(operation) && !operation.parameters.some((p) => p.required);

/** The types and operations of one Descriptor. */
export class Schema {
  #declarations;
  #operations;

  /** @param {Descriptor} descriptor */
  constructor(descriptor) {
    this.descriptor = descriptor;
    this.#declarations = new Map(descriptor.types.map((t) => [t.name, t]));
    this.#operations = new Map(descriptor.operations.map((o) => [o.name, o]));
  }

  /** @param {string} name */
  declaration(name) {
    return this.#declarations.get(name);
  }

  /** @param {string} name */
  operation(name) {
    return this.#operations.get(name);
  }

  /**
   * Follows names until it reaches a definition.
   * @param {Type} type
   * @returns {Type}
   */
  resolve(type) {
    while (type.kind === 'named') {
      const declaration = this.declaration(type.name);
      if (!declaration) throw new ValueError(type.name, 'no such type');
      type = declaration.definition;
    }
    return type;
  }

  /**
   * Returns the cases of a union that has "ok" for success and others for domain failures, or undefined.
   * @param {Type} type
   */
  outcomes(type) {
    const resolved = this.resolve(type);
    return resolved.kind === 'union' && resolved.cases.some((c) => c.name === 'ok') ? resolved.cases : undefined;
  }

  /**
   * Returns the type of an operation's result, or that of its case "ok".
   * @param {Operation} operation
   * @returns {Type}
   */
  success(operation) {
    const ok = this.outcomes(operation.returns.type)?.find((c) => c.name === 'ok');
    return ok ? ok.payload ?? { kind: 'unit' } : operation.returns.type;
  }

  /**
   * Returns the parameter X of a paged operation, whose result has a field next_X, or undefined.
   * @param {Operation} operation
   */
  cursor(operation) {
    return this.#resultFields(operation)
      .filter((field) => field.name.startsWith(NEXT_PREFIX))
      .map((field) => field.name.slice(NEXT_PREFIX.length))
      .find((name) => operation.parameters.some((p) => p.name === name));
  }

  /**
   * Returns the arguments that lead to the page after this one, or undefined if it is the last:
   * its next_X is absent, empty or null, or is the 0 of a Host that cannot leave it out.
   * @param {Operation} operation
   * @param {object} args those that gave the page
   * @param {unknown} page the result, or the payload of its case "ok"
   */
  nextArguments(operation, args, page) {
    const cursor = this.cursor(operation);
    if (cursor === undefined) return undefined;
    const next = /** @type {Record<string, unknown>} */ (page)[NEXT_PREFIX + cursor];
    const isAlwaysSent = this.#resultFields(operation).some((field) => field.name === NEXT_PREFIX + cursor && field.required);
    const isEmpty = next === '' || (next instanceof Uint8Array && next.length === 0);
    const isLast = next === undefined || next === null || isEmpty || (next === 0 && isAlwaysSent);
    return isLast ? undefined : { ...args, [cursor]: next };
  }

  /** @param {Operation} operation */
  #resultFields(operation) {
    const result = this.resolve(this.success(operation));
    return result.kind === 'record' ? result.fields : [];
  }

  /**
   * Throws a ValueError unless value, in the wire's form, has the type.
   * @param {Type} type
   * @param {unknown} value
   */
  check(type, value) {
    this.#convert(type, value, 'check');
  }

  /**
   * Checks a program's value, whose bytes are Uint8Arrays, and returns a copy in the wire's form.
   * @param {Type} type
   * @param {unknown} value
   */
  encode(type, value) {
    return this.#convert(type, value, 'encode');
  }

  /**
   * Checks a value in the wire's form, and returns a copy whose bytes are Uint8Arrays.
   * @param {Type} type
   * @param {unknown} value
   */
  decode(type, value) {
    return this.#convert(type, value, 'decode');
  }

  /**
   * @param {Type} type
   * @param {unknown} value
   * @param {import('./value.js').Walk['job']} job
   */
  #convert(type, value, job) {
    return convert({ job, resolve: (t) => this.resolve(t) }, type, value, '');
  }
}
