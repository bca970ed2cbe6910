// The runtime's verdicts on what a Host sends.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { Endpoint, ExactNumber, Schema, compatible, parseJson, stringifyJson } from './api/wip/wip.js';

const vectors = (name) => JSON.parse(readFileSync(`${process.argv[2]}/${name}.json`, 'utf8'));

async function serve(t, handle) {
  const server = createServer((request, response) => request.resume().on('end', () => handle(request, response)));
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const answer = (response, status, body, type = 'application/json') => response.writeHead(status, type ? { 'Content-Type': type } : {}).end(body);

test('answers are classified as the reference client does', async (t) => {
  const classes = { success: 'success', protocol_failure: 'Failure', transport_failure: 'TransportError', invalid_response: 'InvalidResponse' };
  let v;
  const endpoint = new Endpoint(await serve(t, (_, response) => answer(response, v.status, v.body, v.content_type)));
  for (v of vectors('responses')) {
    const verdict = await endpoint.observe(v.request.path, v.request.depth).then(() => 'success', (error) => error.name);
    assert.equal(verdict, classes[v.class], v.name);
  }
});

test('Descriptors are judged as the reference client does', async (t) => {
  const verdicts = { valid: 'valid', invalid: 'InvalidResponse', unsupported_descriptor_format: 'UnsupportedFormat' };
  const reference = { scope: '/', name: 'n' };
  let v;
  const endpoint = new Endpoint(await serve(t, (_, response) => answer(response, 200, JSON.stringify({ interface: reference, descriptor: v.descriptor }))));
  for (v of vectors('descriptors')) {
    assert.equal(await endpoint.fetchInterface(reference).then(() => 'valid', (error) => error.name), verdicts[v.verdict], v.name);
  }
});

test('values are judged as the reference client does, but for how an integer is spelled', () => {
  const schema = new Schema({ types: [], operations: [] });
  for (const { type, json, valid } of vectors('values')) {
    const check = () => schema.check(type, parseJson(json));
    if (valid || (type.kind === 'integer' && ['1.0', '1e2', '-0'].includes(json))) check();
    else assert.throws(check, Error, `${type.kind} ${json}`);
  }
});

test('a number that a double would round keeps its digits', () => {
  const text = '[9007199254740993,"\\\\",-0.1234567890123456789,"a\\"12345678901234567890",1e999,1e-999,0.30000000000000004,9007199254740991]';
  const value = parseJson(text);
  assert.deepEqual(value.map((v) => v instanceof ExactNumber), [true, false, true, false, true, true, false, false]);
  assert.equal(stringifyJson(value), text);
  assert.equal(stringifyJson({ id: 2n ** 64n }), '{"id":18446744073709551616}');
  assert.throws(() => parseJson('{12345678901234567890:1}'), SyntaxError);
});

test('what JSON would silently change is refused, with its place', () => {
  const schema = new Schema({ types: [], operations: [] });
  for (const bad of [NaN, new Map(), new Date(), () => {}, [undefined], '\ud800']) {
    assert.throws(() => schema.encode({ kind: 'json' }, { a: [bad] }), /^ValueError: a\[0\]/);
  }
});

test('a call is sent once, and without a usable answer its outcome is unknown', async (t) => {
  const operation = { name: 'run', parameters: [], returns: { type: { kind: 'integer' } } };
  const iface = { interface: { scope: '/', name: 'n' }, schema: new Schema({ types: [], operations: [operation] }) };
  const call = { path: '/', iface, operation: 'run', args: {} };
  const failure = (code) => JSON.stringify({ error: { code, message: 'no' } });
  const waiting = new AbortController();
  let handle, requests, token = 0;
  const url = await serve(t, (request, response) => {
    requests.push(request.headers.authorization);
    handle(response);
  });
  const endpoint = new Endpoint(url, { headers: async () => ({ Authorization: `Bearer ${++token}` }), maxResponseBytes: 1000 });
  for (const [handler, expected] of [
    [(r) => r.destroy(), { name: 'TransportError', outcomeUnknown: true }],
    [(r) => answer(r, 401, 'sign in', 'text/plain'), { name: 'TransportError', status: 401, outcomeUnknown: true }],
    [(r) => r.writeHead(307, { Location: '/elsewhere' }).end(), { name: 'TransportError', status: 307, outcomeUnknown: true }],
    [(r) => answer(r, 200, '{"result":"1"}'), { name: 'InvalidResponse', outcomeUnknown: true }],
    [(r) => answer(r, 500, failure('operation_outcome_unknown')), { name: 'Failure', outcomeUnknown: true }],
    [(r) => answer(r, 500, failure('internal')), { name: 'Failure', outcomeUnknown: false }],
    [(r) => answer(r, 200, `{"result":1}${' '.repeat(1000)}`), { message: /more than 1000 bytes/, outcomeUnknown: true }],
    [() => waiting.abort(), { aborted: true, outcomeUnknown: true }],
  ]) {
    [handle, requests] = [handler, []];
    await assert.rejects(endpoint.call(call, { signal: waiting.signal }), expected);
    assert.deepEqual(requests, [`Bearer ${token}`]);
  }
  requests = [];
  await assert.rejects(endpoint.call(call, { signal: waiting.signal }), { aborted: true, outcomeUnknown: false });
  assert.deepEqual(requests, []);

  handle = (r) => (requests.length === 1 ? r.destroy() : answer(r, 200, '{"object":{"name":"","interfaces":[]}}'));
  assert.equal((await endpoint.observe('/')).object.name, '', 'an observation outlives a dropped connection');
});

test('an endpoint that cannot work is refused, and its password is not repeated', () => {
  for (const url of ['localhost:9000/wip', 'http://me:s3cret@127.0.0.1/wip', 'http://127.0.0.1/wip?key=s3cret']) {
    assert.throws(() => new Endpoint(url), (error) => error.message.startsWith('the endpoint') && !error.message.includes('s3cret'));
  }
});

test('a signature is compatible if only documentation, optional parameters and result fields are new', () => {
  const field = (name, kind, required = true) => ({ name, required, type: { kind } });
  const schema = ({ summary = '[read-only]', parameters = [field('a', 'string')], fields = [field('x', 'integer')], cases = [] } = {}) => new Schema({
    types: [{ name: 'T', definition: { kind: 'record', fields } }],
    operations: [{
      name: 'run', documentation: { summary }, parameters,
      returns: { type: { kind: 'union', cases: [{ name: 'ok', payload: { kind: 'named', name: 'T' } }, ...cases] } },
    }],
  });
  for (const [change, expected] of [
    [{ summary: 'Runs. [read-only]' }, true],
    [{ parameters: [field('b', 'string', false), field('a', 'string')] }, true],
    [{ fields: [field('x', 'integer'), field('y', 'string')] }, true],
    [{ summary: 'Now it writes.' }, false],
    [{ parameters: [field('a', 'string'), field('b', 'string')] }, false],
    [{ parameters: [field('a', 'entry')] }, false],
    [{ fields: [] }, false],
    [{ fields: [field('x', 'integer', false)] }, false],
    [{ cases: [{ name: 'busy' }] }, false],
  ]) {
    assert.equal(compatible(schema(), schema(change), 'run'), expected, JSON.stringify(change));
  }
});
