import {
  createSession,
  decideGateById,
  openGateById,
  OTHER_SESSION,
  SESSION,
} from "@holdpoint/testkit/actors/testCommands";
import {
  advanceTime,
  createTestLog,
  startReplica,
  startRuntime,
} from "@holdpoint/testkit/actors/TestReplica";
import { Effect } from "effect";
import { expect, it } from "vitest";
import { RuntimeOperations } from "../RuntimeOperations.ts";

const DECIDED_IDS = Array.from({ length: 250 }, (_, index) => `decided-${index}`);

/** Returns the events of each commit that reconciliation adds, for the two sessions. */
async function reconcileLog(mayBeStale) {
  const log = createTestLog();
  const replica = await startReplica(log);
  await replica.commit([
    createSession(),
    ...DECIDED_IDS.flatMap((id) => [openGateById(id), decideGateById(id)]),
  ]);
  await replica.commit(
    [createSession("other"), openGateById("a"), decideGateById("a"), openGateById("b")],
    OTHER_SESSION,
  );
  replica.stop();
  const keys = [SESSION.key, OTHER_SESSION.key];
  const commitCounts = keys.map((key) => log.listCommits(key).length);
  const { promise, resolve } = Promise.withResolvers();
  const reconcile = RuntimeOperations.use((operations) =>
    operations.reconcileRestoredEntities(mayBeStale),
  );
  await startRuntime(log, Effect.map(reconcile, resolve));
  await Promise.all([promise, advanceTime()]);
  return keys.map((key, index) =>
    log
      .listCommits(key)
      .slice(commitCounts[index])
      .map(({ events }) => events),
  );
}

it("claims or expires every checkpoint once, in bounded commits for each session", async () => {
  const [commits, otherCommits] = await reconcileLog(() => true);

  expect(commits.map((events) => events.length)).toEqual([200, 50]);
  expect(commits.flat()).toEqual(
    DECIDED_IDS.toSorted().map((id) => ({ type: "checkpoint.claimed", id, claimId: "restored" })),
  );
  expect(otherCommits).toEqual([
    [
      { type: "checkpoint.claimed", id: "a", claimId: "restored" },
      { type: "checkpoint.expired", id: "b", reason: "restored" },
    ],
  ]);
});

it("skips the entities that cannot be stale", async () => {
  expect(await reconcileLog(({ id }) => id === "b")).toMatchObject([[], [[{ id: "b" }]]]);
});
