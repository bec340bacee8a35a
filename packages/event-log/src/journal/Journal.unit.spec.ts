import { createTempDirectory } from "@holdpoint/testkit/system/cli";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { Journal } from "./Journal.ts";
import { JournalFile } from "./JournalFile.ts";

afterEach(() => void vi.restoreAllMocks());

const formatEntry = ({ stream, seq, key, text }) => `${stream}:${seq} ${key ? text : "marker"}`;

function createFixture() {
  const directory = createTempDirectory();
  const streams = [[], []];
  const fixture = {
    directory,
    streams,
    /** Runs before and after each call of `storeEntries`. */
    beforeStore: async () => {},
    afterStore: async () => {},
    readFiles: () =>
      readdirSync(directory)
        .map((name) => readFileSync(join(directory, name), "utf8"))
        .join(""),
    async openJournal(logId = "log") {
      const streamEndSeqs = streams.map(({ length }) => length);
      const journal = await Journal.open({
        directory,
        logId,
        streamEndSeqs,
        storeEntries,
        maxBacklogEntryCount: 100,
      });
      onTestFinished(() => journal.close());
      return journal;
    },
  };
  async function storeEntries(stream, entries) {
    await fixture.beforeStore(stream);
    const newEntries = entries.filter(({ seq }) => seq > streams[stream].length);
    streams[stream].push(...newEntries.map(formatEntry));
    await fixture.afterStore();
    return newEntries.length > 0;
  }
  return fixture;
}

const appendSynced = (journal, text, stream = 0) =>
  journal.waitForSync(journal.append(stream, "key", text));

const failStore = () => Promise.reject(new Error("no responders"));

it("syncs concurrent entries once, and publishes them to subscribers only afterwards", async () => {
  const journal = await createFixture().openJournal();
  const append = vi.spyOn(JournalFile.prototype, "append");
  const received = [];
  journal.subscribe((entry) => received.push(formatEntry(entry)), new AbortController().signal);
  const entries = [0, 1, 0].map((stream, index) => journal.append(stream, "key", `${index}`));
  expect(received).toEqual([]);
  await journal.waitForSync(entries[2]);
  expect(received).toEqual(["0:1 0", "1:1 1", "0:2 2"]);
  expect(append).toHaveBeenCalledOnce();
});

it("flushes by itself, and leaves no text in its files", async () => {
  const { openJournal, streams, readFiles } = createFixture();
  await appendSynced(await openJournal(), "secret");
  expect(readFiles()).toContain("secret");
  await expect.poll(readFiles).toMatch(/^\0+$/);
  expect(streams).toEqual([["0:1 secret"], []]);
});

it("recovers the entries of both files in order, after any number of crashes", async () => {
  const fixture = createFixture();
  fixture.beforeStore = failStore;
  let journal = await fixture.openJournal();
  for (const text of ["first é\u2028\r", "second", "third"]) {
    await appendSynced(journal, text);
    await expect(journal.flush()).rejects.toThrow("no responders");
    await journal.waitForSync(journal.append(0));
    await journal.close();
    journal = await fixture.openJournal();
  }
  fixture.beforeStore = async () => {};
  await journal.flush();
  expect(fixture.streams[0]).toEqual([
    "0:1 first é\u2028\r",
    "0:2 marker",
    "0:3 second",
    "0:4 marker",
    "0:5 third",
    "0:6 marker",
  ]);
  expect(fixture.readFiles()).toMatch(/^\0+$/);
});

it("recovers the intact entries around a corrupt one, and before a torn one", async () => {
  const { openJournal, directory } = createFixture();
  const journal = await openJournal();
  await journal.waitForSync(
    ["first", "second", "third", "fourth"].map((text) => journal.append(0, "key", text)).at(-1),
  );
  await journal.close();
  const path = join(directory, "journal-0");
  writeFileSync(path, readFileSync(path, "utf8").replace("second", "secand").slice(0, -3));
  const recoveredJournal = await openJournal();
  expect(recoveredJournal.listBacklog(0).map(formatEntry)).toEqual(["0:1 first", "0:3 third"]);
  await appendSynced(recoveredJournal, "new");
  await recoveredJournal.close();
  expect((await openJournal()).listBacklog(0).map(formatEntry).at(-1)).toBe("0:4 new");
});

it("ignores the entries of another log, and overwrites them", async () => {
  const { openJournal, streams, readFiles } = createFixture();
  const oldJournal = await openJournal("old log");
  await appendSynced(oldJournal, "old");
  await oldJournal.close();
  const journal = await openJournal("new log");
  await appendSynced(journal, "new");
  await journal.flush();
  expect(streams[0]).toEqual(["0:1 new"]);
  expect(readFiles()).toMatch(/^\0+$/);
});

it("confirms a flush whose acknowledgement was lost with a new write", async () => {
  const fixture = createFixture();
  const journal = await fixture.openJournal();
  await appendSynced(journal, "first");
  fixture.afterStore = failStore;
  await expect(journal.flush()).rejects.toThrow("no responders");
  expect(fixture.readFiles()).toContain("first");
  fixture.afterStore = async () => {};
  await journal.flush();
  expect(journal.flushError).toBeUndefined();
  // The marker is flushed too, and must not need a confirmation of its own.
  await journal.flush();
  expect(journal.listBacklog(0)).toEqual([]);
  expect(fixture.streams[0]).toEqual(["0:1 first", "0:2 marker"]);
});

it("does not grow while one stream rejects its flushes", async () => {
  const fixture = createFixture();
  const journal = await fixture.openJournal();
  fixture.beforeStore = async (stream) => stream === 1 && failStore();
  await Promise.all([appendSynced(journal, "stored"), appendSynced(journal, "rejected", 1)]);
  for (let attempt = 0; attempt < 3; attempt++)
    await expect(journal.flush()).rejects.toThrow("no responders");
  fixture.beforeStore = async () => {};
  await journal.flush();
  expect(fixture.streams).toEqual([["0:1 stored"], ["1:1 rejected"]]);
});

it("discards the stored entries that an interrupted clear has left", async () => {
  const { openJournal, directory, readFiles } = createFixture();
  const journal = await openJournal();
  await appendSynced(journal, "first");
  const path = join(directory, "journal-0");
  const firstEntryBytes = readFileSync(path);
  await appendSynced(journal, "second");
  await journal.flush();
  await journal.close();
  writeFileSync(path, firstEntryBytes);
  // As the backlog, "first" would hide "second" from reads and from the compare-and-set.
  expect((await openJournal()).listBacklog(0)).toEqual([]);
  expect(readFiles()).toMatch(/^\0+$/);
});

it("keeps an entry that is synced during a flush", async () => {
  const fixture = createFixture();
  const journal = await fixture.openJournal();
  await appendSynced(journal, "first");
  fixture.beforeStore = () => appendSynced(journal, "second");
  await journal.flush();
  await journal.close();
  expect(fixture.streams[0]).toEqual(["0:1 first"]);
  expect((await fixture.openJournal()).listBacklog(0).map(formatEntry)).toEqual(["0:2 second"]);
});

it("publishes no entry whose sync failed, until writing it again succeeds", async () => {
  const journal = await createFixture().openJournal();
  vi.spyOn(JournalFile.prototype, "append").mockRejectedValueOnce(new Error("EIO"));
  await expect(appendSynced(journal, "first")).rejects.toThrow("EIO");
  expect(journal.listBacklog(0)).toEqual([]);
  await expect.poll(() => journal.syncedSeqs).toEqual([1, 0]);
  expect(journal.syncError).toBeUndefined();
});

it.each([
  ["entries", 100, "x"],
  ["text", 34, "x".repeat(1_000_000)],
])("is full with too much unflushed %s, and shrinks after the flush", async (_, count, text) => {
  const { openJournal, directory } = createFixture();
  const journal = await openJournal();
  for (let index = 1; index < count; index++) journal.append(0, "key", text);
  expect(journal.isFull).toBe(false);
  const lastEntry = journal.append(0, "key", text);
  expect(journal.isFull).toBe(true);
  await journal.waitForSync(lastEntry);
  await journal.flush();
  expect(journal.isFull).toBe(false);
  expect(statSync(join(directory, "journal-0")).size).toBeLessThanOrEqual(2 * 1024 * 1024);
});
