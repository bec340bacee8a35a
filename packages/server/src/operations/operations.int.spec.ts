import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { runCli, createTempDirectory } from "@holdpoint/testkit/system/cli";
import { NatsProcess } from "@holdpoint/testkit/nats/NatsProcess";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";

const server = await TestServer.start();
afterAll(() => server.dispose());
const machine = await server.createRoleClient("machine");
const approver = await server.createRoleClient("approver");
const largeInput = { text: "line\n".repeat(200_000) };
const pendingCall = await openTestCheckpoint(machine, { input: largeInput });

const runOperatorCommand = (targetServer, ...args) =>
  runCli([...args, ...targetServer.operatorFlags]);
const listApprovals = (query) => approver.call("GET /v1/approvals", { query });

function alterCache(statement) {
  using cache = new DatabaseSync(join(server.dataDir, "cache.sqlite"), { timeout: 5000 });
  cache.exec(statement);
}

/** Runs `operation` during concurrent approval round trips. A failed round trip fails the test. */
async function runUnderLoad(operation) {
  const completedCalls = [];
  let isDone = false;
  const loops = Array.from({ length: 4 }, async (_, index) => {
    while (!isDone) {
      const call = await openTestCheckpoint(machine, { sessionId: `load ${index}` });
      await Promise.all([call.pollCheckpoint(25), call.decide(approver), listApprovals()]);
      completedCalls.push(call);
    }
  });
  await expect.poll(() => completedCalls.length).toBeGreaterThan(20);
  const callsBeforeOperation = [...completedCalls];
  const result = await operation().finally(() => (isDone = true));
  await Promise.all(loops);
  return { ...result, before: callsBeforeOperation, finished: completedCalls };
}

describe("verify and rebuild", () => {
  it("detect and repair a modified row while serving, with no failed request", async () => {
    await openTestCheckpoint(machine);
    const { nextCursor: cursor } = await listApprovals({ limit: 1 });
    const secondPage = await listApprovals({ cursor });
    expect((await runUnderLoad(() => runOperatorCommand(server, "verify"))).status).toBe(0);

    alterCache("UPDATE approval_queue SET machine_id = 'another'");
    expect(await runOperatorCommand(server, "verify")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("approval_queue"),
    });

    const { status, finished: completedCalls } = await runUnderLoad(() =>
      runOperatorCommand(server, "rebuild", "approval_queue"),
    );
    expect(status).toBe(0);
    for (const call of completedCalls)
      expect((await call.pollCheckpoint()).status).toBe("resolved");
    expect(JSON.parse((await runOperatorCommand(server, "verify", "--json")).stdout).ok).toBe(true);
    expect(await listApprovals({ cursor })).toEqual(secondPage);
  });

  it("list the valid projections when the name is unknown", async () => {
    expect(await runOperatorCommand(server, "rebuild", "queue")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("approval_queue"),
    });
  });

  it("are unnecessary after a projection's version changes", async () => {
    const before = await listApprovals();
    await server.stop();
    alterCache("DELETE FROM approval_queue; UPDATE projections SET version = 0");
    await server.start();
    await expect.poll(listApprovals).toEqual(before);
    expect((await runOperatorCommand(server, "verify")).status).toBe(0);
  });
});

describe("a backup taken under load", () => {
  const backupPath = join(createTempDirectory(), "holdpoint.backup");
  let decidedCalls;

  it("has file mode 0600", async () => {
    writeFileSync(join(server.dataDir, "secret.key"), "k".repeat(43));
    const { status, before } = await runUnderLoad(() =>
      runOperatorCommand(server, "backup", backupPath),
    );
    decidedCalls = before;
    expect(status).toBe(0);
    expect(statSync(backupPath).mode & 0o777).toBe(0o600);
  });

  it.each(["embedded", "external"])(
    "restores into an %s NATS, and passes verify",
    async (natsMode) => {
      const nats = natsMode === "external" ? await NatsProcess.startStandalone() : undefined;
      onTestFinished(() => nats?.kill());
      const restoredServer = new TestServer({ nats: nats?.url });
      onTestFinished(() => restoredServer.dispose());
      expect(await runOperatorCommand(restoredServer, "restore", backupPath)).toMatchObject({
        status: 0,
        stdout: expect.stringContaining("revoke"),
      });
      await restoredServer.start();

      const getApproval = ({ checkpointId: id }) =>
        restoredServer
          .createTokenClient(approver.token)
          .call("GET /v1/approvals/:id", { params: { id } });
      for (const call of decidedCalls)
        expect((await getApproval(call)).decision.decision).toBe("approve");
      const { status, input } = await getApproval(pendingCall);
      expect([status, input.text === largeInput.text]).toEqual(["expired", true]);
      const claimRequest = { ...decidedCalls[0].agentRequest, body: { claimId: "again" } };
      expect(
        await restoredServer
          .createTokenClient(machine.token)
          .call("POST /v1/checkpoints/:checkpointId/claim", claimRequest),
      ).toEqual({ claimed: false });
      expect(readFileSync(join(restoredServer.dataDir, "secret.key"), "utf8")).toBe("k".repeat(43));
      expect((await runOperatorCommand(restoredServer, "verify")).status).toBe(0);
    },
  );

  it("is rejected when truncated or missing, and never overwrites an existing log", async () => {
    const truncatedPath = `${backupPath}.truncated`;
    writeFileSync(truncatedPath, readFileSync(backupPath).subarray(0, -100));
    const getRestoreError = async (targetServer, path) =>
      (await runOperatorCommand(targetServer, "restore", path)).stderr;
    expect(await getRestoreError(new TestServer(), truncatedPath)).toContain(
      "not a usable Holdpoint backup",
    );
    expect(await getRestoreError(new TestServer(), `${backupPath}.missing`)).toContain(
      "no such file",
    );
    await server.stop();
    expect(await getRestoreError(server, backupPath)).toContain("already contains a log");
    await server.start();
    expect((await pendingCall.pollCheckpoint()).status).toBe("pending");
  });
});
