import { deriveAddress, COMMIT_FORMAT, SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import type { LogRecord, EventLogService } from "@holdpoint/event-log/log/EventLogService";
import { DEFAULT_STREAM_COUNT, getStreamIndex } from "@holdpoint/event-log/log/layout";
import { expect, it, onTestFinished } from "vitest";

/** An empty log, with the faults that both implementations can produce. */
export interface LogFixture {
  connect(): Promise<EventLogService>;
  rejectWrites(stream: number): Promise<unknown>;
  /** Disconnects every connection until `endOutage`. */
  startOutage(): Promise<unknown>;
  endOutage(): Promise<unknown>;
}

const STREAM = 1;
const TIMEOUT_MS = 10_000;
const POLL_OPTIONS = { interval: 2 };

const keys = Array.from(
  { length: 64 },
  (_, index) => deriveAddress("a", "session", `${index}`).key,
);
const listKeys = (stream: number) =>
  keys.filter((key) => getStreamIndex(key, DEFAULT_STREAM_COUNT) === stream);
const [KEY = "", SAME_STREAM_KEY = ""] = listKeys(STREAM);
const [OTHER_STREAM_KEY = ""] = listKeys(0);

const createCommit = (commandId: string) => ({
  format: COMMIT_FORMAT,
  commandId,
  at: 1,
  by: SYSTEM_PRINCIPAL,
  account: "a",
  events: [],
});
const encodeCommit = (commandId: string) => JSON.stringify(createCommit(commandId));

const formatRecord = ({ stream, seq, key, text }: LogRecord) =>
  `${stream}:${seq} ${key === undefined ? "marker" : JSON.parse(text).commandId}`;

async function scanStream(log: EventLogService, after?: number, upTo?: number) {
  return (await Array.fromAsync(log.scanRecords(STREAM, after, upTo))).map(formatRecord);
}

function followLog(log: EventLogService, positions: readonly number[] = []) {
  const received: string[] = [];
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  log.follow(positions, (record) => received.push(formatRecord(record)), controller.signal);
  const expectReceived = (...expected: string[]) =>
    expect.poll(() => received, POLL_OPTIONS).toEqual(expected);
  return { received, expectReceived, controller };
}

/** Defines the tests of the guarantees that `EventLogService` states. */
export function testEventLogContract(createFixture: () => Promise<LogFixture>) {
  async function openLog() {
    const fixture = await createFixture();
    return { fixture, log: await fixture.connect(), peer: await fixture.connect() };
  }

  it("has one identity and layout on every connection", async () => {
    const { log, peer } = await openLog();
    expect(peer.id).toBe(log.id);
    expect(log).toMatchObject({ streams: [0, 1, 2, 3], isSoleWriter: false });
    expect([log.getStreamIndex(KEY), peer.getStreamIndex(OTHER_STREAM_KEY)]).toEqual([STREAM, 0]);
  });

  it("compares `expected` with the last sequence of the key, not of the stream", async () => {
    const { log } = await openLog();
    const append = async (key: string, commandId: string, expected: number) =>
      (await log.append(key, encodeCommit(commandId), expected)).outcome;
    expect(await append(KEY, "ahead", 1)).toBe("conflict");
    expect(await append(KEY, "first", 0)).toBe("appended");
    expect(await append(SAME_STREAM_KEY, "other", 0)).toBe("appended");
    expect(await append(KEY, "stale", 0)).toBe("conflict");
    expect(await append(KEY, "stream end", 2)).toBe("conflict");
    expect(await append(KEY, "second", 1)).toBe("appended");
    expect(await scanStream(log)).toEqual(["1:1 first", "1:2 other", "1:3 second"]);
  });

  it("stores one of two concurrent appends, and reports a resend as a conflict", async () => {
    const { log, peer } = await openLog();
    const appendOnBoth = async () => {
      const appends = [log, peer].map((connection, index) =>
        connection.append(KEY, encodeCommit(`${index}`), 0),
      );
      return (await Promise.all(appends)).map(({ outcome }) => outcome);
    };
    const outcomes = await appendOnBoth();
    expect(outcomes.toSorted()).toEqual(["appended", "conflict"]);
    expect(await appendOnBoth()).toEqual(["conflict", "conflict"]);
    expect(await scanStream(log)).toEqual([`1:1 ${outcomes.indexOf("appended")}`]);
  });

  it("applies the compare-and-set to appendWithoutAck, and delivers the commit to every connection", async () => {
    const { log, peer } = await openLog();
    const followers = [followLog(log), followLog(peer)];
    log.appendWithoutAck(KEY, encodeCommit("first"), 0);
    log.appendWithoutAck(KEY, encodeCommit("stale"), 0);
    log.appendWithoutAck(KEY, encodeCommit("second"), 1);
    expect(followers[0]?.received).toEqual([]);
    for (const { expectReceived } of followers) await expectReceived("1:1 first", "1:2 second");
  });

  it("stores a commit of maxCommitBytes", async () => {
    const { log } = await openLog();
    expect(log.maxCommitBytes).toBe(1_000_000);
    const commit = "x".repeat(log.maxCommitBytes);
    expect(await log.append(KEY, commit, 0)).toEqual({ outcome: "appended" });
  });

  it("follows each stream from its own position, until the signal aborts", async () => {
    const { log } = await openLog();
    await log.append(OTHER_STREAM_KEY, encodeCommit("other"), 0);
    await log.append(KEY, encodeCommit("first"), 0);
    await log.append(KEY, encodeCommit("second"), 1);
    const positions = [1, 1];
    const aborted = followLog(log, positions);
    positions.fill(99);
    await aborted.expectReceived("1:2 second");

    aborted.controller.abort();
    await log.append(KEY, encodeCommit("third"), 2);
    await followLog(log, [1, 2]).expectReceived("1:3 third");
    expect(aborted.received).toEqual(["1:2 second"]);
  });

  it("skips and repeats no record after resubscribe", async () => {
    const { log } = await openLog();
    const { received, expectReceived } = followLog(log);
    await log.append(KEY, encodeCommit("first"), 0);
    await expectReceived("1:1 first");
    log.resubscribe(STREAM);
    await log.append(KEY, encodeCommit("second"), 1);
    await expect.poll(() => received, POLL_OPTIONS).toEqual(["1:1 first", "1:2 second"]);
  });

  it("delivers a marker after the commits that another connection appended before it", async () => {
    const { log, peer } = await openLog();
    const { expectReceived } = followLog(log);
    await peer.append(KEY, encodeCommit("first"), 0);
    expect(await log.appendMarker(STREAM, TIMEOUT_MS)).toEqual({ stream: STREAM, seq: 2 });
    await expectReceived("1:1 first", "1:2 marker");
  });

  it("probes the last sequence of a stream without a write, even if it was deleted", async () => {
    const { log, peer } = await openLog();
    expect(await log.probeStreamEnd(STREAM)).toEqual({ stream: STREAM, seq: 0 });
    await peer.append(KEY, encodeCommit("first"), 0);
    expect(await log.probeStreamEnd(STREAM)).toEqual({ stream: STREAM, seq: 1 });
    await peer.deleteMarker(await peer.appendMarker(STREAM, TIMEOUT_MS));
    expect(await log.probeStreamEnd(STREAM)).toEqual({ stream: STREAM, seq: 2 });
    expect(await scanStream(log)).toEqual(["1:1 first"]);
  });

  it("leaves a gap for a deleted marker, and never reuses its sequence", async () => {
    const { log } = await openLog();
    await log.append(KEY, encodeCommit("first"), 0);
    const marker = await log.appendMarker(STREAM, TIMEOUT_MS);
    await log.deleteMarker(marker);
    await log.deleteMarker(marker);
    expect(await log.getStreamEnd(STREAM)).toMatchObject({ seq: 2 });
    await log.append(KEY, encodeCommit("second"), 1);
    expect(await scanStream(log)).toEqual(["1:1 first", "1:3 second"]);
    await followLog(log).expectReceived("1:1 first", "1:3 second");
  });

  it("scans a range of one stream, and reads the commits of one key", async () => {
    const { log } = await openLog();
    expect(await scanStream(log)).toEqual([]);
    await log.append(KEY, encodeCommit("first"), 0);
    await log.append(OTHER_STREAM_KEY, encodeCommit("other stream"), 0);
    await log.append(SAME_STREAM_KEY, encodeCommit("other key"), 0);
    await log.appendMarker(STREAM, TIMEOUT_MS);
    await log.append(KEY, encodeCommit("second"), 1);

    expect(await scanStream(log, 1, 3)).toEqual(["1:2 other key", "1:3 marker"]);
    const first = { stream: STREAM, seq: 1, key: KEY, commit: createCommit("first") };
    const second = { stream: STREAM, seq: 4, key: KEY, commit: createCommit("second") };
    expect(await Array.fromAsync(log.readCommits(KEY))).toEqual([first, second]);
    expect((await Array.fromAsync(log.scanRecords(STREAM, 3)))[0]?.previousSeq).toBe(1);
    expect(await Array.fromAsync(log.readCommits(KEY, 1))).toEqual([second]);
  });

  it("reports a rejected write with its cause, and stores nothing", async () => {
    const { fixture, log } = await openLog();
    await log.append(KEY, encodeCommit("first"), 0);
    await fixture.rejectWrites(STREAM);
    expect(await log.append(KEY, encodeCommit("second"), 1)).toEqual({
      outcome: "rejected",
      cause: "maximum messages exceeded",
    });
    await expect(log.appendMarker(STREAM, TIMEOUT_MS)).rejects.toThrow("maximum messages exceeded");
    expect(await scanStream(log)).toEqual(["1:1 first"]);
  });

  it("acknowledges no write during an outage, and resumes deliveries after it", async () => {
    const { fixture, log } = await openLog();
    const { expectReceived } = followLog(log);
    await log.append(KEY, encodeCommit("first"), 0);
    await expectReceived("1:1 first");

    await fixture.startOutage();
    await expect.poll(() => log.isConnected(), POLL_OPTIONS).toBe(false);
    const commit = encodeCommit("second");
    expect(
      await Promise.allSettled([log.append(KEY, commit, 1), log.appendMarker(STREAM, 1)]),
    ).toMatchObject([{ value: { outcome: "unknown" } }, { status: "rejected" }]);

    await fixture.endOutage();
    await expect.poll(() => log.isConnected(), POLL_OPTIONS).toBe(true);
    await expect
      .poll(() => log.append(KEY, commit, 1), POLL_OPTIONS)
      .toEqual({ outcome: "conflict" });
    await expectReceived("1:1 first", "1:2 second");
  });
}
