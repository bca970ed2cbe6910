// Uploads a file, finds it, and downloads it in pieces.

import assert from "node:assert/strict";
import { ExistsError, FsDirectoryClient, FsDirectoryWriteClient, FsFileClient, FsFileWriteClient, NotTextError, connect } from "./fsbrowserapi/index.js";

const client = connect(process.argv[2]!);
const upload = { name: "ts.bin", data: Uint8Array.from({ length: 150_000 }, (_, i) => i % 256) };
const path = await new FsDirectoryWriteClient(await client.observe("/files")).create(upload);

const root = await client.observe("/files");
await assert.rejects(new FsDirectoryWriteClient(root).create(upload), ExistsError);
assert.deepEqual((await new FsDirectoryClient(root).search({ pattern: "ts.*" })).items, [path]);

const file = new FsFileClient(await client.observe(path));
await assert.rejects(file.readText(), NotTextError);
const pieces: Uint8Array[] = [];
for await (const { data } of file.readPages()) pieces.push(data);
assert.equal(pieces.length, 3);
assert.deepEqual(Uint8Array.from(pieces.flatMap((piece) => [...piece])), upload.data);

await new FsFileWriteClient(await client.observe(path)).write({ data: new TextEncoder().encode("theirs") });
await assert.rejects(new FsFileWriteClient(file.object).remove(), { code: "validator_mismatch" });
assert.equal((await new FsFileClient(await client.observe(path)).readText()).text, "theirs");
console.log("finished");
