// A WIP client for browsers and Node 20 or later, with no dependency.
//
//   const client = connect('https://example.com/wip', { headers: { Authorization: `Bearer ${token}` } });
//   const todo = await client.observe('/todos/7');
//   const { title } = await todo.call('get');
//   await todo.call('edit', { title: `${title}!` }); // fails if someone else has edited it meanwhile
//
// It has layers, and each can be used without those below it in this list:
//
//   errors.js    WipError and its kinds. Ask error.outcomeUnknown first: if so, the call may have run.
//   json.js      parseJson and stringifyJson, which keep as an ExactNumber what a double would round.
//   value.js     a value checked against its type.
//   schema.js    Schema: one Descriptor's types, operations and conventions.
//   endpoint.js  Endpoint: the three routes, with no state. Values are as on the wire, so bytes are base64.
//   resend.js    callAcrossDeploys: a call that survives a harmless change to its Interface.
//   object.js    WipObject: an Object as its holder saw it. Bytes are Uint8Arrays.
//   client.js    connect and Client: observe, and retry.
//   typed.js     what only a generated client needs.

export { Client, connect } from './client.js';
export { Endpoint, callBody } from './endpoint.js';
export { DomainFailure, Failure, InvalidResponse, TransportError, UnsupportedFormat, WipError } from './errors.js';
export { ExactNumber, parseJson, stringifyJson } from './json.js';
export { clear, expect, set } from './typed.js';
export { WipObject, childPath, sameObject, unlessAborted } from './object.js';
export { callAcrossDeploys, compatible } from './resend.js';
export { Schema, isReadOnly, showsObject, summaryOf } from './schema.js';
export { ValueError, fromBase64, isPath, toBase64 } from './value.js';

/** @typedef {import('./json.js').Json} Json */
/** @typedef {import('./object.js').CallOptions} CallOptions */
/** @typedef {import('./client.js').RetryOptions} RetryOptions */
