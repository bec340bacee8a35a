import { runCli, spawnCli, createTempDirectory } from "@holdpoint/testkit/system/cli";
import { submitTestDecision } from "@holdpoint/testkit/api/checkpoints";
import { waitForPendingApproval } from "@holdpoint/testkit/api/waitForPendingApproval";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";

const server = await TestServer.start();
afterAll(() => server.dispose());
const approver = await server.createRoleClient("approver");
const env = {
  HOLDPOINT_URL: server.url,
  HOLDPOINT_TOKEN: (await server.createRoleClient("machine")).token,
};

function startGate(...args) {
  const cwd = createTempDirectory();
  return {
    cwd,
    result: runCli(["gate", ...args], { env, cwd }),
    approval: waitForPendingApproval(approver, cwd),
  };
}

it("runs the command once across a server crash and forwards its output and exit code", async () => {
  const { cwd, result, approval } = startGate(
    "--",
    "sh",
    "-c",
    "echo ran >> log; echo out; exit 3",
  );
  await approval;
  await server.kill();
  await server.start();
  expect(readdirSync(cwd)).toEqual([]);
  await (await approval).decide();
  expect(await result).toMatchObject({ status: 3, stdout: "out\n" });
  expect(readFileSync(join(cwd, "log"), "utf8")).toBe("ran\n");
  expect((await (await approval).fetchLatest()).executionOutcome).toEqual({
    disposition: "failed",
    detail: "Exit code 3",
  });
});

it("displays arguments quoted and runs them without a shell", async () => {
  const { cwd, result, approval } = startGate("--", "touch", "--", "$(touch x); y", "--help");
  expect((await approval).input).toEqual({ command: "touch -- '$(touch x); y' --help" });
  await (await approval).decide();
  expect((await result).status).toBe(0);
  expect(readdirSync(cwd)).toEqual(["$(touch x); y", "--help"]);
});

it("runs the edited command instead of the original", async () => {
  const { cwd, result, approval } = startGate("--", "touch", "original");
  await (await approval).decide({ updatedInput: { command: "touch edited" } });
  expect((await result).status).toBe(0);
  expect(readdirSync(cwd)).toEqual(["edited"]);
});

it("exits with 77 when a deny rule matches the command, or a denial follows a vetoed edit", async () => {
  const owner = await server.createRoleClient("owner");
  const matcher = { toolName: "Bash", match: "prefix", pattern: "mkdir" };
  await owner.call("POST /v1/rules", {
    body: { effect: "deny", matcher, scope: { type: "account" } },
  });
  const expectedResult = { status: 77, stderr: expect.stringContaining("a rule forbids") };
  const { cwd, result, approval } = startGate("--", "touch", "original");
  const { decide } = await approval;
  await expect(decide({ updatedInput: { command: "mkdir edited" } })).rejects.toMatchObject({
    code: "edit_vetoed",
  });
  await decide({ decision: "deny" });
  expect(await runCli(["gate", "--", "mkdir", "x"], { env, cwd })).toMatchObject(expectedResult);
  expect((await result).status).toBe(77);
  expect(readdirSync(cwd)).toEqual([]);
});

it("exits with 77 when denied and escapes control and bidirectional characters in the reason", async () => {
  const { cwd, result, approval } = startGate("--", "touch", "x");
  await (await approval).decide({ decision: "deny", reason: "Not now\u001b[2J\u202e" });
  expect(await result).toMatchObject({
    status: 77,
    stderr: expect.stringContaining(String.raw`Not now\u001b[2J\u202e`),
  });
  expect((await result).stderr).not.toContain("\u001b");
  expect((await result).stderr).toContain("Denied by approver.");
  expect(readdirSync(cwd)).toEqual([]);
});

it("waits for a group's approvals, and prints the link and the approvers on stderr", async () => {
  const owner = await server.createRoleClient("owner");
  const secondApprover = await server.createRoleClient("approver", { name: "second\u202e" });
  const profiles = await Promise.all(
    [approver, secondApprover].map(({ call }) => call("GET /v1/me")),
  );
  await owner.call("POST /v1/groups", {
    body: { name: "sre", memberIds: profiles.map(({ id }) => id) },
  });
  const gate = startGate("--group", "sre", "--approvals", "2", "--", "echo", "out");
  const approval = await gate.approval;
  await expect(submitTestDecision(owner, approval)).rejects.toMatchObject({ code: "not_eligible" });
  await approval.decide();
  await submitTestDecision(secondApprover, approval);
  const { status, stdout, stderr } = await gate.result;
  expect({ status, stdout }).toEqual({ status: 0, stdout: "out\n" });
  expect(stderr).toContain("It needs 2 approvals from sre.");
  expect(stderr).toContain(`${server.url}/approvals/${approval.checkpointId}\n`);
  expect(stderr).toContain(String.raw`Approved by approver, second\u202e.`);
});

it("refuses an edit with --no-edits", async () => {
  const { result, approval } = startGate("--no-edits", "--", "true");
  const { decide } = await approval;
  await expect(decide({ updatedInput: { command: "false" } })).rejects.toMatchObject({
    code: "edit_not_allowed",
  });
  await decide();
  expect((await result).status).toBe(0);
});

it("exits with 127 for a missing program", async () => {
  const { result, approval } = startGate("--", "no-such-program");
  await (await approval).decide();
  expect((await result).status).toBe(127);
});

it("withdraws its approval request on SIGTERM", async () => {
  const child = spawnCli(["gate", "--", "touch", "interrupted"], {
    env,
    cwd: createTempDirectory(),
  });
  const approval = await waitForPendingApproval(approver, "interrupted");
  child.kill("SIGTERM");
  await once(child, "exit");
  expect(await approval.fetchLatest()).toMatchObject({
    status: "expired",
    expiryReason: "withdrawn",
  });
});

it("expires only the killed process's request in a shared session after SIGKILL", async () => {
  const survivor = startGate("--session", "shared", "--", "true");
  const child = spawnCli(["gate", "--session", "shared", "--", "touch", "killed"], {
    env,
    cwd: createTempDirectory(),
  });
  const approval = await waitForPendingApproval(approver, "killed");
  await survivor.approval;
  child.kill("SIGKILL");
  await expect
    .poll(approval.fetchLatest)
    .toMatchObject({ status: "expired", expiryReason: "agent_gone" });
  await (await survivor.approval).decide();
  expect((await survivor.result).status).toBe(0);
});

it("does not run the command without a credential, a decision or a server", async () => {
  const cwd = createTempDirectory();
  const runGate = (env) => runCli(["gate", "--timeout", "1", "--", "touch", "x"], { env, cwd });
  expect(await runGate({})).toMatchObject({
    status: 69,
    stderr: expect.stringContaining("connect"),
  });
  expect((await runGate(env)).status).toBe(75);
  await server.stop();
  expect((await runGate(env)).status).toBe(75);
  expect(readdirSync(cwd)).toEqual([]);
});
