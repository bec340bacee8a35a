import { TestMachine } from "@holdpoint/testkit/agents/TestMachine";
import { startGateFixture } from "@holdpoint/testkit/server/startGateFixture";
import { CLI_PATH, runCli, spawnCli, stopChildProcess } from "@holdpoint/testkit/system/cli";
import { TestTerminal } from "@holdpoint/testkit/system/TestTerminal";
import { createInterface } from "node:readline";
import { afterEach, describe, expect, it, onTestFinished } from "vitest";

const { server, machine, approver, openGate, getApproval } = await startGateFixture();
const owner = await server.createRoleClient("owner");

const createEnv = ({ token }) => ({ HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: token });
const runAs = (member, ...args) => runCli(args, { env: createEnv(member) });
const runJson = async (...args) => JSON.parse((await runAs(approver, ...args, "--json")).stdout);
const getStatus = async ({ checkpointId }) => (await getApproval(checkpointId)).status;

const openedGates = [];
async function openCall(fields) {
  openedGates.push(await openGate(fields));
  return openedGates.at(-1);
}
const openCommand = (command, fields) => openCall({ input: { command }, ...fields });

afterEach(async () => {
  for (const { agentRequest } of openedGates.splice(0))
    await machine.call("POST /v1/checkpoints/:checkpointId/expire", agentRequest);
});

function createAskRule(pattern, requirement) {
  const matcher = { toolName: "Bash", match: "prefix", pattern };
  const body = { effect: "ask", matcher, scope: { type: "account" }, ...requirement };
  return owner.call("POST /v1/rules", { body });
}

describe("without a terminal", () => {
  it("lists a whole call, escaped, and approves it by prefix only with its binding", async () => {
    const command = `echo ${"x".repeat(100_000)}\u001B[2J\u202E; tail-marker`;
    const gate = await openCommand(command, { context: { cwd: "/srv/app" } });
    const { stdout } = await runAs(approver, "inbox");
    expect(stdout.replaceAll(/\n {10}┊ /g, "")).toContain("x⟨U+001B⟩[2J⟨U+202E⟩; tail-marker");
    expect(stdout).toContain("Directory │ /srv/app");
    const [{ input, binding }] = (await runJson("inbox")).approvals;
    expect(input).toEqual({ command });

    const prefix = gate.checkpointId.slice(0, 11);
    expect((await runAs(approver, "approve", prefix)).stderr).toContain("--binding");
    expect((await runAs(approver, "approve", prefix, "--binding", "0")).stderr).toContain(
      "does not match",
    );
    expect(await getStatus(gate)).toBe("pending");
    expect(await runJson("approve", prefix, "--binding", binding)).toMatchObject({
      result: "decided",
    });
    expect((await gate.pollCheckpoint()).decision.decision).toBe("approve");
  });

  it("approves a whole id, but not again after the call is reopened", async () => {
    const gate = await openCommand("make deploy");
    const { stdout } = await runAs(approver, "approve", gate.checkpointId);
    expect(stdout).toMatch(/Command +│ make deploy\n[^]*Approved by approver/);
    const [, binding] = /Binding +│ (\w+)/.exec(stdout);
    const body = { reason: "tool_unavailable" };
    await machine.call("POST /v1/checkpoints/:checkpointId/reopen", { ...gate.agentRequest, body });
    for (const flags of [[], ["--binding", binding]])
      expect((await runAs(approver, "approve", gate.checkpointId, ...flags)).status).toBe(1);
    expect(await getStatus(gate)).toBe("pending");
  });

  it("denies with a reason, and tells a later member who decided", async () => {
    const gate = await openCommand("make deploy");
    const prefix = gate.checkpointId.slice(0, 11);
    expect((await runAs(owner, "deny", prefix, "--reason", "Not today")).status).toBe(0);
    expect((await gate.pollCheckpoint()).decision).toMatchObject({
      decision: "deny",
      reason: "Not today",
    });
    expect(await runAs(approver, "approve", prefix)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Denied by owner: "Not today"'),
    });
  });

  it("rejects a plan, resumes a paused task, and points to the app for questions", async () => {
    const withoutTool = { toolName: undefined, toolCallId: undefined };
    const plan = await openCall({ gateKind: "plan_review", input: { plan: "Rewrite it" } });
    expect((await runJson("deny", plan.checkpointId)).decision.decision).toBe("reject");
    const pause = await openCall({ gateKind: "resource_limit", ...withoutTool });
    expect((await runJson("approve", pause.checkpointId)).decision.decision).toBe("resume");
    const { checkpointId } = await openCall({
      toolName: "AskUserQuestion",
      input: { questions: [] },
    });
    expect((await runAs(approver, "approve", checkpointId)).stderr).toContain(
      `${server.url}/approvals/${checkpointId}`,
    );
  });

  it("says that a vote does not decide, and who is awaited", async () => {
    await createAskRule("terraform apply", { requiredApprovalCount: 2 });
    const gate = await openCommand("terraform apply");
    expect(await runAs(approver, "approve", gate.checkpointId)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(
        "(1 of 2 approvals). The call is not approved yet. Awaiting Owner and owner.",
      ),
    });
    expect((await runAs(owner, "approve", gate.checkpointId)).stdout).toMatch(
      /Voted +│ approver.*\nAwaiting +│ Owner and owner\n[^]*Approved by approver and owner\./,
    );
  });

  it("counts a member's login and their other credential as one voter", async () => {
    await createAskRule("pulumi up", { requiredApprovalCount: 2 });
    const gate = await openCommand("pulumi up");
    const { code } = await approver.call("POST /v1/sign-in-codes");
    const login = await approver.call("POST /v1/sign-in/terminal", {
      body: { code, lifetimeHours: 1 },
    });
    await gate.decide(approver);
    expect(await runAs(login, "approve", gate.checkpointId)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("(1 of 2 approvals). The call is not approved yet."),
    });
    expect(await getStatus(gate)).toBe("pending");
  });

  it("points to the app for a passkey, and lists and revokes that rule", async () => {
    const { ruleId } = await createAskRule("helm upgrade", { requirePasskey: true });
    const { checkpointId } = await openCommand("helm upgrade app");
    expect((await runAs(approver, "approve", checkpointId)).stderr).toMatch(/passkey.*in the app/);
    expect((await runAs(approver, "rules")).stdout).toMatch(
      /Always ask before .*helm upgrade[^]*Requires +│ .*passkey/,
    );
    const { stdout } = await runAs(owner, "rules", "revoke", ruleId.slice(0, -4), "--json");
    expect(JSON.parse(stdout)).toEqual({ ruleId, revoked: true });
  });

  it("refuses a machine's token", async () => {
    const gate = await openCommand("make deploy");
    expect((await runAs(machine, "approve", gate.checkpointId)).stderr).toContain(
      "token of the machine",
    );
    expect(await getStatus(gate)).toBe("pending");
  });

  it("follows the inbox across a restart", async () => {
    const child = spawnCli(["inbox", "--watch", "--json"], { env: createEnv(approver) });
    onTestFinished(() => stopChildProcess(child, "SIGTERM"));
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const readEvent = async () => JSON.parse((await lines.next()).value);
    expect(await readEvent()).toEqual({ event: "synced" });
    const gate = await openCommand("make deploy");
    expect(await readEvent()).toMatchObject({
      event: "pending",
      approval: { input: { command: "make deploy" } },
    });
    await server.stop();
    await server.start();
    await gate.decide(owner);
    let event = await readEvent();
    while (event.event === "synced") event = await readEvent();
    expect(event).toMatchObject({ event: "settled", message: "Approved by owner." });
  });
});

describe("in a terminal", () => {
  async function startTerminal(...args) {
    const testMachine = new TestMachine(createEnv(approver));
    const terminal = await TestTerminal.start(testMachine, [process.execPath, CLI_PATH, ...args]);
    onTestFinished(() => {
      terminal.close();
      return testMachine.dispose();
    });
    async function requestCode(key) {
      terminal.pressKey(key);
      await terminal.waitForText(", or Esc");
      return /^Type (\d\d) to/m.exec(terminal.screen)[1];
    }
    return { terminal, requestCode };
  }

  it("approves a long call after its end is displayed", async () => {
    const gate = await openCommand(`ls${"\n".repeat(70)}tail-marker`);
    const { terminal, requestCode } = await startTerminal("approve", gate.checkpointId);
    await terminal.waitForText("have not been displayed");
    terminal.pressKey("a");
    await terminal.waitForText("Read to the end");
    terminal.pressKey("Space");
    await terminal.waitForText("│ tail-marker");
    terminal.pressKey(await requestCode("a"));
    await terminal.waitForText("Approved by approver.");
    expect(await getStatus(gate)).toBe("resolved");
  });

  it("tells the loser of a race who decided", async () => {
    const gate = await openCommand("make deploy");
    const { terminal, requestCode } = await startTerminal("approve", gate.checkpointId);
    await terminal.waitForText("a approve");
    const code = await requestCode("a");
    await gate.decide(owner, { decision: "deny" });
    terminal.pressKey(code);
    await terminal.waitForText("No longer waiting. Denied by owner.");
    expect((await gate.pollCheckpoint()).decision.decision).toBe("deny");
  });

  it("never gives a newly arrived call the keys for another", async () => {
    const first = await openCommand("make first");
    const { terminal, requestCode } = await startTerminal("inbox", "--watch");
    await terminal.waitForText("make first");
    terminal.pressKey("j");
    const second = await openCommand("git push --force origin main");
    await terminal.waitForText("2 waiting");
    terminal.pressKey("Enter");
    await terminal.waitForText("│ make first");
    const code = await requestCode("a");
    await first.decide(owner);
    await terminal.waitForText("No longer waiting. Approved by owner.");
    for (const key of [code, "q", "Enter", "a", code, "j", "Enter"]) terminal.pressKey(key);
    await terminal.waitForText("│ git push --force");
    expect(await getStatus(second)).toBe("pending");

    terminal.pressKey(await requestCode("d"));
    await terminal.submitLine("Use a branch");
    await terminal.waitForText('Denied by approver: "Use a branch"');
    expect((await second.pollCheckpoint()).decision.reason).toBe("Use a branch");
  });
});
