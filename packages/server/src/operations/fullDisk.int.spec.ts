import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { runCli, createTempDirectory } from "@holdpoint/testkit/system/cli";
import { createSmallDiskFixture } from "@holdpoint/testkit/system/smallDisk";
import { resolveNatsServerPath } from "@holdpoint/testkit/nats/resolveNatsServerPath";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it, onTestFinished } from "vitest";

const disk = await createSmallDiskFixture();
afterAll(() => disk.dispose());
const server = await disk.server.start();

const runOperatorCommand = (...args) =>
  runCli([...args, ...server.operatorFlags], { command: disk.command });
const createClient = async (role) =>
  server.createTokenClient(
    (await runOperatorCommand("token", "create", "--role", role)).stdout.trim(),
  );
const [machine, approver] = await Promise.all([createClient("machine"), createClient("approver")]);
const acknowledgedCalls = [];

async function runRoundTrip(sessionIndex) {
  const call = await openTestCheckpoint(machine, { sessionId: `session ${sessionIndex}` });
  await Promise.all([call.pollCheckpoint(1), call.decide(approver, { reason: call.checkpointId })]);
  acknowledgedCalls.push(call);
}

const runForEachSession = (action) =>
  Promise.all(Array.from({ length: 16 }, (_, sessionIndex) => action(sessionIndex)));

/**
 * Fills the disk during writes, so that the cache has an unsaved batch. Returns each loop's error.
 */
async function writeUntilRejected() {
  const fillThreshold = acknowledgedCalls.length + 40;
  return runForEachSession(async (sessionIndex) => {
    try {
      for (;;) {
        await runRoundTrip(sessionIndex);
        if (acknowledgedCalls.length >= fillThreshold) disk.fillDisk();
      }
    } catch (error) {
      return error;
    }
  });
}

const getReadinessStatus = async () => (await fetch(`${server.url}/readyz`)).status;

/** The journal can accept writes before nats-server is restarted, so each step may need a retry. */
async function expectRecovery() {
  await expect.poll(() => runForEachSession(runRoundTrip), { timeout: 40_000 }).toHaveLength(16);
  await expect.poll(getReadinessStatus).toBe(200);
  for (const call of acknowledgedCalls)
    expect((await call.pollCheckpoint()).decision.reason).toBe(call.checkpointId);
  await expect.poll(() => runOperatorCommand("verify")).toMatchObject({ status: 0 });
}

/** Repeats `writeUntilRejected` if the cache saved its last batch before the disk was full. */
async function writeUntilCacheFails() {
  const errors = await writeUntilRejected();
  // nats-server frees the files of a batch that failed.
  disk.fillDisk();
  // A list query saves the pending batch first.
  const [listing] = await Promise.allSettled([approver.call("GET /v1/approvals")]);
  if (listing.status === "rejected") return errors;
  disk.freeDiskSpace();
  await expectRecovery();
  return writeUntilCacheFails();
}

it("returns 503 while the disk is full, and recovers without a restart when space is freed", async () => {
  const errors = await writeUntilCacheFails();
  expect(errors.map(({ status }) => status)).toEqual(Array(16).fill(503));
  expect(errors.map(({ message }) => message).join()).toMatch(/full|no space|too large|I\/O/);
  await expect.poll(() => server.log).toContain("Cannot write the SQLite cache");
  expect(await getReadinessStatus()).toBe(503);
  disk.freeDiskSpace();
  await expectRecovery();
}, 120_000);

it("loses no acknowledged write when killed while the disk is full", async () => {
  await writeUntilRejected();
  server.sendSignal("SIGSTOP");
  disk.freeDiskSpace();
  await server.kill();
  await server.start();
  await expectRecovery();
}, 120_000);

it("restarts a nats-server that logs a critical write error", async () => {
  // A full disk does not always cause this error, so a wrapper script prints it on the first
  // start and then executes the real nats-server.
  const scriptPath = join(createTempDirectory(), "nats-server");
  writeFileSync(
    scriptPath,
    `#!/bin/sh
     [ "$1" = -c ] && mkdir "$0.logged" 2>/dev/null && echo "[ERR] Critical write error: no space" >&2
     exec "${await resolveNatsServerPath()}" "$@"`,
    { mode: 0o755 },
  );
  const failingServer = await TestServer.start({ args: ["--nats-server", scriptPath] });
  onTestFinished(() => failingServer.dispose());
  await expect.poll(() => failingServer.log).toContain("is being restarted");
  await expect
    .poll(
      async () =>
        (await openTestCheckpoint(await failingServer.createRoleClient("machine"))).status,
    )
    .toBe("pending");
});
