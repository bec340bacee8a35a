import { createHookFixture } from "@holdpoint/testkit/agents/createHookFixture";
import { createBashCall, FakeAgent } from "@holdpoint/testkit/agents/FakeAgent";
import { checkCommand, createPrefixRule } from "@holdpoint/testkit/agents/policyCalls";
import { TestMachine } from "@holdpoint/testkit/agents/TestMachine";
import { waitForPendingApproval } from "@holdpoint/testkit/api/waitForPendingApproval";
import { readStoreEntries, startBlockingProxy } from "@holdpoint/testkit/release/runDaemonScenario";
import { execFileSync } from "node:child_process";
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, it, onTestFinished } from "vitest";

let proxy: Awaited<ReturnType<typeof startBlockingProxy>>;
const { server, machine } = await createHookFixture(
  async (url) => (proxy = await startBlockingProxy(url)).url,
);
afterAll(() => proxy.close());
afterEach(() => void (proxy.blockedPaths = undefined));
const owner = await server.createRoleClient("owner");
await createPrefixRule(owner, "deny", "touch denied");
await createPrefixRule(owner, "ask", "touch asked");

const POLL_OPTIONS = { timeout: 20_000 };

const listHistory = async ({ sessionId }) =>
  (await owner.call("GET /v1/history", { query: { limit: 100 } })).entries.filter(
    ({ session }) => session?.sessionId === sessionId,
  );

describe("the policy cache", () => {
  it("applies a new rule to a running daemon, and one made while no daemon ran to the first call", async () => {
    const agent = new FakeAgent(machine);
    expect(await checkCommand(agent, "touch first")).toBe("none");
    await createPrefixRule(owner, "deny", "touch first");
    await expect.poll(() => checkCommand(agent, "touch first"), POLL_OPTIONS).toBe("deny");
    machine.killDaemon();
    await createPrefixRule(owner, "deny", "touch second");
    expect(await checkCommand(agent, "touch second")).toBe("deny");
  });

  it("applies severity overrides, also from its stored copy during an outage", async () => {
    const agent = new FakeAgent(machine);
    expect(await checkCommand(agent, "make reset-db")).toBe("ask");
    const matcher = { toolName: "Bash", match: "prefix" };
    const severityOverrides = [
      { severity: 5, matcher: { ...matcher, pattern: "./deploy.sh" } },
      { severity: 2, matcher: { ...matcher, pattern: "make reset-db" } },
    ];
    const body = { policy: { severityOverrides } };
    const { planHash } = await owner.call("POST /v1/policy/plan", { body });
    await owner.call("POST /v1/policy/apply", { body: { ...body, planHash } });
    await expect.poll(() => checkCommand(agent, "make reset-db"), POLL_OPTIONS).toBe("none");
    machine.killDaemon();
    proxy.blockedPaths = /./;
    expect(await checkCommand(agent, "./deploy.sh")).toBe("ask");
  });

  it("blocks calls during an outage if its copy is corrupt, until the server responds", async () => {
    const agent = new FakeAgent(machine);
    await checkCommand(agent, "ls");
    machine.killDaemon();
    writeFileSync(join(machine.daemonDirectory, "policy.json"), '{"policy":');
    proxy.blockedPaths = /./;
    const { status, stderr } = await agent.startHook("PreToolUse", createBashCall("ls"), "check")
      .exited;
    expect(status).toBe(2);
    expect(stderr).toContain(`no copy of its rules, and cannot fetch them from ${proxy.url}`);
    proxy.blockedPaths = undefined;
    await expect.poll(() => checkCommand(agent, "ls"), POLL_OPTIONS).toBe("none");
  });

  it("blocks calls on a machine that is not connected, until it connects", async () => {
    const newMachine = new TestMachine();
    onTestFinished(() => newMachine.dispose());
    await newMachine.runHoldpoint("install", "claude-code");
    const agent = new FakeAgent(newMachine);
    await expect(checkCommand(agent, "ls")).rejects.toThrow("Run `holdpoint connect URL`");
    const { token } = await server.createRoleClient("machine");
    await newMachine.runHoldpoint("connect", server.url, "--token", token);
    expect(await checkCommand(agent, "touch denied")).toBe("deny");
  });
});

describe("a local denial", () => {
  it("reaches History once after an outage and a daemon kill, without growing the session's state", async () => {
    const agent = new FakeAgent(machine);
    await agent.fireHook("UserPromptSubmit", { prompt_id: "turn", prompt: "Go" });
    await checkCommand(agent, "ls");
    proxy.blockedPaths = /./;
    const tool_input = { command: "touch denied huge", description: "x".repeat(2_000_000) };
    expect(await checkCommand(agent, "", { tool_input })).toBe("deny");
    machine.killDaemon();
    expect(await checkCommand(agent, "touch denied offline")).toBe("deny");
    await agent.fireHook("Stop", { prompt_id: "turn" });
    await agent.fireHook("SessionEnd", { reason: "logout" });
    for (const storeName of ["sessions", "denials"])
      expect(JSON.stringify(readStoreEntries(machine, storeName)).length).toBeLessThan(20_000);

    proxy.blockedPaths = undefined;
    await expect.poll(() => readStoreEntries(machine, "denials"), POLL_OPTIONS).toEqual([]);
    await expect
      .poll(() => listHistory(agent), POLL_OPTIONS)
      .toMatchObject([
        { result: "deny", deniedLocally: true, summary: "touch denied offline" },
        {
          result: "deny",
          deniedLocally: true,
          summary: expect.stringContaining("touch denied huge"),
        },
      ]);
  });
});

describe("an ask verdict", () => {
  it("gives its reason to the permission hook, also after a daemon restart", async () => {
    const agent = new FakeAgent(machine);
    expect(await checkCommand(agent, "touch asked restart")).toBe("ask");
    machine.killDaemon();
    const output = agent.fireHook("PermissionRequest", createBashCall("touch asked restart"));
    const approval = await waitForPendingApproval(owner, "touch asked restart");
    expect(approval.askReason).toContain("touch asked");
    await approval.decide();
    await output;
  });

  describe("for which the pre-tool hook waits", () => {
    function startHeadlessHook(agent, hook_event_name, call, ...args) {
      const payload = { session_id: agent.sessionId, cwd: machine.cwd, hook_event_name, ...call };
      return machine.spawnHook(["claude-code", ...args], payload);
    }

    it("raises one approval for the call, and another for an identical call", async () => {
      const agent = new FakeAgent(machine);
      const command = "touch asked once";
      for (const callId of ["first", "second"]) {
        const hook = startHeadlessHook(
          agent,
          "PreToolUse",
          createBashCall(command, callId),
          "check",
        );
        const approval = await waitForPendingApproval(owner, command);
        expect(approval.boundCallId).toBe(callId);
        await approval.decide();
        expect((await hook.exited).status).toBe(0);
        const { stdout } = await startHeadlessHook(
          agent,
          "PermissionRequest",
          createBashCall(command),
        ).exited;
        expect(stdout).toContain('"behavior":"allow"');
      }
    });

    it("does not reuse an approval for the same input in another directory", async () => {
      const agent = new FakeAgent(machine);
      const command = "touch asked elsewhere";
      const hook = startHeadlessHook(agent, "PreToolUse", createBashCall(command, "1"), "check");
      await (await waitForPendingApproval(owner, command)).decide();
      await hook.exited;
      const cwd = `${machine.cwd}/other`;
      const otherHook = startHeadlessHook(agent, "PermissionRequest", {
        ...createBashCall(command),
        cwd,
      });
      const approval = await waitForPendingApproval(owner, command);
      expect(approval.context.cwd).toBe(cwd);
      await approval.decide({ decision: "deny" });
      expect((await otherHook.exited).stdout).toContain('"behavior":"deny"');
    });

    it("withdraws the approval if the agent kills the launcher", async () => {
      const agent = new FakeAgent(machine);
      const hook = startHeadlessHook(
        agent,
        "PreToolUse",
        createBashCall("touch asked killed", "1"),
        "check",
      );
      await waitForPendingApproval(owner, "touch asked killed");
      hook.kill("SIGKILL");
      await expect
        .poll(() => listHistory(agent), POLL_OPTIONS)
        .toMatchObject([{ result: "expired" }]);
    });
  });
});

it("keeps a session's root after `cd`, and sends the current branch and the real paths", async () => {
  const root = join(realpathSync(machine.cwd), "api");
  const otherDirectory = join(realpathSync(machine.cwd), "other");
  const runGit = (...args) => execFileSync("git", args, { env: machine.env });
  runGit("init", "--quiet", "--initial-branch=main", root);
  mkdirSync(otherDirectory);
  symlinkSync(join(root, "missing.txt"), join(otherDirectory, "link.txt"));
  const agent = new FakeAgent(machine);
  await agent.fireHook("UserPromptSubmit", { cwd: root, prompt_id: "turn", prompt: "Go" });
  await checkCommand(agent, "ls", { cwd: root });
  runGit("-C", root, "switch", "--quiet", "--create", "feature");

  const call = { tool_name: "Write", tool_input: { file_path: "link.txt", content: "" } };
  const output = agent.fireHook("PermissionRequest", { ...call, cwd: otherDirectory });
  const approval = await waitForPendingApproval(owner, "link.txt");
  expect(approval.session).toMatchObject({ projectRoot: root, label: "api (feature): Go" });
  const [, { call: storedCall }] = readStoreEntries(machine, "cards").find(
    ([, request]) => request.call.sessionId === agent.sessionId,
  );
  expect(storedCall.context).toMatchObject({
    cwd: otherDirectory,
    projectRoot: root,
    home: machine.env.HOME,
    realPaths: [{ path: join(otherDirectory, "link.txt"), realPath: join(root, "missing.txt") }],
  });
  await approval.decide();
  await output;
});

it("ranks the checkout of a bare name 5 only if that path exists", async () => {
  const cwd = join(realpathSync(machine.env.HOME), "checkout-project");
  mkdirSync(join(cwd, "src"), { recursive: true });
  const agent = new FakeAgent(machine);
  await agent.fireHook("UserPromptSubmit", { cwd, prompt_id: "turn", prompt: "Go" });
  expect(await checkCommand(agent, "git checkout main", { cwd })).toBe("none");

  const call = { ...createBashCall("git checkout src"), cwd };
  const output = agent.fireHook("PermissionRequest", call);
  const approval = await waitForPendingApproval(owner, "git checkout src");
  expect(approval.riskDescriptor.severity).toBe(5);
  await approval.decide();
  await output;
});

it("ranks the removal of a directory below 5 only if git ignores it", async () => {
  const root = join(realpathSync(machine.env.HOME), "ignoring-project");
  mkdirSync(join(root, "dist"), { recursive: true });
  execFileSync("git", ["init", "--quiet", root], { env: machine.env });
  writeFileSync(join(root, ".gitignore"), "dist/\n");
  const agent = new FakeAgent(machine);
  await agent.fireHook("UserPromptSubmit", { cwd: root, prompt_id: "turn", prompt: "Go" });
  expect(await checkCommand(agent, "rm -rf build", { cwd: root })).toBe("ask");
  expect(await checkCommand(agent, "rm -rf dist", { cwd: root })).toBe("none");

  const output = agent.fireHook("PermissionRequest", {
    ...createBashCall("rm -rf dist"),
    cwd: root,
  });
  const approval = await waitForPendingApproval(owner, "rm -rf dist");
  expect(approval.riskDescriptor).toMatchObject({
    severity: 2,
    reason: "deletes dist, which is git-ignored build output",
  });
  await approval.decide();
  await output;
});
