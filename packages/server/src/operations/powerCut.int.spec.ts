import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import {
  discardUnsyncedBytes,
  WRITE_TRACE_OPTIONS,
} from "@holdpoint/testkit/damage/discardUnsyncedBytes";
import { deleteMatchingFiles } from "@holdpoint/testkit/damage/streamFiles";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { CLI_PATH, createTempDirectory, runCli } from "@holdpoint/testkit/system/cli";
import { createStraceCommand } from "@holdpoint/testkit/system/createStraceCommand";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";

const SESSION_COUNT = 16;

/** With `skippedSyncCall`, that system call succeeds without running. */
async function startTracedServer(skippedSyncCall?) {
  const tracePath = join(createTempDirectory(), "trace");
  const command = await createStraceCommand([
    ...WRITE_TRACE_OPTIONS,
    `--output=${tracePath}`,
    ...(skippedSyncCall ? [`--inject=${skippedSyncCall}:retval=0`] : []),
  ]);
  const server = await TestServer.start({ command });
  onTestFinished(() => server.dispose());
  const [machine, approver] = await Promise.all(
    ["machine", "approver"].map((role) => server.createRoleClient(role)),
  );
  const acknowledgedCalls = [];
  let pids;

  async function approveCall(sessionIndex) {
    const call = await openTestCheckpoint(machine, { sessionId: `session ${sessionIndex}` });
    await call.decide(approver, { reason: call.checkpointId });
    acknowledgedCalls.push(call);
  }

  function cutPower() {
    if (pids) return;
    pids = [server.pid, server.natsPid];
    for (const pid of pids) process.kill(pid, "SIGKILL");
  }

  /** Approves calls until `callCount` are acknowledged. Each loop then calls `onCount`. */
  const runLoad = (callCount, onCount = () => {}) =>
    Promise.allSettled(
      Array.from({ length: SESSION_COUNT }, async (_, sessionIndex) => {
        while (acknowledgedCalls.length < callCount) await approveCall(sessionIndex);
        onCount();
      }),
    );

  /** Unless `keepsEvidence`, deletes the cache and the ledger, so that the log alone is read. */
  async function restart({ keepsEvidence }) {
    cutPower();
    const readTrace = () => readFileSync(tracePath, "utf8");
    for (const pid of pids)
      await expect.poll(readTrace).toMatch(new RegExp(`^${pid} +\\+\\+\\+ killed`, "m"));
    discardUnsyncedBytes(readTrace());
    if (!keepsEvidence) deleteMatchingFiles(server.dataDir, "{cache.sqlite*,ledger}");
    command.splice(0, Infinity, process.execPath, CLI_PATH);
    await server.start();
  }

  async function listLostCalls() {
    const lostCalls = [];
    for (const call of acknowledgedCalls) {
      const checkpoint = await call.pollCheckpoint().catch(() => undefined);
      if (checkpoint?.decision?.reason !== call.checkpointId) lostCalls.push(call.checkpointId);
    }
    return lostCalls;
  }

  /** Acknowledges a call that is only in the journal, after others have reached their streams. */
  async function approveUnflushedCall() {
    await runLoad(64);
    // An operator's read flushes the journal.
    expect(await runCli(["log", ...server.operatorFlags])).toMatchObject({ status: 0 });
    process.kill(server.natsPid, "SIGSTOP");
    await approveCall(0);
  }

  return {
    server,
    acknowledgedCalls,
    runLoad,
    cutPower,
    restart,
    listLostCalls,
    approveUnflushedCall,
  };
}

/** Resolves once the next nats-server has been spawned. */
async function killNats(server) {
  const { natsPid } = server;
  process.kill(natsPid, "SIGKILL");
  await expect.poll(() => server.natsPid > 0 && server.natsPid !== natsPid).toBe(true);
}

it.each([20, 150, 400])(
  "loses nothing in a power cut after %i concurrent approvals",
  async (callCount) => {
    const { server, acknowledgedCalls, runLoad, cutPower, restart, listLostCalls } =
      await startTracedServer();
    await runLoad(callCount, cutPower);
    await restart({ keepsEvidence: true });
    expect(acknowledgedCalls.length).toBeGreaterThanOrEqual(callCount);
    expect(await listLostCalls()).toEqual([]);
    expect(await runCli(["verify", ...server.operatorFlags])).toMatchObject({ status: 0 });
  },
);

it("loses neither flushed nor unflushed commits in a power cut", async () => {
  const { approveUnflushedCall, restart, listLostCalls } = await startTracedServer();
  await approveUnflushedCall();
  await restart({ keepsEvidence: false });
  expect(await listLostCalls()).toEqual([]);
});

it("syncs what a killed nats-server has written, before the next one starts", async () => {
  const { server, runLoad, restart, listLostCalls } = await startTracedServer("fsync");
  await runLoad(20);
  expect(await runCli(["log", ...server.operatorFlags])).toMatchObject({ status: 0 });
  await killNats(server);
  await restart({ keepsEvidence: false });
  expect(await listLostCalls()).toEqual([]);
});

it("detects the loss of the unflushed call if the journal is not synced", async () => {
  const { acknowledgedCalls, approveUnflushedCall, restart, listLostCalls } =
    await startTracedServer("fdatasync");
  await approveUnflushedCall();
  await restart({ keepsEvidence: false });
  expect(await listLostCalls()).toEqual([acknowledgedCalls.at(-1).checkpointId]);
});

it("detects the loss of the flushed calls if the streams are not synced", async () => {
  const { server, acknowledgedCalls, approveUnflushedCall, restart, listLostCalls } =
    await startTracedServer("fsync");
  // This syncs the log's identity, whose loss would hide whether the commits are lost.
  await killNats(server);
  await expect.poll(() => runCli(["log", ...server.operatorFlags])).toMatchObject({ status: 0 });
  await approveUnflushedCall();
  await restart({ keepsEvidence: false });
  expect(await listLostCalls()).toContain(acknowledgedCalls[0].checkpointId);
});
