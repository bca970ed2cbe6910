/** A place in the Worldspace, such as "/todos/7". */
export type Path = string;

/** Any JSON. A number that a double would round is an ExactNumber. */
export type Json = null | boolean | number | ExactNumber | string | Json[] | { [name: string]: Json };

/** A JSON number that a double would round, such as a 64-bit ID. It is sent back digit for digit. */
export class ExactNumber {
  constructor(text: string);
  readonly text: string;
  toString(): string;
}

/** Like JSON.parse, but a number that a double would round becomes an ExactNumber. */
export function parseJson(text: string): Json;

/** Like JSON.stringify, but an ExactNumber or a bigint is written with all its digits. */
export function stringifyJson(value: unknown, indent?: number): string;

/** One field of a partial update: set(value) or clear. Leave it out to keep what is stored. */
export type Patch<T> = { $case: "clear" } | { $case: "set"; value: T };
export function set<const T>(value: T): Patch<T>;
export const clear: { readonly $case: "clear" };

export interface Reference {
  scope: Path;
  name: string;
}

export interface RequestOptions {
  signal?: AbortSignal;
}

export interface ConnectOptions {
  /** Added to every request. A function is asked each time. */
  headers?: Record<string, string> | (() => Record<string, string> | Promise<Record<string, string>>);
  /** Used in place of the global one. It must not retry. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Limits a response, after any decompression. The default is 64 MiB. */
  maxResponseBytes?: number;
}

/** Returns a Client of the Host at url, such as "https://example.com/wip". It sends nothing yet. */
export function connect(url: string | URL, options?: ConnectOptions): Client;

/** One caller's view of a Host. Callers who may see different things need one each. */
export interface Client {
  /** Returns the Object at path as it is now, with its children down to depth. */
  observe(path: Path, options?: RequestOptions & { depth?: number }): Promise<WipObject>;

  /**
   * Observes path and runs task on the Object. If someone else's change gets in between, it waits a little and
   * starts again, unless a write has run or a further page was asked for. So task should read, and then write once.
   * It watches only this Object: what task does to others is repeated.
   */
  retry<T>(path: Path, task: (object: WipObject) => Promise<T>, options?: RequestOptions & { attempts?: number }): Promise<T>;
}

/**
 * An Object as its holder saw it. It follows the changes that its own calls make, and no others: after someone
 * else's, a call fails with validator_mismatch and nothing runs. To accept their change, observe again.
 */
export interface WipObject {
  readonly path: Path;
  /** Undefined if they lay past the depth. */
  readonly children: WipObject[] | undefined;
  /** What the Host published of the Object, as its own calls have left it. */
  readonly seen: { name: string; description?: string; interfaces: Reference[]; ref?: string; validator?: string };

  /** Runs an operation by name, at most once. Of a union with a case "ok" it throws any other as a DomainFailure. */
  call<Result = any>(operation: string, args?: object, options?: CallOptions): Promise<Result>;

  /** Yields each result of a paged operation. If the Object changes between two, it fails with validator_mismatch. */
  pages<Page = any>(operation: string, args?: object, options?: CallOptions): AsyncGenerator<Page, void, undefined>;
}

export interface CallOptions extends RequestOptions {
  /** The Interface, or its name, where several declare the operation. */
  via?: string | Reference;
  /** For generated code: the Interface, and the signature that the operation must still have. */
  expect?: any;
  /** For generated code: the classes that domain failures are thrown as. */
  failures?: { readonly case: string; new (name: never, value: never): DomainFailure }[];
}

/** For generated code: returns the option "expect". */
export function expect(reference: Reference, descriptor: { types: any[]; operations: any[] }): unknown;

/** Any way in which a request can fail. */
export class WipError extends Error {
  /** Whether the call may have run. If so, find out before you repeat it. */
  outcomeUnknown: boolean;
}

/** The Host refused, or the client did in its place. Only operation_outcome_unknown may have had an effect. */
export class Failure extends WipError {
  constructor(code: string, message: string);
  /** Such as "validator_mismatch". */
  code: string;
}

/** No answer came from the Host: the network failed, the signal aborted, or something in between answered. */
export class TransportError extends WipError {
  constructor(message: string);
  /** The HTTP status, such as a bare 401 or 502, if there was one. */
  status: number | undefined;
  aborted: boolean;
}

/** The answer breaks the protocol, or a result breaks the type that the Host declares for it. */
export class InvalidResponse extends WipError {
  constructor(message: string);
}

/** A Descriptor has a format other than wip-interface/1. */
export class UnsupportedFormat extends WipError {}

/** The call ran, and its result is another case than "ok". */
export class DomainFailure<Case extends string = string, Value = unknown> extends WipError {
  constructor(name: Case, value: Value);
  case: Case;
  value: Value;
}
