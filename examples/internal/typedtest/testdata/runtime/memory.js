// What an Object remembers, against a Host that does what a wipgo Host seldom or never does.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connect, expect } from './api/wip/wip.js';

const reference = { scope: '/', name: 'counter' };
const add = (summary, kind = 'integer') => ({ name: 'add', documentation: { summary }, parameters: [], returns: { type: { kind } } });
const mismatch = { code: 'validator_mismatch' };

class Counter {
  count = 0;
  ref = 'first';
  hasValidator = true;
  answersWithValidator = true;
  step = 1;
  replicas = [add('Adds.')];
  pick = () => 0;

  get validator() {
    return this.hasValidator ? btoa(this.count) : undefined;
  }

  answer(route, request) {
    const operation = this.replicas[this.pick() % this.replicas.length];
    const version = btoa(JSON.stringify(operation));
    if (route === 'observe') return { object: { name: '', interfaces: [reference], ref: this.ref, validator: this.validator, description: `${this.count}` } };
    if (route === 'fetch_interface') return { interface: reference, scope_ref: this.ref, validator: version, descriptor: { format: 'wip-interface/1', types: [], operations: [operation] } };
    if (request.target.validator !== this.validator) return { error: { code: 'validator_mismatch', message: '' } };
    if (request.interface.scope_ref !== this.ref) return { error: { code: 'interface_mismatch', message: '' } };
    if (request.interface.validator !== version) return { error: { code: 'interface_validator_mismatch', message: '' } };
    this.count += this.step;
    return { result: this.count, validator: this.answersWithValidator ? this.validator : undefined };
  }

  client = connect('http://127.0.0.1', {
    fetch: async (url, { body }) => {
      const answer = this.answer(url.split('/').pop(), JSON.parse(body));
      return Response.json(answer, { status: answer.error ? 412 : 200 });
    },
  });
}

test('after an answer with no validator, a write needs a new sight unless the Object is unchanged', async () => {
  const host = Object.assign(new Counter(), { answersWithValidator: false, step: 0 });
  const counter = await host.client.observe('/');
  await counter.call('add');
  host.step = 1;
  await counter.call('add');
  await assert.rejects(counter.call('add'), mismatch);
  assert.equal(await (await host.client.observe('/')).call('add'), 2);
});

test('a validator that only a call spells so is left for the Host to judge', async () => {
  class Respelled extends Counter {
    answer(route, request) {
      if (request.target?.validator === btoa(`${this.count} again`)) request.target.validator = this.validator;
      const answer = super.answer(route, request);
      return answer.result !== undefined && answer.validator ? { ...answer, validator: btoa(`${this.count} again`) } : answer;
    }
  }
  const host = new Respelled();
  const counter = await host.client.observe('/');
  await counter.call('add');
  Object.assign(host, { answersWithValidator: false, step: 0 });
  await counter.call('add');
  assert.equal(await counter.call('add'), 1);
  host.count++;
  await assert.rejects(counter.call('add'), mismatch);
});

test('an Object with no validator is looked at before each call, and without a ref a change is final', async () => {
  const host = Object.assign(new Counter(), { hasValidator: false, ref: undefined });
  const counter = await host.client.observe('/');
  host.count = 5;
  await assert.rejects(counter.call('add'), mismatch);
  host.count = 0;
  await assert.rejects(counter.call('add'), mismatch);
  assert.equal(host.count, 0);
});

test('an Object that takes the place of another is not called through the Interface of that one', async () => {
  const host = new Counter();
  await (await host.client.observe('/')).call('add');
  host.ref = 'second';
  assert.equal(await (await host.client.observe('/')).call('add'), 2);
});

test('calls go on while replicas differ in a comment, and each runs once', async () => {
  let turn = 0;
  let seed = 1;
  for (const pick of [() => turn++, () => (seed = (seed * 48271) % 2147483647) >> 8]) {
    const host = Object.assign(new Counter(), { replicas: [add('Adds.'), add('Adds one.')], pick });
    const counter = await host.client.observe('/');
    for (let i = 0; i < 200; i++) await counter.call('add');
    assert.equal(host.count, 200);
  }
});

test('a call is not sent again once its signature has changed', async () => {
  const host = new Counter();
  const counter = await host.client.observe('/');
  await counter.call('add');
  host.replicas = [add('Adds.', 'number')];
  await assert.rejects(counter.call('add'), { code: 'interface_validator_mismatch', outcomeUnknown: false });
  assert.equal(host.count, 1);
});

test('a generated client refuses a signature that it was not written for, until the Host has it', async () => {
  const host = new Counter();
  const counter = await host.client.observe('/');
  const options = { expect: expect(reference, { types: [], operations: [add('Adds.', 'number')] }) };
  await assert.rejects(counter.call('add', {}, options), /run wip client again/);
  host.replicas = [add('Adds.', 'number')];
  assert.equal(await counter.call('add', {}, options), 1);
});

test('calls take turns, and one that is aborted while it waits is never sent', async () => {
  const host = new Counter();
  const counter = await host.client.observe('/');
  const waiting = new AbortController();
  const calls = [counter.call('add'), counter.call('add', {}, { signal: waiting.signal }), counter.call('add')];
  waiting.abort();
  const [first, dropped, last] = await Promise.allSettled(calls);
  assert.deepEqual([first.value, dropped.reason.aborted, dropped.reason.outcomeUnknown, last.value], [1, true, false, 2]);
});
