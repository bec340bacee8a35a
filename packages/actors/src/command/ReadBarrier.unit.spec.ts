import {
  expireCheckpoint,
  reopenCheckpoint,
} from "@holdpoint/domain/approval/checkpoint/agentCommands";
import type { Command } from "@holdpoint/domain/core/entity";
import { decideGateById, openGateById, SESSION } from "@holdpoint/testkit/actors/testCommands";
import {
  advanceTime,
  createTestLog,
  startReplica,
  trackPromise,
} from "@holdpoint/testkit/actors/TestReplica";
import { describe, expect, it } from "vitest";

const BARRIER_TIMEOUT_MS = 3000;

/** Starts two replicas. `staleReplica` receives no log records until the test releases them. */
async function startReplicaPair(...history: Command<unknown>[]) {
  const writer = await startReplica();
  await writer.commit(history);
  const staleReplica = await startReplica(writer.log);
  staleReplica.connection.holdDeliveries();
  return { writer, staleReplica, stream: writer.log.getStream(SESSION.key) };
}

describe("a command on a stale replica", () => {
  it("is not rejected before the barrier has passed", async () => {
    const { writer, staleReplica, stream } = await startReplicaPair();
    await writer.commit([openGateById("cp")]);
    const result = trackPromise(staleReplica.execute(decideGateById("cp")));
    await advanceTime();
    expect(result.isResolved).toBe(false);

    staleReplica.connection.releaseDeliveries();
    await advanceTime();
    expect(result.value).toMatchObject({ replayed: false });
    expect(staleReplica.connection.markedStreams).toEqual([stream]);
  });

  it("does not return a no-op result before the barrier has passed", async () => {
    const { writer, staleReplica } = await startReplicaPair(
      openGateById("cp"),
      decideGateById("cp"),
    );
    await writer.commit([
      reopenCheckpoint("cp", "env_failed"),
      expireCheckpoint("cp", "withdrawn"),
    ]);
    // On the stale state, this command is an idempotent replay of the approval.
    const result = trackPromise(staleReplica.execute(decideGateById("cp")));
    await advanceTime();
    expect(result.isResolved).toBe(false);

    staleReplica.connection.releaseDeliveries();
    await advanceTime();
    expect(result.value).toMatchObject({ error: { code: "expired" } });
  });

  it("fails as unavailable, instead of returning a stale result, if the barrier times out", async () => {
    const { writer, staleReplica } = await startReplicaPair();
    await writer.commit([openGateById("cp")]);
    const result = trackPromise(staleReplica.execute(decideGateById("cp")));
    await advanceTime(BARRIER_TIMEOUT_MS);
    expect(result.value).toMatchObject({ error: { code: "unavailable" } });
  });
});

describe("a command that needs no barrier", () => {
  it("sends no marker if it commits", async () => {
    const replica = await startReplica();
    await replica.commit([openGateById("cp"), decideGateById("cp")]);
    expect(replica.connection.markedStreams).toEqual([]);
  });

  it("sends no marker if it is rejected on a sole writer", async () => {
    const replica = await startReplica(createTestLog(), { isSoleWriter: true });
    expect(await replica.execute(decideGateById("cp"))).toMatchObject({
      error: { code: "not_found" },
    });
    expect(replica.connection.markedStreams).toEqual([]);
  });
});

describe("ReadBarrier.waitForStream", () => {
  it("never shares a marker that was sent before the call", async () => {
    const { writer, staleReplica, stream } = await startReplicaPair();
    const earlyResult = trackPromise(staleReplica.barrier.waitForStream(stream));
    await writer.commit([openGateById("cp")]);
    const lateResult = trackPromise(staleReplica.barrier.waitForStream(stream));

    staleReplica.connection.releaseDeliveries(1);
    await advanceTime();
    expect([earlyResult.value, lateResult.isResolved]).toEqual([true, false]);
    expect(staleReplica.findCheckpoint("cp")).toBeUndefined();

    staleReplica.connection.releaseDeliveries();
    await advanceTime();
    expect(lateResult.value).toBe(true);
    expect(staleReplica.findCheckpoint("cp")).toBeDefined();
  });

  it("shares the next marker between the callers that arrive during each round", async () => {
    const { staleReplica, stream } = await startReplicaPair();
    const startThreeWaits = () =>
      trackPromise(Promise.all([1, 2, 3].map(() => staleReplica.barrier.waitForStream(stream))));
    void staleReplica.barrier.waitForStream(stream);
    const secondRound = startThreeWaits();
    staleReplica.connection.releaseDeliveries(1);
    await advanceTime();
    const thirdRound = startThreeWaits();
    staleReplica.connection.releaseDeliveries(1);
    await advanceTime();
    expect([secondRound.value, thirdRound.isResolved]).toEqual([[true, true, true], false]);

    staleReplica.connection.releaseDeliveries();
    await advanceTime();
    expect(thirdRound.value).toEqual([true, true, true]);
    expect(staleReplica.connection.markedStreams).toHaveLength(3);
    expect(staleReplica.log.listMessages()).toEqual([]);
  });

  it("is not satisfied by a record of another stream", async () => {
    const { staleReplica } = await startReplicaPair();
    for (let count = 0; count < 5; count++) staleReplica.log.storeMessage(1);
    const result = trackPromise(staleReplica.barrier.waitForStream(0));
    await advanceTime();
    staleReplica.connection.releaseDeliveries(5);
    await advanceTime();
    expect(result.isResolved).toBe(false);
  });

  it("fails and resubscribes if the marker is not delivered in time", async () => {
    const { staleReplica, stream } = await startReplicaPair();
    const result = trackPromise(staleReplica.barrier.waitForStream(stream));
    await advanceTime(BARRIER_TIMEOUT_MS - 1);
    expect(result.isResolved).toBe(false);
    await advanceTime(1);

    expect(result.value).toBe(false);
    expect(staleReplica.barrier.isRecent(stream, 60_000)).toBe(false);
    expect(staleReplica.connection.resubscribedStreams).toEqual([stream]);
  });

  it("fails if the marker cannot be stored, and passes after reconnecting", async () => {
    const { barrier, connection } = await startReplica();
    connection.disconnect();
    const result = trackPromise(barrier.waitForStream(0));
    await advanceTime(2 * BARRIER_TIMEOUT_MS);
    expect(result.value).toBe(false);

    connection.reconnect();
    expect(await barrier.waitForStream(0)).toBe(true);
  });
});

it("measures the age of a passed barrier from when its marker was sent, per stream", async () => {
  const { staleReplica } = await startReplicaPair();
  const result = staleReplica.barrier.waitForStream(0);
  await advanceTime(1000);
  staleReplica.connection.releaseDeliveries();
  await result;

  expect(staleReplica.barrier.isRecent(0, 1001)).toBe(true);
  expect(staleReplica.barrier.isRecent(0, 1000)).toBe(false);
  expect(staleReplica.barrier.isRecent(1, 1001)).toBe(false);
});

describe("on a single NATS node", () => {
  async function startProbingPair() {
    const writer = await startReplica();
    const staleReplica = await startReplica(writer.log, { canProbe: true });
    staleReplica.connection.holdDeliveries();
    return { writer, staleReplica, stream: writer.log.getStream(SESSION.key) };
  }

  it("waits for an acknowledged commit, and writes nothing", async () => {
    const { writer, staleReplica, stream } = await startProbingPair();
    await writer.commit([openGateById("cp")]);
    const result = trackPromise(staleReplica.barrier.waitForStream(stream));
    await advanceTime();
    expect(result.isResolved).toBe(false);

    staleReplica.connection.releaseDeliveries();
    await advanceTime();
    expect(result.value).toBe(true);
    expect(staleReplica.findCheckpoint("cp")).toBeDefined();
    expect(staleReplica.connection.markedStreams).toEqual([]);
  });

  it("sends one marker if the stream's last message was deleted before its delivery", async () => {
    const { writer, staleReplica, stream } = await startProbingPair();
    writer.log.deleteMessage(writer.log.storeMessage(stream));
    staleReplica.connection.releaseDeliveries();
    const result = trackPromise(staleReplica.barrier.waitForStream(stream));
    await advanceTime(250);
    expect(result.value).toBe(true);
    expect(await staleReplica.barrier.waitForStream(stream)).toBe(true);
    expect(staleReplica.connection.markedStreams).toEqual([stream]);
  });
});
