import { COMMIT_FORMAT } from "@holdpoint/domain/core/commit";
import {
  decideGateById,
  openGateById,
  OTHER_SESSION,
  SESSION,
} from "@holdpoint/testkit/actors/testCommands";
import {
  advanceTime,
  createTestLog,
  startReplica,
  TestReplica,
  trackPromise,
} from "@holdpoint/testkit/actors/TestReplica";
import { readFileSync, writeFileSync } from "node:fs";
import { assert, describe, expect, it, onTestFinished, vi } from "vitest";

const FLUSH_INTERVAL_MS = 1000;

/** Returns a commit that opens the checkpoint `id`, created on a separate log. */
async function createCommit(id: string) {
  const replica = await startReplica(createTestLog());
  await replica.commit([openGateById(id)]);
  const [commit] = replica.log.listCommits(SESSION.key);
  assert(commit);
  return commit;
}

describe.each([
  ["an unknown event type", { type: "checkpoint.from_the_future", id: "saved" }, COMMIT_FORMAT],
  ["an event for a missing entity", { type: "checkpoint.timed_out", id: "missing" }, COMMIT_FORMAT],
  ["a newer format", { type: "checkpoint.timed_out", id: "saved" }, COMMIT_FORMAT + 1],
])("a commit with %s", (_, lastEvent, format) => {
  async function startHaltedReplica() {
    const replica = await startReplica();
    const { log } = replica;
    await replica.commit([openGateById("saved")]);
    await advanceTime(FLUSH_INTERVAL_MS);
    await replica.commit([openGateById("unsaved")]);

    const [partialCommit, laterCommit] = [
      await createCommit("partial"),
      await createCommit("later"),
    ];
    const invalidCommit = {
      ...partialCommit,
      format,
      events: [...partialCommit.events, lastEvent],
    };
    const stream = log.getStream(SESSION.key);
    const { seq } = log.storeMessage(stream, SESSION.key, JSON.stringify(invalidCommit));
    log.storeMessage(stream, SESSION.key, JSON.stringify(laterCommit));
    await advanceTime();
    return { replica, stream, seq };
  }

  it("halts the follower, after which every command fails as unavailable", async () => {
    const { replica, stream, seq } = await startHaltedReplica();
    expect(replica.warnings).toEqual([
      expect.stringContaining(`commit ${seq} of stream ${stream}`),
    ]);
    expect(replica.entities.positions[stream]).toBe(seq - 1);
    expect(replica.findCheckpoint("later")).toBeUndefined();
    expect(await replica.execute(openGateById("cp"), OTHER_SESSION)).toMatchObject({
      error: { code: "unavailable", message: replica.warnings[0] },
    });
  });

  it("is not saved, even in part, and halts the next start too", async () => {
    const { replica } = await startHaltedReplica();
    replica.stop();
    expect(replica.listSavedIds()).toEqual(["saved"]);

    const [restartedReplica] = await Promise.all([replica.restart(), advanceTime(1000)]);
    expect(restartedReplica.follower.unavailableReason).toBe(replica.warnings[0]);
  });
});

describe("startup", () => {
  it("is unavailable until the log has been applied", async () => {
    const writer = await startReplica();
    await writer.commit([openGateById("cp")]);
    const replica = new TestReplica(writer.log, {});
    onTestFinished(() => replica.stop());
    replica.connection.holdDeliveries();
    const startResult = trackPromise(replica.follower.start());
    await advanceTime(1000);
    expect(startResult.isResolved).toBe(false);
    expect(await replica.execute(decideGateById("cp"))).toMatchObject({
      error: { code: "unavailable" },
    });

    replica.connection.releaseDeliveries();
    await advanceTime();
    expect(startResult.isResolved).toBe(true);
    expect(await replica.execute(decideGateById("cp"))).toMatchObject({ replayed: false });
  });

  it("resumes from the cache, and applies only the missed commits", async () => {
    const replica = await startReplica();
    const peer = await startReplica(replica.log);
    await replica.commit([openGateById("a"), openGateById("b"), decideGateById("a")]);
    replica.stop();
    await peer.commit([openGateById("missed")], OTHER_SESSION);

    const restartedReplica = await replica.restart();
    const markerCount = replica.log.streams.length;
    expect(restartedReplica.connection.deliveryCount).toBe(1 + markerCount);
    expect(restartedReplica.findCheckpoint("a")?.state.value).toBe("resolved");
    expect(restartedReplica.findCheckpoint("missed", OTHER_SESSION)).toBeDefined();
    expect(await restartedReplica.execute(decideGateById("b"))).toMatchObject({ replayed: false });
  });

  it("reports a log that is behind the replica as damaged, and keeps the cache", async () => {
    const replica = await startReplica();
    await replica.commit([
      openGateById("a"),
      openGateById("b"),
      openGateById("c"),
      openGateById("d"),
    ]);
    const olderCopy = await startReplica(createTestLog(replica.log.id));
    await olderCopy.commit([openGateById("a")]);

    const [restartedReplica] = await Promise.all([
      replica.restart(olderCopy.log),
      advanceTime(1000),
    ]);
    expect(restartedReplica.follower.unavailableReason).toContain("damaged: 4 commit(s)");
    expect(restartedReplica.listSavedIds()).toEqual(["a", "b", "c", "d"]);
  });
});

describe("a running follower", () => {
  it("saves its batch at the flush interval", async () => {
    const replica = await startReplica();
    await replica.commit([openGateById("cp")]);
    expect(replica.listSavedIds()).toEqual([]);
    await advanceTime(FLUSH_INTERVAL_MS);
    expect(replica.listSavedIds()).toEqual(["cp"]);
  });

  it("notifies by entity id, aggregate key and kind, even after a listener throws", async () => {
    const replica = await startReplica();
    const listener = vi.fn();
    replica.follower.changes.on("cp", () => {
      throw new Error("listener defect");
    });
    for (const topic of ["cp", SESSION.key, "checkpoint", OTHER_SESSION.key]) {
      replica.follower.changes.on(topic, ({ id }) => listener(topic, id));
    }
    await replica.commit([openGateById("cp")]);

    expect(listener.mock.calls).toEqual([
      ["cp", "cp"],
      [SESSION.key, "cp"],
      ["checkpoint", "cp"],
    ]);
    expect(replica.warnings).toEqual([expect.stringContaining("listener defect")]);
    expect(replica.follower.unavailableReason).toBeUndefined();
  });

  it("is unavailable while the cache is not writable, and keeps the batch", async () => {
    const replica = await startReplica();
    const { sql } = replica;
    await replica.commit([openGateById("cp")]);
    sql.exec("PRAGMA query_only = ON");
    await advanceTime(FLUSH_INTERVAL_MS);
    expect(await replica.execute(decideGateById("cp"))).toMatchObject({
      error: { code: "unavailable" },
    });

    sql.exec("PRAGMA query_only = OFF");
    await advanceTime(FLUSH_INTERVAL_MS);
    expect(replica.listSavedIds()).toEqual(["cp"]);
    expect(await replica.execute(decideGateById("cp"))).toMatchObject({ replayed: false });
  });

  it("rebuilds from the log when a read finds the cache damaged", async () => {
    const replica = await startReplica();
    await replica.commit([openGateById("cp")]);
    replica.sql.exec("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory");
    writeFileSync(replica.cachePath, readFileSync(replica.cachePath).fill(0xff, 4096));

    expect(() => replica.findCheckpoint("uncached")).toThrow("malformed");
    expect(replica.follower.unavailableReason).toContain("damaged");
    await advanceTime();
    expect(replica.follower.unavailableReason).toBeUndefined();
    expect(await replica.execute(decideGateById("cp"))).toMatchObject({ replayed: false });
  });
});
