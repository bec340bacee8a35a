import {
  expireCheckpoint,
  reopenCheckpoint,
} from "@holdpoint/domain/approval/checkpoint/agentCommands";
import type { Command } from "@holdpoint/domain/core/entity";
import { recordNotificationEvents } from "@holdpoint/domain/notification/notificationCommands";
import { closeIfUnanswered } from "@holdpoint/domain/notification/question/questionCommands";
import { deleteSession } from "@holdpoint/domain/session/erasure/erasureCommands";
import { updateSession } from "@holdpoint/domain/session/sessionCommands";
import { abortTurn, reportTurn } from "@holdpoint/domain/session/turn/turnCommands";
import {
  acquireLease,
  askUser,
  createTask,
  decideGateById,
  endSession,
  notifyUser,
  openGateById,
  OTHER_SESSION,
  postNote,
  queueDelivery,
  raiseAlert,
  recordDelivery,
  SESSION,
  suppressAlert,
} from "@holdpoint/testkit/actors/testCommands";
import { advanceTime, startReplica, type TestReplica } from "@holdpoint/testkit/actors/TestReplica";
import { findFilesContaining } from "@holdpoint/testkit/system/findFilesContaining";
import { appendEntries } from "@holdpoint/domain/session/transcript/appendEntries";
import { getTranscriptAddress } from "@holdpoint/domain/session/transcript/transcriptMachine";
import * as fc from "fast-check";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { projections } from "../projections.ts";
import { getLastActivityAt } from "../session/sessionList.ts";

// The rows of `transcript_entries` belong to the transcript's own aggregate.
const TABLES = projections.map(({ name }) => name).filter((name) => name !== "transcript_entries");

/** Gives an aggregate a row in every read model. Entity ids start with `prefix`. */
const createHistory = (prefix: string) => [
  // A task with a turn would refuse the lease.
  createTask(prefix, { hasMessage: false }),
  acquireLease,
  postNote(`${prefix}-note`),
  askUser(`${prefix}-question`),
  openGateById(`${prefix}-pending`, { askRuleId: "rule" }),
  raiseAlert(`${prefix}-pending`),
  ...suppressAlert(`${prefix}-pending`),
  openGateById(`${prefix}-decided`),
  decideGateById(`${prefix}-decided`),
  queueDelivery(`${prefix}-delivery`),
  recordDelivery(`${prefix}-delivery`, { type: "channel_delivery.parked", detail: "offline" }),
  reportTurn("turn", "running"),
  abortTurn("turn"),
];

const listTablesWithKey = ({ sql }: TestReplica, key: string) =>
  TABLES.filter((table) => sql.get(`SELECT 1 FROM ${table} WHERE key = ?`, key));

async function startPopulatedReplica() {
  const replica = await startReplica();
  await replica.commitEachSecond(createHistory("confidential"));
  const entry = { id: "entry", sealedEntry: "ciphertext", receivedAt: Date.now() };
  await replica.commit(createHistory("other"), OTHER_SESSION);
  for (const session of [SESSION, OTHER_SESSION])
    await replica.commit([appendEntries([entry])], getTranscriptAddress(session));
  // A new read model needs a command in `createHistory`.
  expect(listTablesWithKey(replica, SESSION.key)).toEqual(TABLES);
  return replica;
}

it("changes no row when an entity is projected again", async () => {
  const replica = await startPopulatedReplica();
  const expected = await replica.computeDigests();
  for (const projection of projections) {
    for (const entity of replica.entities.iterateAll(projection.kind)) {
      projection.project(replica.sql, entity, replica.entities.getAggregate(entity));
    }
  }
  expect(await replica.computeDigests()).toEqual(expected);
});

it("writes a batch and its position in one transaction", async () => {
  const replica = await startPopulatedReplica();
  const { sql, entities } = replica;
  const readPositions = () =>
    sql.get<{ positions: string }>("SELECT positions FROM cache")?.positions;
  const [savedIds, savedPositions] = [replica.listSavedIds(), readPositions()];
  sql.exec(
    "CREATE TRIGGER fault BEFORE UPDATE ON cache BEGIN SELECT RAISE(ABORT, 'injected'); END",
  );
  await replica.commit([openGateById("next")]);
  expect(() => entities.flush()).toThrow("injected");
  expect([replica.listSavedIds(), readPositions()]).toEqual([savedIds, savedPositions]);

  sql.exec("DROP TRIGGER fault");
  entities.flush();
  expect(replica.listSavedIds()).toContain("next");
  expect(readPositions()).toBe(JSON.stringify(entities.positions));
});

it("purges an aggregate from every read model and from the cache's files", async () => {
  const replica = await startPopulatedReplica();
  const findFiles = () => findFilesContaining(dirname(replica.cachePath), "confidential");
  expect(findFiles()).not.toEqual([]);
  await replica.commit([deleteSession("session")]);

  expect(listTablesWithKey(replica, SESSION.key)).toEqual([]);
  expect(listTablesWithKey(replica, OTHER_SESSION.key)).toEqual(TABLES);
  expect(findFiles()).toEqual([]);
});

describe("a version change", () => {
  it("refills each changed table from snapshots, without reading the log", async () => {
    let replica = await startPopulatedReplica();
    const expected = await replica.computeDigests();
    for (const table of TABLES) {
      replica.sql.run(`DELETE FROM ${table}`);
      replica.sql.run("UPDATE projections SET version = 0 WHERE name = ?", table);
      replica = await replica.restart();
      await replica.finishBackfills();
      expect(replica.connection.deliveryCount).toBe(replica.log.streams.length);
      expect({ table, digests: await replica.computeDigests() }).toEqual({
        table,
        digests: expected,
      });
    }
    await replica.commitEachSecond([notifyUser("update")]);
    expect(getLastActivityAt(replica.sql, SESSION.key)).toBe(Date.now());
  });

  it("creates an added table, drops a removed one, and leaves the others", async () => {
    const replica = await startPopulatedReplica();
    replica.sql.exec(`
      DROP TABLE tasks; DELETE FROM projections WHERE name = 'tasks';
      CREATE TABLE removed (key TEXT); INSERT INTO projections VALUES ('removed', 1);
      DELETE FROM undelivered`);
    const restarted = await replica.restart();
    await restarted.finishBackfills();

    expect(listTablesWithKey(restarted, SESSION.key)).toEqual(
      TABLES.filter((table) => table !== "undelivered"),
    );
    const droppedSql =
      "SELECT name FROM sqlite_schema WHERE name = 'removed' OR name GLOB 'dropped*'";
    expect(restarted.sql.all(droppedSql)).toEqual([]);
  });
});

it("has the same table digests whether it is built incrementally or in one batch", async () => {
  const laterCommands: Command<unknown>[] = [
    decideGateById("a-pending", "deny"),
    reopenCheckpoint("a-decided", "env_failed"),
    decideGateById("a-decided", "approve", 2),
    expireCheckpoint("a-decided", "withdrawn"),
    openGateById("a-next"),
    postNote("a-next-note"),
    recordNotificationEvents([{ type: "notification.read", id: "a-question" }]),
    closeIfUnanswered("a-question"),
    recordDelivery("a-delivery", { type: "channel_delivery.started", isWhole: true }),
    reportTurn("turn", "aborted"),
    updateSession({ archived: true }),
    endSession(),
    deleteSession("session"),
  ];
  const step = fc.record({
    command: fc.constantFrom(...laterCommands),
    delayMs: fc.constantFrom(0, 1, 1500),
  });
  const property = fc.property(fc.array(step, { minLength: 8 }), async (steps) => {
    const incremental = await startReplica();
    await incremental.commitEachSecond(createHistory("a"));
    for (const { command, delayMs } of steps) {
      await incremental.execute(command);
      await advanceTime(delayMs);
    }
    const rebuilt = await startReplica(incremental.log);
    expect(await incremental.computeDigests()).toEqual(await rebuilt.computeDigests());
    for (const replica of [incremental, rebuilt]) replica.stop();
  });
  await fc.assert(property, { seed: 13, numRuns: 12 });
});
