// A generated client against a wipgo Host.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ClosedError, ExactNumber, ShortError, TeaClient, clear, connect, set } from './api/index.js';

const client = connect(process.argv[2]);
const observe = async (path) => new TeaClient(await client.observe(path));
const mismatch = { code: 'validator_mismatch' };

test('what is left out of an edit stays', async () => {
  const tea = await observe('/black'); // the client was generated from /green
  const kept = { size: 'large', tags: ['new'], photo: Uint8Array.of(0, 255), extra: { id: new ExactNumber('12345678901234567890') } };
  const packing = { $case: 'tin', value: { grams: 50 } };
  await tea.edit({ ...kept, note: set('smoky'), packing: set(packing) });
  await tea.edit();
  assert.deepEqual(await tea.get(), { ...kept, stock: 100, packing, note: 'smoky' });
  await tea.edit({ note: clear, size: undefined });
  assert.deepEqual(await tea.get(), { ...kept, stock: 100, packing });
});

test('a mistake names its cause', async () => {
  const { object } = await observe('/black');
  await assert.rejects(object.call('sell', { cuont: 1 }), { code: 'invalid_arguments', message: 'cuont: unknown; want one of "count"' });
  await assert.rejects(object.call('sel'), { code: 'operation_not_found', message: /"sell"/ });
  await assert.rejects(client.observe('/white'), { code: 'not_found' });
});

test('domain failures are typed errors', async () => {
  const tea = await observe('/green');
  await assert.rejects(tea.sell({ count: 0 }), ClosedError);
  await assert.rejects(tea.sell({ count: 103 }), (error) => error instanceof ShortError && error.value.missing === 3);
});

test('an Object follows its own calls, and an iterator never splices two versions', async () => {
  const tea = await observe('/green');
  for (const count of [1, 2, 3, 4, 5]) await tea.sell({ count });
  const counts = [];
  for await (const sale of tea.salesItems()) counts.push(sale.count);
  assert.deepEqual(counts, [1, 2, 3, 4, 5]);

  let attempts = 0;
  await assert.rejects(client.retry('/green', async (object) => {
    attempts++;
    for await (const _ of new TeaClient(object).salesPages()) await (await observe('/green')).sell({ count: 1 });
  }), mismatch);
  assert.equal(attempts, 1);
});

test('retry loses no update among eight rivals', async () => {
  await (await observe('/black')).edit({ note: set('') });
  await Promise.all(Array.from({ length: 8 }, async () => {
    for (let i = 0; i < 5; i++) {
      await client.retry('/black', async (object) => {
        const tea = new TeaClient(object);
        await tea.edit({ note: set(`${(await tea.get()).note}.`) });
      });
    }
  }));
  assert.equal((await (await observe('/black')).get()).note.length, 40);
});

test('retry never repeats a write that has run', async () => {
  await assert.rejects(client.retry('/black', async (object) => {
    await object.call('sell', { count: 1 });
    await (await observe('/black')).sell({ count: 10 });
    await object.call('sell', { count: 1 });
  }), mismatch);
  assert.equal((await (await observe('/black')).get()).stock, 89);
});
