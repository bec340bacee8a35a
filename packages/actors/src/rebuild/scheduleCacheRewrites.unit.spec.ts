import { deleteSession } from "@holdpoint/domain/session/erasure/erasureCommands";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import {
  createSession,
  decideGateById,
  openGateById,
  SESSION,
} from "@holdpoint/testkit/actors/testCommands";
import { advanceTime, startReplica } from "@holdpoint/testkit/actors/TestReplica";
import { findFilesContaining } from "@holdpoint/testkit/system/findFilesContaining";
import { Effect } from "effect";
import { dirname } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { scheduleCacheRewrites } from "./scheduleCacheRewrites.ts";

/** Slightly longer than the interval between checks. */
const ADVANCE_MS = 61 * 60_000;
const SESSION_INDEXES = Array.from({ length: 16 }, (_, index) => index);
const GATE_COUNT = 40;

const getAddress = (index) => getSessionAddress(SESSION.account, `session-${index}`);

it("removes the copies of purged rows from SQLite's pages, and rebuilds only after a purge", async () => {
  const replica = await startReplica();
  for (const index of SESSION_INDEXES) await replica.commit([createSession()], getAddress(index));
  for (const createCommand of [openGateById, decideGateById]) {
    for (let gate = 0; gate < GATE_COUNT; gate++) {
      for (const index of SESSION_INDEXES)
        await replica.commit([createCommand(`secret${index}x${gate}`)], getAddress(index));
      replica.entities.flush();
    }
  }
  const rebuild = vi.spyOn(replica.cacheJobs, "rebuild");
  const fiber = Effect.runFork(scheduleCacheRewrites(replica.follower, replica.cacheJobs));
  onTestFinished(() => fiber.interruptUnsafe());
  await advanceTime(ADVANCE_MS);
  expect(rebuild).not.toHaveBeenCalled();

  const deletedIndexes = SESSION_INDEXES.filter((index) => index % 4 !== 0);
  for (const index of deletedIndexes)
    await replica.commit([deleteSession(`session-${index}`)], getAddress(index));
  replica.entities.flush();
  const listRemainingIndexes = () =>
    deletedIndexes.filter(
      (index) => findFilesContaining(dirname(replica.cachePath), `secret${index}x`).length > 0,
    );
  // SQLite leaves a copy only in some page layouts. After a schema change, add sessions if this fails.
  expect(listRemainingIndexes()).not.toEqual([]);
  await advanceTime(ADVANCE_MS);
  await rebuild.mock.results[0].value;
  expect(listRemainingIndexes()).toEqual([]);
});
