// Makes one todo wait for five others, and then does them all.

import assert from "node:assert/strict";
import { CycleError, HasOpenDependenciesError, TodoListClient, TodoReadClient, TodoWriteClient, connect } from "./todoapi/index.js";

const [endpoint, token] = [process.argv[2]!, "unused"];
const client = connect(endpoint, { headers: { Authorization: `Bearer ${token}` } });
const list = new TodoListClient(await client.observe("/todos"));
const { entry } = await list.add({ title: "Release", priority: "high" });

await client.retry(entry, async (todo) => {
  const { title } = await new TodoReadClient(todo).get();
  await new TodoWriteClient(todo).rename({ title: `${title} 1.0` });
});

const writer = async (path: string) => new TodoWriteClient(await client.observe(path));
const mine = await writer(entry);
const steps: string[] = [];
for (let i = 0; i < 5; i++) {
  const step = await list.add({ title: `TypeScript step ${i}` });
  await mine.dependOn({ todo: step.entry });
  steps.push(step.entry);
}
await assert.rejects((await writer(steps[0]!)).dependOn({ todo: entry }), CycleError);
const blocked = await mine.complete().catch((error: unknown) => error);
assert(blocked instanceof HasOpenDependenciesError);
assert.deepEqual(blocked.value.open, steps);

const found: string[] = [];
for await (const step of list.queryItems({ text: "TypeScript step", limit: 2 })) found.push(step);
assert.deepEqual(found, steps);
for (const path of [...found, entry]) await (await writer(path)).complete();

await assert.rejects(mine.rename({ title: "Unseen" }), { code: "validator_mismatch" });
const { title, done, priority } = await new TodoReadClient(await client.observe(entry)).get();
assert.deepEqual([title, done, priority], ["Release 1.0", true, "high"]);
console.log("finished");
