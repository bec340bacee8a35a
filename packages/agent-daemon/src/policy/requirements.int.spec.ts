import { createHookFixture } from "@holdpoint/testkit/agents/createHookFixture";
import { createBashCall, FakeAgent } from "@holdpoint/testkit/agents/FakeAgent";
import {
  checkCommand,
  createPrefixRule,
  createRequirementRule,
} from "@holdpoint/testkit/agents/policyCalls";
import { createCheckpointBody, submitTestDecision } from "@holdpoint/testkit/api/checkpoints";
import { waitForPendingApproval } from "@holdpoint/testkit/api/waitForPendingApproval";
import { readStoreEntries, startBlockingProxy } from "@holdpoint/testkit/release/runDaemonScenario";
import { createTempDirectory } from "@holdpoint/testkit/system/cli";
import { randomUUID } from "node:crypto";
import { SOCKET_FILE } from "@holdpoint/harnesses/hook/protocol";
import { once } from "node:events";
import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, afterEach, describe, expect, it } from "vitest";

let proxy;
const { server, machine, approverClient, agentClient } = await createHookFixture(
  async (url) => (proxy = await startBlockingProxy(url)).url,
);
afterAll(() => proxy.close());
afterEach(() => void (proxy.blockedPaths = undefined));
const owner = await server.createRoleClient("owner");
await createPrefixRule(owner, "ask", "touch");
await createRequirementRule(owner, "touch shared");

const directory = realpathSync(createTempDirectory());
const [linkPath, targetPath] = [join(directory, "current"), join(directory, "release-1")];
mkdirSync(targetPath);
symlinkSync(targetPath, linkPath);
await owner.call("POST /v1/rules", {
  body: {
    effect: "ask",
    matcher: { toolName: "Write", match: "folder", pattern: linkPath },
    scope: { type: "account" },
    requiredApprovalCount: 2,
  },
});

async function approveTwice(command) {
  const approval = await waitForPendingApproval(owner, command);
  await approval.decide();
  expect(await approval.fetchLatest()).toMatchObject({ status: "pending" });
  await submitTestDecision(approverClient, approval);
}

/** Leaves the daemon with the current rules on disk, and unable to fetch newer ones. */
async function freezeRules(agent) {
  await checkCommand(agent, "ls");
  proxy.blockedPaths = /^\/v1\/policy/;
  machine.killDaemon();
}

const waitForStoredRequest = (command) =>
  expect.poll(() => JSON.stringify(readStoreEntries(machine, "cards"))).toContain(command);

describe("Claude Code at a terminal", () => {
  it("opens no dialog during an outage or after a daemon restart, and keeps the first vote", async () => {
    const agent = new FakeAgent(machine);
    await checkCommand(agent, "ls");
    proxy.blockedPaths = /./;
    const decision = checkCommand(agent, "touch shared offline");
    await waitForStoredRequest("touch shared offline");
    proxy.blockedPaths = undefined;
    const approval = await waitForPendingApproval(owner, "touch shared offline");
    await approval.decide();
    machine.killDaemon();
    await submitTestDecision(approverClient, approval);
    expect(await decision).toBe("allow");
  });

  it("needs the votes of a rule whose directory is a symbolic link to the call's", async () => {
    const decision = checkCommand(new FakeAgent(machine), `tee ${targetPath}/linked-file`);
    await approveTwice("linked-file");
    expect(await decision).toBe("allow");
  });

  it("does not run an approved retry of a call that has since gained a requirement", async () => {
    const agent = new FakeAgent(machine);
    const offer = agent.fireHook("PermissionDenied", createBashCall("touch retried", "refused"));
    await (await waitForPendingApproval(owner, "touch retried")).decide();
    await offer;
    await createRequirementRule(owner, "touch retried");
    const decision = checkCommand(agent, "touch retried", { tool_use_id: "retried-call" });
    await approveTwice("retried-call");
    expect(await decision).toBe("allow");
  });

  it("waits for new votes if a voter is removed before the claim", async () => {
    const voter = await server.createRoleClient("approver", { name: "Removed voter" });
    const { id: memberId } = await voter.call("GET /v1/me");
    proxy.blockedPaths = /\/claim$/;
    const decision = checkCommand(new FakeAgent(machine), "touch shared invalidated");
    const approval = await waitForPendingApproval(owner, "touch shared invalidated");
    await submitTestDecision(voter, approval);
    await approval.decide();
    await owner.call("DELETE /v1/members/:memberId", { params: { memberId } });
    proxy.blockedPaths = undefined;
    await expect.poll(approval.fetchLatest).toMatchObject({ status: "pending", rev: 2 });
    await approval.decide({ rev: 2 });
    await submitTestDecision(approverClient, approval, { rev: 2 });
    expect(await decision).toBe("allow");
  });

  it("closes an open dialog when a rule gives its call a requirement", async () => {
    const agent = new FakeAgent(machine);
    const output = agent.fireHook("PermissionRequest", createBashCall("mkdir tightened"));
    const approval = await waitForPendingApproval(owner, "mkdir tightened");
    await createRequirementRule(owner, "mkdir tightened");
    expect((await output).hookSpecificOutput.decision).toMatchObject({
      behavior: "deny",
      message: expect.stringContaining("needs 2 approvals"),
    });
    await expect.poll(approval.fetchLatest).toMatchObject({ status: "expired" });
  });

  it("closes the dialog of a call whose requirement only the server knows, and holds its repeat", async () => {
    const agent = new FakeAgent(machine);
    await freezeRules(agent);
    await createRequirementRule(owner, "mkdir unknown");
    expect(await checkCommand(agent, "mkdir unknown")).toBe("none");
    const output = await agent.fireHook("PermissionRequest", createBashCall("mkdir unknown"));
    expect(output.hookSpecificOutput.decision.behavior).toBe("deny");
    const decision = checkCommand(agent, "mkdir unknown", { tool_use_id: "repeated-call" });
    await approveTwice("repeated-call");
    expect(await decision).toBe("allow");
  });

  it("opens no dialog for a cached ask rule that the server cannot confirm", async () => {
    const agent = new FakeAgent(machine);
    await freezeRules(agent);
    await createRequirementRule(owner, "touch unconfirmed");
    const decision = checkCommand(agent, "touch unconfirmed");
    await approveTwice("touch unconfirmed");
    expect(await decision).toBe("allow");
  });

  it("denies the call before a hook with a short timeout expires", async () => {
    const agent = new FakeAgent(machine);
    await checkCommand(agent, "ls");
    // The entry of b27ae53 has a timeout of 30 s. The request says that most of it has passed.
    const payload = {
      session_id: randomUUID(),
      cwd: machine.cwd,
      hook_event_name: "PreToolUse",
      ...createBashCall("touch shared slow", "slow"),
    };
    const socket = connect(join(machine.daemonDirectory, SOCKET_FILE));
    const request = {
      id: "slow-hook",
      build: 0,
      harness: "claude-code",
      args: ["routine"],
      env: { CLAUDE_CODE_ENTRYPOINT: "cli" },
      parentPid: process.pid,
      input: JSON.stringify(payload),
      waitedMs: 27_900,
    };
    socket.write(`${JSON.stringify(request)}\n`);
    const [line] = await once(createInterface({ input: socket }), "line");
    socket.destroy();
    expect(JSON.parse(JSON.parse(line).stdout).hookSpecificOutput).toMatchObject({
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("in time"),
    });
  });
});

it("does not leave a call with a requirement to the prompt of Codex at the desk", async () => {
  const payload = {
    session_id: randomUUID(),
    cwd: machine.cwd,
    hook_event_name: "PermissionRequest",
    ...createBashCall("touch shared codex"),
  };
  const { stdout } = await machine.spawnHook(["codex"], payload).exited;
  expect(JSON.parse(stdout).hookSpecificOutput.decision.behavior).toBe("deny");
});

it.each(["opencode", "pi"])(
  "names what %s awaits, and denies a request that races its prompt",
  async (harness) => {
    const identity = { sessionId: randomUUID(), cwd: machine.cwd, pid: process.pid };
    const args = [{ toolName: "bash", input: { command: `touch shared ${harness}` } }];
    const callDaemon = async (method) =>
      JSON.parse((await machine.spawnHook([harness], { identity, method, args }).exited).stdout)
        .result;
    expect((await callDaemon("checkToolCall")).waitNotice).toContain("for 2 approvals");
    // A plugin of b27ae53 sends only this request.
    expect(await callDaemon("ask")).toMatchObject({ type: "deny" });
  },
);

it("denies the request of a daemon that predates enforcement, whose prompt would stay open", async () => {
  const openCheckpoint = async (command) => {
    const sessionId = randomUUID();
    const headers = { "x-holdpoint-version": "0.1.0" };
    await agentClient.call("PUT /v1/sessions/:sessionId", {
      params: { sessionId },
      headers,
      body: { harness: "claude-code" },
    });
    const body = createCheckpointBody({ sessionId, toolName: "Bash", input: { command } });
    return agentClient.call("POST /v1/checkpoints", { headers, body });
  };
  expect((await openCheckpoint("touch shared released")).decision).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("Upgrade Holdpoint"),
  });
  expect((await openCheckpoint("touch released")).status).toBe("pending");
});
