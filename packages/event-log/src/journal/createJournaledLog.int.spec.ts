import { deriveAddress } from "@holdpoint/domain/core/commit";
import {
  deleteMatchingFiles,
  findStoredText,
  getStreamsDirectory,
} from "@holdpoint/testkit/damage/streamFiles";
import { createStoreLayer } from "@holdpoint/testkit/nats/createStoreLayer";
import { createTempDirectory } from "@holdpoint/testkit/system/cli";
import { findFilesContaining } from "@holdpoint/testkit/system/findFilesContaining";
import { jetstreamManager } from "@nats-io/jetstream";
import { Layer, ManagedRuntime } from "effect";
import { readFileSync } from "node:fs";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { getNatsPaths } from "../embedded/getNatsPaths.ts";
import { Eraser } from "../erasure/Eraser.ts";
import { EventLog } from "../log/EventLog.ts";
import { getStreamName } from "../log/layout.ts";
import { Nats } from "../nats/Nats.ts";
import { Journal } from "./Journal.ts";

afterEach(() => void vi.restoreAllMocks());

const { key: KEY } = deriveAddress("account", "session", "session");

async function openLog(dataDir = createTempDirectory()) {
  const logLayer = Layer.provideMerge(EventLog.layer, createStoreLayer({ dataDir }));
  const runtime = ManagedRuntime.make(Layer.provideMerge(Eraser.layer, logLayer));
  onTestFinished(() => runtime.dispose());
  const log = await runtime.runPromise(EventLog);
  const stream = log.getStreamIndex(KEY);
  const paths = getNatsPaths(dataDir);
  return {
    log,
    runtime,
    dataDir,
    paths,
    stream,
    append: async (text, expected) =>
      (await log.append(KEY, JSON.stringify(text), expected)).outcome,
    scanStream: (...range) => Array.fromAsync(log.scanRecords(stream, ...range), formatRecord),
    followStream(after = 0) {
      const [received, controller] = [[], new AbortController()];
      onTestFinished(() => controller.abort());
      const positions = log.streams.map(() => after);
      log.follow(positions, (record) => received.push(formatRecord(record)), controller.signal);
      return received;
    },
    signalNats: (signal) => process.kill(Number.parseInt(readFileSync(paths.pid, "utf8")), signal),
  };
}

const formatRecord = ({ seq, key, text, previousSeq }) =>
  key ? `${seq} after ${previousSeq}: ${JSON.parse(text)}` : `${seq} marker`;

const disableFlush = () => vi.spyOn(Journal.prototype, "flush").mockResolvedValue();

it("applies the compare-and-set to unflushed commits, and to stored ones after a restart", async () => {
  const { append, runtime, dataDir } = await openLog();
  expect(await Promise.all([append("first", 0), append("stale", 0), append("second", 1)])).toEqual([
    "appended",
    "conflict",
    "appended",
  ]);
  await runtime.dispose();
  const reopened = await openLog(dataDir);
  for (const expected of [0, 1, 3]) expect(await reopened.append("x", expected)).toBe("conflict");
  expect(await reopened.append("third", 2)).toBe("appended");
});

it("reads stored and unflushed commits as one sequence", async () => {
  const { log, append, scanStream, followStream } = await openLog();
  await append("first", 0);
  await append("second", 1);
  await log.flush();
  disableFlush();
  await append("third", 2);
  const records = ["1 after 0: first", "2 after 1: second", "3 after 2: third"];
  expect(await scanStream()).toEqual(records);
  expect(await scanStream(1, 2)).toEqual([records[1]]);
  expect(await scanStream(2)).toEqual([records[2]]);
  const commits = await Array.fromAsync(log.readCommits(KEY, 1), ({ commit }) => commit);
  expect(commits).toEqual(["second", "third"]);

  const received = followStream(1);
  await append("fourth", 3);
  await expect.poll(() => received).toEqual([...records.slice(1), "4 after 3: fourth"]);
});

it("follows a stream that ends in a deleted marker", async () => {
  const { log, stream, append, followStream } = await openLog();
  await append("first", 0);
  await log.deleteMarker(await log.appendMarker(stream, 10_000));
  const received = followStream();
  await expect.poll(() => received).toEqual(["1 after 0: first", "3 marker"]);
  await append("second", 1);
  expect(received.at(-1)).toBe("4 after 1: second");
});

it("stores a backlog of several batches once and in order, although nats-server is killed", async () => {
  const { log, append, scanStream, signalNats } = await openLog();
  const texts = Array.from({ length: 2500 }, (_, index) => `commit ${index}`);
  await append(texts[0], 0);
  signalNats("SIGSTOP");
  await Promise.all(texts.slice(1).map((text, index) => append(text, index + 1)));
  signalNats("SIGKILL");
  await expect.poll(() => log.flush().then(() => true), { timeout: 40_000 }).toBe(true);
  const commits = (await scanStream()).filter((record) => !record.endsWith("marker"));
  expect(commits).toEqual(texts.map((text, index) => `${index + 1} after ${index}: ${text}`));
});

it("keeps the sequence of a recovered commit whose stream has lost the earlier ones", async () => {
  const { log, append, runtime, dataDir, paths, stream } = await openLog();
  await append("first", 0);
  await log.flush();
  const flush = disableFlush();
  await append("second", 1);
  await runtime.dispose();
  flush.mockRestore();
  expect(() => findStoredText(paths.root, "second")).toThrow("No message block");
  deleteMatchingFiles(getStreamsDirectory(paths.root), `HOLDPOINT_${stream}/msgs/*`);

  const reopened = await openLog(dataDir);
  expect(await reopened.append("stale", 1)).toBe("conflict");
  await reopened.log.flush();
  expect(await reopened.scanStream()).toEqual(["1 marker", "2 after 1: second"]);
});

it("erases a commit that nats-server had deleted, but not overwritten, when it stopped", async () => {
  const { log, append, runtime, dataDir, paths, stream } = await openLog();
  await Promise.all([append("erased text", 0), append("tombstone", 1)]);
  await log.flush();
  const { streams } = await jetstreamManager((await runtime.runPromise(Nats)).connection);
  // A plain deletion writes what an erasure writes before it overwrites the message.
  await streams.deleteMessage(getStreamName(stream), 1, false);
  await runtime.dispose();

  const reopened = await openLog(dataDir);
  await reopened.runtime.runPromise(
    Eraser.use((eraser) => eraser.eraseCommitsBefore(KEY, { stream, seq: 2 })),
  );
  expect(findFilesContaining(paths.root, "erased text")).toEqual([]);
  await reopened.runtime.dispose();
  expect(await (await openLog(dataDir)).scanStream()).toEqual(["2 after 1: tombstone"]);
});

it("keeps a marker deleted across a restart", async () => {
  const { log, append, runtime, dataDir, stream } = await openLog();
  await append("first", 0);
  await log.deleteMarker(await log.appendMarker(stream, 10_000));
  await runtime.dispose();
  expect(await (await openLog(dataDir)).scanStream()).toEqual(["1 after 0: first"]);
});

it("erases commits that are still in the journal, and in a batch that was never committed", async () => {
  const { append, runtime, paths, stream } = await openLog();
  const { connection } = await runtime.runPromise(Nats);
  const request = connection.request.bind(connection);
  let stagedPath;
  vi.spyOn(connection, "request").mockImplementation(async (subject, data, options) => {
    if (stagedPath || !options?.headers?.has("Nats-Batch-Commit"))
      return request(subject, data, options);
    stagedPath = await vi.waitUntil(
      () => findFilesContaining(paths.root, "erased text").find((path) => path.includes("batches")),
      { timeout: 20_000 },
    );
    throw new Error("connection lost");
  });
  await Promise.all(Array.from({ length: 20 }, (_, index) => append("erased text", index)));
  await append("tombstone", 20);
  await runtime.runPromise(
    Eraser.use((eraser) => eraser.eraseCommitsBefore(KEY, { stream, seq: 21 })),
  );
  expect(stagedPath).toBeDefined();
  expect(findFilesContaining(paths.root, "erased text")).toEqual([]);
  expect(findFilesContaining(paths.root, "tombstone")).toHaveLength(1);
});
