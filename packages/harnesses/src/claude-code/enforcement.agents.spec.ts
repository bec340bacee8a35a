import { getStateDirectory } from "../hook/paths.ts";
import {
  createClaudeCodeFixture,
  installClaudeCode,
  updateHookEntry,
} from "@holdpoint/testkit/agents/claudeCode";
import { INSTALL_TIMEOUT_MS } from "@holdpoint/testkit/agents/installAgent";
import { createRequirementRule } from "@holdpoint/testkit/agents/policyCalls";
import { submitTestDecision } from "@holdpoint/testkit/api/checkpoints";
import { createSessionClient } from "@holdpoint/testkit/api/createSessionClient";
import { waitForPendingApproval } from "@holdpoint/testkit/api/waitForPendingApproval";
import { createBashBlock, createToolUseBlock } from "@holdpoint/testkit/model/ScriptedModel";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, expect, it, vi } from "vitest";

vi.setConfig({ testTimeout: 120_000 });

const server = await TestServer.start();
afterAll(() => server.dispose());
const member = await server.createRoleClient("owner");

const ALLOW_BASH_FLAGS = ["--allowedTools", "Bash"];

beforeAll(async () => {
  await installClaudeCode();
  for (const [effect, pattern] of [
    ["deny", "touch denied"],
    ["ask", "touch asked"],
  ]) {
    const matcher = { toolName: "Bash", match: "prefix", pattern };
    await member.call("POST /v1/rules", { body: { effect, matcher, scope: { type: "account" } } });
  }
}, INSTALL_TIMEOUT_MS);

it.each([
  ["an allow list", ALLOW_BASH_FLAGS, "listed"],
  ["Claude Code's own permission request", [], "unlisted"],
])("runs the edit of an asked call under `claude -p` with %s", async (_, flags, name) => {
  const claude = await createClaudeCodeFixture(server, createBashBlock(`touch asked ${name}`));
  const run = claude.spawnPrintMode("Make a file", ...flags);
  const approval = await waitForPendingApproval(member, `touch asked ${name}`);
  await approval.decide({ updatedInput: { command: "touch edited" } });

  await run.exited;
  expect(approval.askReason).toContain("touch asked");
  expect(claude.readProjectFile("edited")).toBe("");
  expect(claude.readProjectFile("asked")).toBeUndefined();
  expect(claude.model.conversation).toContain("edited this call");
  await expect.poll(approval.fetchLatest).toMatchObject({ execution: "executed" });
});

it("does not run an asked call under `claude -p` after a denial or a stop", async () => {
  const steps = ["first", "second"].map((name) => createBashBlock(`touch asked ${name}`));
  const claude = await createClaudeCodeFixture(server, ...steps);
  const run = claude.spawnPrintMode("Make two files", ...ALLOW_BASH_FLAGS);
  const firstApproval = await waitForPendingApproval(member, "asked first");
  await firstApproval.decide({ decision: "deny", reason: "Wrong directory" });
  const { sessionId } = await waitForPendingApproval(member, "asked second");
  const session = createSessionClient(member, sessionId);
  await session.abortTurn();

  await run.exited;
  expect(claude.readProjectFile("asked")).toBeUndefined();
  expect(claude.model.requests).toHaveLength(2);
  expect(claude.model.conversation).toContain("Wrong directory");
  await expect.poll(session.fetchTurn).toMatchObject({ status: "aborted" });
});

it("runs a two-person call after two approvals, and never after a Yes at the terminal", async () => {
  const secondMember = await server.createRoleClient("approver");
  await createRequirementRule(member, "touch shared");
  const claude = await createClaudeCodeFixture(server, createBashBlock("touch shared"), "Made it.");
  const terminal = await claude.openTerminal("--permission-mode", "default");
  await terminal.submitLine("Make a file");
  const approval = await waitForPendingApproval(member, "touch shared");
  await terminal.waitForText("Waiting in Holdpoint for 2 approvals");
  expect(terminal.screen).not.toContain("Do you want to proceed?");
  terminal.pressKey("Enter");
  // The text appears in the input line, so Claude Code has also handled the Enter.
  await terminal.typeText("1 Yes");
  await approval.decide();
  expect(await approval.fetchLatest()).toMatchObject({ status: "pending" });
  expect(claude.readProjectFile("shared")).toBeUndefined();
  await submitTestDecision(secondMember, approval);
  await terminal.waitForText("Made it.");
  await terminal.waitForTextToClear("Waiting in Holdpoint");
  expect(claude.readProjectFile("shared")).toBe("");

  // A rule that arrives while the dialog is open closes the dialog.
  const lateCalls = ["touch tightened", "touch tightened repeat"].map(createBashBlock);
  claude.model.enqueueSteps(...lateCalls, "Made that too.");
  await terminal.submitLine(" and another file");
  await terminal.waitForText("Do you want to proceed?");
  await createRequirementRule(member, "touch tightened");
  await terminal.waitForText("Waiting in Holdpoint for 2 approvals");
  terminal.pressKey("Enter");
  await terminal.typeText("1 Yes again");
  const lateApproval = await waitForPendingApproval(member, "tightened repeat");
  expect(claude.readProjectFile("tightened")).toBeUndefined();
  await lateApproval.decide();
  await submitTestDecision(secondMember, lateApproval);
  await terminal.waitForText("Made that too.");
  expect(claude.readProjectFile("tightened")).toBe("");
});

it("enforces rules on a subagent's calls", async () => {
  const claude = await createClaudeCodeFixture(
    server,
    createToolUseBlock("Agent", { description: "Make", prompt: "Make", run_in_background: false }),
    createBashBlock("touch denied"),
    createBashBlock("touch asked delegated"),
  );
  const run = claude.spawnPrintMode("Delegate it", ...ALLOW_BASH_FLAGS);
  const approval = await waitForPendingApproval(member, "asked delegated");
  expect(claude.readProjectFile("asked")).toBeUndefined();
  await approval.decide();

  await run.exited;
  expect(approval.sourceTaskId).toBeDefined();
  expect(claude.readProjectFile("asked")).toBe("");
  expect(claude.readProjectFile("denied")).toBeUndefined();
});

it("keeps the session's project after `cd`, and reports the call's directory", async () => {
  const steps = ["cd nested", "touch asked nested"].map(createBashBlock);
  const claude = await createClaudeCodeFixture(server, ...steps);
  mkdirSync(join(claude.machine.cwd, "nested"));
  const run = claude.spawnPrintMode("Move", ...ALLOW_BASH_FLAGS);
  const approval = await waitForPendingApproval(member, "asked nested");
  await approval.decide();

  await run.exited;
  expect(approval.context.cwd).toBe(join(claude.machine.cwd, "nested"));
  expect(basename(approval.context.projectRoot)).toBe(basename(claude.machine.cwd));
});

it("blocks every call when the hook fails, and names the repair and the uninstall command", async () => {
  const claude = await createClaudeCodeFixture(server, createBashBlock("touch routine"));
  const launcherPath = join(getStateDirectory(claude.machine.env), "holdpoint-hook");
  const script = readFileSync(launcherPath, "utf8");
  writeFileSync(launcherPath, script.replace("hook.cjs", "deleted.cjs"));
  await claude.spawnPrintMode("Make a file", ...ALLOW_BASH_FLAGS).exited;
  expect(claude.model.conversation).toMatch(/holdpoint doctor.*holdpoint uninstall claude-code/);

  // A killed hook has no exit code, so only `onFailure` blocks the call.
  writeFileSync(launcherPath, "#!/bin/sh\nkill -KILL $$\n");
  claude.model.enqueueSteps(createBashBlock("touch routine"));
  await claude.spawnPrintMode("Make a file", ...ALLOW_BASH_FLAGS).exited;
  expect(claude.readProjectFile("routine")).toBeUndefined();

  await claude.machine.runHoldpoint("uninstall", "claude-code");
  claude.model.enqueueSteps(createBashBlock("touch routine"));
  await claude.spawnPrintMode("Make a file", ...ALLOW_BASH_FLAGS).exited;
  expect(claude.readProjectFile("routine")).toBe("");
});

it("applies rules through b27ae53's PreToolUse entry, and flags it until `install`", async () => {
  const steps = ["pwd", "touch denied", "touch asked outdated"].map(createBashBlock);
  const { machine, spawnPrintMode } = await createClaudeCodeFixture(server, ...steps);
  const readSettings = () => readFileSync(join(machine.env.HOME, ".claude/settings.json"), "utf8");
  const currentHooks = JSON.parse(readSettings()).hooks;
  const installReleasedEntry = () =>
    updateHookEntry(machine, "PreToolUse", ({ command }) => ({
      command: command.replace(/check$/, "routine"),
      timeout: 30,
      onFailure: undefined,
    }));
  installReleasedEntry();

  const run = spawnPrintMode("Make files", ...ALLOW_BASH_FLAGS);
  const approval = await waitForPendingApproval(member, "asked outdated");
  expect(machine.readProjectFile("asked")).toBeUndefined();
  await approval.decide();
  await run.exited;
  expect(approval.session.enforcement).toBe("outdated_hooks");
  expect(machine.readProjectFile("asked")).toBe("");
  expect(machine.readProjectFile("denied")).toBeUndefined();
  expect((await machine.runHoldpoint("doctor")).stdout).toContain("not enforcing rules");

  await machine.runHoldpoint("install", "claude-code");
  expect(JSON.parse(readSettings()).hooks).toEqual(currentHooks);
});
