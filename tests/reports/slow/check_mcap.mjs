// Opens a trace with Foxglove's reader, from the start and through its index, and holds it against
// the trace.csv of the same run.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { McapIndexedReader, McapStreamReader } from "@mcap/core";

const [file, csv] = process.argv.slice(2).map((path) => readFileSync(path));
const [names, ...rows] = csv.toString().trim().split("\n").map((line) => line.split(","));
const parse = (bytes) => JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));

const stream = new McapStreamReader({ validateCrcs: true });
stream.append(file);
let streamed = 0n;
for (let record; (record = stream.nextRecord()); ) streamed += BigInt(record.type === "Message");
assert(stream.done() && stream.bytesRemaining() === 0);

const reader = await McapIndexedReader.Initialize({
  readable: {
    size: async () => BigInt(file.length),
    read: async (offset, size) => file.subarray(Number(offset), Number(offset + size)),
  },
});
assert(reader.chunkIndexes.length > 2);
assert.equal(reader.statistics.messageCount, streamed);
assert.equal(reader.statistics.chunkCount, reader.chunkIndexes.length);
assert.equal(reader.statistics.messageEndTime, 3_000_000_000n);

async function read(options) {
  const messages = [];
  for await (const { logTime, data } of reader.readMessages(options)) {
    messages.push({ time: Number(logTime) / 1e9, ...parse(data) });
  }
  return messages;
}

const compared = ["time"];
for (const { topic, schemaId } of reader.channelsById.values()) {
  if (topic === "/log") continue;
  const messages = await read({ topics: [topic] });
  assert.deepEqual(messages.map(({ time }) => time), rows.map((row) => Number(row[0])));
  const { properties } = parse(reader.schemasById.get(schemaId).data);
  for (const [key, { title }] of Object.entries(properties)) {
    assert.match(key, /^[A-Za-z_]\w*$/);
    if (!title) continue;
    const cells = rows.map((row) => Number(row[names.indexOf(title)]));
    assert.deepEqual(messages.map((message) => message[key] ?? NaN), cells, title);
    compared.push(title);
  }
}
assert.deepEqual(compared.sort(), [...names].sort());

const stall = await read({ topics: ["/knee_jcb"], startTime: 1_605_000_000n, endTime: 1_605_000_000n });
assert.deepEqual(stall.map((message) => message.fault_name), ["JCB_FAULT_STALL"]);
const log = (await read({ topics: ["/log"] })).map(({ name, message }) => `${name}: ${message}`);
for (const line of ["fault: jam: jam on knee", "fault: knee_jcb, bench: fault JCB_FAULT_STALL (6)",
  "bench: fault: the board has stalled"]) assert(log.includes(line), line);
console.log(`@mcap/core read ${streamed} messages, with ${names.length - 1} signals as in trace.csv`);
