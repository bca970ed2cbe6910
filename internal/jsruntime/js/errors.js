/** Any way in which a request can fail. */
export class WipError extends Error {
  name = 'WipError';

  /** Whether the call may have run. If so, find out before you repeat it. */
  outcomeUnknown = false;
}

/** The Host refused, or the client did in its place. Only operation_outcome_unknown may have had an effect. */
export class Failure extends WipError {
  name = 'Failure';

  /**
   * @param {string} code such as "validator_mismatch"
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
    this.outcomeUnknown = code === 'operation_outcome_unknown';
  }
}

/** No answer came from the Host: the network failed, the signal aborted, or something in between answered. */
export class TransportError extends WipError {
  name = 'TransportError';

  /**
   * @param {string} message
   * @param {{status?: number, aborted?: boolean, cause?: unknown}} [details]
   */
  constructor(message, { status, aborted = false, ...options } = {}) {
    super(message, options);
    /** The HTTP status, such as a bare 401 or 502, if there was one. */
    this.status = status;
    /** Whether the request's AbortSignal ended it. */
    this.aborted = aborted;
  }
}

/** The answer breaks the protocol, or a result breaks the type that the Host declares for it. */
export class InvalidResponse extends WipError {
  name = 'InvalidResponse';

  /**
   * @param {string} message
   * @param {number} [status]
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** A Descriptor has a format other than wip-interface/1. */
export class UnsupportedFormat extends WipError {
  name = 'UnsupportedFormat';
}

/**
 * The call ran, and its result is another case than "ok".
 * @template {string} [Case=string]
 * @template [Value=unknown]
 */
export class DomainFailure extends WipError {
  /**
   * @param {Case} name
   * @param {Value} value the case's payload, if it has one
   */
  constructor(name, value) {
    super(`the operation returned ${JSON.stringify(name)}`);
    this.name = new.target.name; // a generated client has a subclass for each case
    this.case = name;
    this.value = value;
  }
}
