import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import {
  decideGateById,
  MACHINE,
  openGateById,
  SESSION,
} from "@holdpoint/testkit/actors/testCommands";
import {
  advanceTime,
  startReplica,
  startRuntime,
  trackPromise,
} from "@holdpoint/testkit/actors/TestReplica";
import { Effect } from "effect";
import { describe, expect, it } from "vitest";
import type { RuntimeService } from "./Runtime.ts";
import type { StateReader } from "./StateReader.ts";

const BARRIER_TIMEOUT_MS = 3000;

const findInReader = (reader: StateReader) =>
  reader.getAggregate(SESSION).get(CheckpointKind, "cp");

/** Each operation reads the checkpoint `cp` through a different `RuntimeService` method. */
const READ_OPERATIONS: Record<
  string,
  (runtime: RuntimeService) => Effect.Effect<unknown, unknown>
> = {
  findEntity: (runtime) => runtime.findEntity(CheckpointKind, "cp", () => true),
  getAggregate: (runtime) =>
    Effect.map(runtime.getAggregate(SESSION), (session) => session.get(CheckpointKind, "cp")),
  queryProjection: (runtime) =>
    runtime.queryProjection("findPendingByRoute", SESSION.key, "decide"),
  getReader: (runtime) => Effect.map(runtime.getReader, findInReader),
  getReaderFor: (runtime) => Effect.map(runtime.getReaderFor(SESSION), findInReader),
  withReadScope: (runtime) =>
    runtime.withReadScope((reader) => Effect.succeed(findInReader(reader))),
};

describe.each(Object.entries(READ_OPERATIONS))("%s on a stale replica", (_, readCheckpoint) => {
  async function startStaleRead() {
    const writer = await startReplica();
    const { runtime, connection } = await startRuntime(writer.log);
    connection.holdDeliveries();
    await writer.commit([openGateById("cp")]);
    const result = trackPromise(Effect.runPromise(Effect.result(readCheckpoint(runtime))));
    await advanceTime();
    return { connection, result };
  }

  it("waits for a commit that another replica acknowledged", async () => {
    const { connection, result } = await startStaleRead();
    connection.releaseDeliveries();
    await advanceTime();
    expect(result.value).toMatchObject({ success: { id: "cp" } });
  });

  it("fails as unavailable if the barrier times out", async () => {
    const { result } = await startStaleRead();
    await advanceTime(BARRIER_TIMEOUT_MS);
    expect(result.value).toMatchObject({ failure: { error: { code: "unavailable" } } });
  });
});

it("passes one barrier for all the reads of a scope", async () => {
  const writer = await startReplica();
  await writer.commit([openGateById("cp")]);
  const { runtime, connection } = await startRuntime(writer.log);
  const { withReadScope: _, ...nestedReads } = READ_OPERATIONS;
  const reads = Object.values(nestedReads);
  await Effect.runPromise(
    runtime.withReadScope(() => Effect.all(reads.map((readCheckpoint) => readCheckpoint(runtime)))),
  );
  expect(connection.markedStreams).toEqual(writer.log.streams);
});

describe("a scope that starts with the account's stream", () => {
  const ACCOUNT = getAccountAddress(SESSION.account);
  const options = { findAddresses: () => [ACCOUNT] };

  async function startPair() {
    const writer = await startReplica();
    await writer.commit([openGateById("cp")]);
    const streams = [ACCOUNT, SESSION].map(({ key }) => writer.log.getStream(key));
    expect(new Set(streams).size).toBe(2);
    return { writer, streams, ...(await startRuntime(writer.log)) };
  }

  it("passes one barrier on each stream that it reads, and none on the others", async () => {
    const { runtime, connection, streams } = await startPair();
    const { findEntity, getAggregate, getReaderFor } = READ_OPERATIONS;
    const reads = [findEntity, getAggregate, getReaderFor].map((read) => read?.(runtime));
    const replay = runtime.executeCommand(SESSION, MACHINE, openGateById("cp"));
    await Effect.runPromise(runtime.withReadScope(() => Effect.all([...reads, replay]), options));
    expect(connection.markedStreams).toEqual(streams);
  });

  it.each(Object.entries(READ_OPERATIONS))("waits in %s for another stream", async (_, read) => {
    const { writer, runtime, connection } = await startPair();
    const readAfterHold = Effect.suspend(() => {
      connection.holdDeliveries();
      return read(runtime);
    });
    const result = trackPromise(
      Effect.runPromise(runtime.withReadScope(() => readAfterHold, options)),
    );
    await advanceTime();
    expect(result.isResolved).toBe(false);
    await writer.commit([decideGateById("cp")]);
    connection.releaseDeliveries();
    await advanceTime();
    expect(result.isResolved).toBe(true);
  });

  it("passes new barriers after a restart", async () => {
    const { runtime, connection, streams } = await startPair();
    let restart;
    const read = Effect.suspend(() => {
      restart();
      return runtime.getAggregate(ACCOUNT);
    });
    const subscribeToRestart = (listener) => (restart = listener);
    await Effect.runPromise(runtime.withReadScope(() => read, { ...options, subscribeToRestart }));
    expect(connection.markedStreams).toEqual([streams[0], streams[0]]);
  });
});
