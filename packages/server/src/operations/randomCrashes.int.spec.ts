import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { createSeededRandom } from "@holdpoint/testkit/SeededRandom";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { runCli } from "@holdpoint/testkit/system/cli";
import { findFilesContaining } from "@holdpoint/testkit/system/findFilesContaining";
import { setTimeout as delay } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";

const SEED = process.env.CRASH_SEED ?? "default";
const ROUND_COUNT = Number(process.env.CRASH_ROUND_COUNT ?? 3);
const APPROVAL_LOOP_COUNT = 12;
/** Exceeds the journal's flush delay, so that a kill can interrupt any step of a flush. */
const MAX_KILL_DELAY_MS = 600;
const KILL_TARGETS = [["nats"], ["server"], ["nats", "server"], ["nats", "server", "recovery"]];
const POLL_OPTIONS = { timeout: 50_000 };

/** Repeats `action` until `signal` aborts. It ignores only the errors of an outage. */
async function repeatUntilAborted(signal, action) {
  while (!signal.aborted) {
    await action().catch((error) => {
      if (error.status < 503) throw error;
      return delay(20);
    });
  }
}

/** Starts the server, and kills it while it recovers the journal. */
async function killDuringRecovery(server, random) {
  const previousNatsPid = server.natsPid;
  const startPromise = server.start().catch(() => undefined);
  await expect
    .poll(() => server.natsPid > 0 && server.natsPid !== previousNatsPid, POLL_OPTIONS)
    .toBe(true);
  await delay(random.nextInt(MAX_KILL_DELAY_MS));
  await server.kill();
  await startPromise;
}

it(
  `keeps every acknowledged write across ${ROUND_COUNT} random kills (seed ${SEED})`,
  { timeout: 60_000 + ROUND_COUNT * 20_000 },
  async ({ annotate }) => {
    const [server, random] = [await TestServer.start(), createSeededRandom(SEED)];
    onTestFinished(() => server.dispose());
    const machine = await server.createRoleClient("machine");
    const owner = await server.createRoleClient("owner");
    const [calls, deletedSessionIds] = [[], []];
    let sessionCount = 0;

    async function approveCall(sessionId) {
      const call = await openTestCheckpoint(machine, { sessionId });
      calls.push(call);
      await call.decide(owner, { reason: call.checkpointId });
      call.isDecided = true;
    }

    const deleteSession = (sessionId) =>
      owner.call("DELETE /v1/sessions/:sessionId", { params: { sessionId } });

    async function createAndDeleteSession() {
      const sessionId = `deleted-${sessionCount++}-session`;
      for (let index = 0; index < 3; index++)
        await openTestCheckpoint(machine, { sessionId, input: { command: `echo ${sessionId}` } });
      await deleteSession(sessionId);
      deletedSessionIds.push(sessionId);
    }

    for (let round = 0; round < ROUND_COUNT; round++) {
      const controller = new AbortController();
      const actions = Array.from(
        { length: APPROVAL_LOOP_COUNT },
        (_, index) => () => approveCall(`session ${index} of round ${round}`),
      );
      const load = Promise.all(
        [...actions, createAndDeleteSession].map((action) =>
          repeatUntilAborted(controller.signal, action),
        ),
      );
      const deletedCount = deletedSessionIds.length;
      const hasDeleted = vi.waitUntil(() => deletedSessionIds.length > deletedCount, POLL_OPTIONS);
      await Promise.race([hasDeleted, load]);
      await delay(random.nextInt(MAX_KILL_DELAY_MS));
      const targets = KILL_TARGETS[round % KILL_TARGETS.length];
      if (targets.includes("nats")) process.kill(server.natsPid, "SIGKILL");
      if (targets.includes("server")) await server.kill();
      controller.abort();
      await load;
      if (targets.includes("recovery")) await killDuringRecovery(server, random);
      if (targets.includes("server")) await server.start();
    }

    await expect.poll(() => approveCall("last session").then(() => true), POLL_OPTIONS).toBe(true);
    for (const sessionId of deletedSessionIds) {
      // A repeated deletion would hide the loss of the first one.
      await expect(
        owner.call("GET /v1/sessions/:sessionId/history", { params: { sessionId } }),
      ).rejects.toMatchObject({ status: 404 });
      await expect
        .poll(async () => (await deleteSession(sessionId)).erased, POLL_OPTIONS)
        .toBe(true);
    }
    const pathsWithText = deletedSessionIds.flatMap((sessionId) =>
      findFilesContaining(server.dataDir, sessionId),
    );
    expect(pathsWithText).toEqual([]);
    const lostCallIds = [];
    for (const { pollCheckpoint, isDecided, checkpointId } of calls) {
      const { decision } = await pollCheckpoint();
      if (isDecided && decision?.reason !== checkpointId) lostCallIds.push(checkpointId);
    }
    expect(lostCallIds).toEqual([]);
    expect(await runCli(["verify", ...server.operatorFlags])).toMatchObject({ status: 0 });
    const decisionCount = calls.filter(({ isDecided }) => isDecided).length;
    await annotate(
      `${calls.length} calls, ${decisionCount} decisions, ${deletedSessionIds.length} deletions`,
    );
  },
);
