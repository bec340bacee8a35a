import { deleteSession } from "@holdpoint/domain/session/erasure/erasureCommands";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import { inbox } from "@holdpoint/projections/notification/inbox";
import { insights } from "@holdpoint/projections/insights/insights";
import { auditTrail } from "@holdpoint/projections/audit/auditTrail";
import {
  createSession,
  decideGateById,
  notifyUser,
  openGateById,
  SESSION,
} from "@holdpoint/testkit/actors/testCommands";
import { advanceTime, startReplica, trackPromise } from "@holdpoint/testkit/actors/TestReplica";
import { listFilesRecursively } from "@holdpoint/testkit/system/findFilesContaining";
import { Effect } from "effect";
import * as fc from "fast-check";
import { createTempDirectory } from "@holdpoint/testkit/system/cli";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { retryUntilProjectionsAreLive } from "../ProjectionStatus.ts";
import { createStateReader } from "../state/createStateReader.ts";
import { getReplayPath } from "./BackfillWriter.ts";

const PAGE_BYTES = 4096;
const BTREE_PAGE_TYPES = [2, 5, 10, 13];
const SESSION_COUNT = 8;
const CHANGED_PROJECTIONS = `'approval_queue', 'decision_history', 'checkpoint_activity', 'audit_trail', 'insights'`;

const getAddress = (index) => getSessionAddress(SESSION.account, `session-${index}`);
const getGateId = (sessionIndex, gateIndex) => `secret${sessionIndex}x${gateIndex}`;

async function startSeededReplica(gatesPerSession) {
  const replica = await startReplica();
  for (let index = 0; index < SESSION_COUNT; index++) {
    const ids = Array.from({ length: gatesPerSession }, (_, gate) => getGateId(index, gate));
    const decisions = ids.filter((_, gate) => gate % 2 === 0).map((id) => decideGateById(id));
    const opens = ids.map((id) => openGateById(id));
    await replica.commit([createSession(), ...opens, ...decisions], getAddress(index));
  }
  return replica;
}

/** Starts a replica whose backfill runs one step for each call of `runStep`, until `resume`. */
async function startPausedReplica(log, cachePath) {
  let gate = Promise.withResolvers();
  const replica = await startReplica(log, { cachePath, beforeBackfillStep: () => gate.promise });
  await advanceTime();
  onTestFinished(() => gate.resolve());
  return Object.assign(replica, {
    async runStep() {
      const { resolve } = gate;
      gate = Promise.withResolvers();
      resolve();
      await advanceTime();
    },
    resume() {
      gate.resolve();
      return advanceTime();
    },
  });
}

function restartWithChanges(replica, names) {
  replica.sql.exec(`UPDATE projections SET version = 0 WHERE name IN (${names})`);
  replica.stop();
  return startPausedReplica(replica.log, replica.cachePath);
}

/** Continues from a copy of the files as they are between two steps, as after `kill -9`. */
async function crashAndRestart(replica) {
  const directory = createTempDirectory();
  cpSync(dirname(replica.cachePath), directory, { recursive: true });
  replica.stop();
  await replica.resume();
  return startPausedReplica(replica.log, join(directory, "cache.db"));
}

async function expectEqualToRebuild(replica) {
  const rebuilt = await startReplica(replica.log);
  expect(await replica.computeDigests()).toEqual(await rebuilt.computeDigests());
  rebuilt.stop();
}

const getStatus = (replica, name) => replica.follower.backfiller.getStatus(name);

/** Zeroes the unallocated area of each b-tree page, which only `scheduleCacheRewrites` erases. */
function readAllocatedBytes(path) {
  const bytes = readFileSync(path);
  if (!/\.(db|replay)$/.test(path)) return bytes;
  for (let start = PAGE_BYTES; start < bytes.length; start += PAGE_BYTES) {
    if (BTREE_PAGE_TYPES.includes(bytes[start]))
      bytes.fill(0, start + 8, start + bytes.readUInt16BE(start + 5));
  }
  return bytes;
}

const findSessionFiles = (replica, index) =>
  listFilesRecursively(dirname(replica.cachePath)).filter((path) =>
    readAllocatedBytes(path).includes(`secret${index}x`),
  );

it("ends equal to a rebuild when it races commits, deletions and a crash", async () => {
  const round = fc.record({
    action: fc.constantFrom("open", "open", "decide", "decide", "notify", "delete", "crash"),
    sessionIndex: fc.nat(SESSION_COUNT - 1),
    gateIndex: fc.nat(39),
    stepCount: fc.nat(2),
    shouldFlush: fc.boolean(),
  });
  const racedActions = new Set();
  const rounds = fc.array(round, { minLength: 24, maxLength: 24 });
  const property = fc.asyncProperty(rounds, async (generatedRounds) => {
    let replica = await restartWithChanges(await startSeededReplica(40), CHANGED_PROJECTIONS);
    const deletedIndexes = new Set();
    for (const [
      index,
      { action, sessionIndex, gateIndex, ...options },
    ] of generatedRounds.entries()) {
      const [{ name } = {}] = replica.listUnavailableProjections();
      if (name)
        racedActions.add(`${action} ${/audit_trail|insights/.test(name) ? "events" : "snapshots"}`);
      const command = {
        open: openGateById(getGateId(sessionIndex, `new${index}`)),
        decide: decideGateById(getGateId(sessionIndex, gateIndex)),
        notify: notifyUser(getGateId(sessionIndex, `note${index}`)),
        delete: deleteSession(`session-${sessionIndex}`),
      }[action];
      if (!command) replica = await crashAndRestart(replica);
      else if (!deletedIndexes.has(sessionIndex))
        await replica.execute(command, getAddress(sessionIndex));
      if (action === "delete") deletedIndexes.add(sessionIndex);
      if (options.shouldFlush) replica.entities.flush();
      for (let step = 0; step <= options.stepCount; step++) await replica.runStep();
    }
    await replica.resume();
    await replica.finishBackfills();
    await expectEqualToRebuild(replica);
    expect([...deletedIndexes].flatMap((index) => findSessionFiles(replica, index))).toEqual([]);
    expect(replica.warnings).toEqual([]);
    replica.stop();
  });
  await fc.assert(property, { seed: 21, numRuns: 4, endOnFailure: true });
  for (const action of ["open", "decide", "delete", "crash"])
    for (const source of ["snapshots", "events"])
      expect(racedActions).toContain(`${action} ${source}`);
});

it("backfills the approval queue first, and refuses only the queries that read a missing projection", async () => {
  const replica = await restartWithChanges(await startSeededReplica(20), CHANGED_PROJECTIONS);
  const reader = createStateReader(replica.follower);
  await replica.runStep();
  expect(getStatus(replica, "approval_queue")).toMatchObject({ position: 64, lag: 16 });
  expect(() => reader.queryProjection("selectPossiblyCurrentKeys", SESSION.account)).toThrow(
    "approval_queue is being backfilled (80%)",
  );
  expect(reader.queryProjection("getQueueDepth")).toBe(80);
  expect(reader.queryProjection("selectProjects", SESSION.account)).toEqual([]);

  await replica.runStep();
  expect(reader.queryProjection("getQueueDepth")).toBe(80);
  expect(replica.listUnavailableProjections().map(({ name }) => name)).toEqual([
    "checkpoint_activity",
    "decision_history",
    "session_list",
    "audit_trail",
    "insights",
  ]);
});

it("resumes an event backfill after a crash, and erases a deleted session from its replay file", async () => {
  let replica = await restartWithChanges(await startSeededReplica(320), "'audit_trail'");
  while (getStatus(replica, "audit_trail").progress < 0.85) await replica.runStep();
  const { position } = getStatus(replica, "audit_trail");
  replica = await crashAndRestart(replica);
  expect(getStatus(replica, "audit_trail")).toMatchObject({ status: "backfilling", position });

  const replayPath = getReplayPath(replica.cachePath);
  const indexes = [...Array(SESSION_COUNT).keys()];
  const index = indexes.find((candidate) =>
    findSessionFiles(replica, candidate).some((path) => path.includes(".replay")),
  );
  await replica.commit([deleteSession(`session-${index}`)], getAddress(index));
  let isErased = false;
  void replica.follower.backfiller.erasePurgedData().then(() => (isErased = true));
  while (!isErased) await replica.runStep();
  expect([existsSync(replayPath), findSessionFiles(replica, index)]).toEqual([true, []]);

  await replica.resume();
  await expectEqualToRebuild(replica);
  expect(existsSync(replayPath)).toBe(false);
});

describe("two event backfills", () => {
  const EVENT_PROJECTIONS = "'audit_trail', 'insights'";

  it("share one replay", async () => {
    const replica = await restartWithChanges(await startSeededReplica(40), EVENT_PROJECTIONS);
    while (getStatus(replica, "audit_trail").progress === 0) await replica.runStep();
    const { position, progress } = getStatus(replica, "audit_trail");
    expect(progress).toBeLessThan(1);
    expect(getStatus(replica, "insights").position).toBe(position);
    await replica.resume();
    await expectEqualToRebuild(replica);
  });

  it.each([false, true])(
    "project each event once if one started earlier (it throws: %s)",
    async (shouldThrow) => {
      const replica = await restartWithChanges(await startSeededReplica(40), "'insights'");
      while (getStatus(replica, "insights").progress === 0) await replica.runStep();
      await replica.commitEachSecond([decideGateById(getGateId(0, 1))], getAddress(0));
      const restarted = await restartWithChanges(replica, "'audit_trail'");
      await replica.resume();
      while (getStatus(restarted, "audit_trail").progress === 0) await restarted.runStep();
      const spy = vi.spyOn(insights, "project");
      if (shouldThrow) spy.mockThrowOnce(new Error("injected"));
      onTestFinished(() => spy.mockRestore());
      await restarted.resume();
      expect(spy.mock.results[0].type).toBe(shouldThrow ? "throw" : "return");
      expect(restarted.warnings).toEqual([]);
      await expectEqualToRebuild(restarted);
    },
  );
});

it("serves a projection while it is rebuilt, and rebuilds no other", async () => {
  const seeded = await startSeededReplica(20);
  seeded.sql.exec("UPDATE approval_queue SET machine_id = 'wrong'; DELETE FROM checkpoint_calls");
  const replica = await restartWithChanges(seeded, "''");
  const rebuild = replica.follower.backfiller.rebuild("approval_queue");
  await advanceTime();
  await replica.runStep();
  await replica.commit([decideGateById(getGateId(0, 1))], getAddress(0));
  expect(createStateReader(replica.follower).queryProjection("getQueueDepth")).toBe(79);
  await Promise.all([rebuild, replica.resume()]);
  expect(await replica.cacheJobs.verify(() => undefined)).toEqual(["checkpoint_calls"]);
});

describe.each([
  ["inbox", inbox, ["inbox", "session_list"]],
  ["audit_trail", auditTrail, ["audit_trail"]],
])("when %s throws", (_, projection, failedNames) => {
  function injectFailure() {
    const spy = vi.spyOn(projection, "project").mockImplementation(() => {
      throw new Error("injected");
    });
    onTestFinished(() => spy.mockRestore());
    return spy;
  }

  it("is logged once, is retried with backoff, and recovers without losing a change", async () => {
    const replica = await startSeededReplica(2);
    await replica.commitEachSecond([notifyUser(getGateId(1, "note"))], getAddress(1));
    const spy = injectFailure();
    await replica.commitEachSecond([notifyUser("next"), openGateById("next")], getAddress(0));
    expect(replica.listUnavailableProjections()).toMatchObject(
      failedNames.map((name) => ({ name, status: "failed" })),
    );
    expect(replica.follower.unavailableReason).toBeUndefined();

    await replica.commit([deleteSession("session-1")], getAddress(1));
    await replica.follower.backfiller.erasePurgedData();
    expect(findSessionFiles(replica, 1)).toEqual([]);

    spy.mockClear();
    await advanceTime(60_000);
    expect(spy).toHaveBeenCalledTimes(3);
    expect(replica.warnings).toEqual([expect.stringMatching(`${projection.name} .*injected`)]);

    spy.mockRestore();
    await advanceTime(60_000);
    await replica.finishBackfills();
    await expectEqualToRebuild(replica);
  });
});

it("makes a worker wait for its projection, while snapshot queries are served", async () => {
  const replica = await restartWithChanges(await startSeededReplica(2), CHANGED_PROJECTIONS);
  const reader = createStateReader(replica.follower);
  const countSessions = Effect.sync(
    () => reader.queryProjection("selectPossiblyCurrentKeys", SESSION.account).length,
  );
  const sweep = trackPromise(Effect.runPromise(retryUntilProjectionsAreLive(countSessions)));
  await advanceTime(3000);
  expect(sweep.isResolved).toBe(false);
  const countDecided = (to) =>
    reader.queryProjection("selectCheckpointsDecidedBetween", SESSION.account, 0, to).length;
  expect([countDecided(1), countDecided(Date.now())]).toEqual([0, SESSION_COUNT]);

  await replica.resume();
  await advanceTime(2000);
  expect(sweep.value).toBe(SESSION_COUNT);
});
