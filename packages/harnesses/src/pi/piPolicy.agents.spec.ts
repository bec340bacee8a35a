import { createAgentFixture } from "@holdpoint/testkit/agents/createAgentFixture";
import { legacyPiAgent, piAgent } from "@holdpoint/testkit/agents/piAgent";
import { definePolicyMatrix } from "@holdpoint/testkit/agents/policyMatrix";
import { submitTestDecision } from "@holdpoint/testkit/api/checkpoints";
import { waitForPendingApproval } from "@holdpoint/testkit/api/waitForPendingApproval";
import { createToolUseBlock } from "@holdpoint/testkit/model/ScriptedModel";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";

vi.setConfig({ testTimeout: 120_000 });

const server = await TestServer.start();
afterAll(() => server.dispose());
const member = await server.createRoleClient("owner");

const createReadBlock = (path) => createToolUseBlock("read", { path });

const createDriver = (agent, startTurn) => ({
  createFixture: (connection) => createAgentFixture(connection, agent),
  startTurn,
  createShellBlock: agent.createShellBlock,
  createWriteBlock: (path, content) => createToolUseBlock("write", { path, content }),
  createReadBlock,
});

async function startTerminalTurn(fixture, prompt) {
  fixture.terminal = await fixture.openTerminal();
  await fixture.terminal.submitLine(prompt);
}

const createPrintDriver = (agent, flags = []) => ({
  ...createDriver(agent, (fixture, prompt) => {
    fixture.piProcess = fixture.machine.spawn("pi", [...flags, "-p", prompt]);
  }),
  waitForTurnEnd: async ({ piProcess }) =>
    expect(await piProcess.exited).toMatchObject({ status: 0, stdout: "Done.\n" }),
});

function defineReadTests({ getFixture, callTool, createRule, expectDenialInHistory }, pathPrefix) {
  it(`denies a read of a path that starts with ${pathPrefix}`, async () => {
    const path = join(getFixture().machine.cwd, "private/prefixed.txt");
    writeFileSync(path, "prefixed content");
    await callTool(createReadBlock(pathPrefix + path));
    expect(getFixture().model.conversation).not.toContain("prefixed content");
    await expectDenialInHistory("prefixed.txt");
  });

  it("runs a read without approval, until an ask rule matches it", async () => {
    const { machine, model } = getFixture();
    const path = join(machine.cwd, "report.txt");
    writeFileSync(path, "first content");
    await callTool(createReadBlock(path));
    expect(model.conversation).toContain("first content");

    writeFileSync(path, "second content");
    await createRule({ effect: "ask", matcher: { toolName: "read", match: "tool" } });
    const result = callTool(createReadBlock(path));
    const approval = await waitForPendingApproval(member, "report.txt");
    expect(model.conversation).not.toContain("second content");
    await approval.decide();
    await result;
    expect(model.conversation).toContain("second content");
    await expect.poll(async () => (await approval.fetchLatest()).execution).toBe("executed");
  });
}

describe("pi at a terminal", () => {
  definePolicyMatrix({ server, member }, createDriver(piAgent, startTerminalTurn), (matrix) => {
    defineReadTests(matrix, "file://");

    it("shows what is awaited, instead of a prompt, for a two-person call", async () => {
      const { machine, terminal } = matrix.getFixture();
      const secondMember = await server.createRoleClient("approver");
      const matcher = { toolName: "Bash", match: "prefix", pattern: "touch shared" };
      await matrix.createRule({ effect: "ask", matcher, requiredApprovalCount: 2 });
      const result = matrix.callTool(piAgent.createShellBlock("touch shared"));
      const approval = await waitForPendingApproval(member, "touch shared");
      await terminal.waitForText("Waiting in Holdpoint for 2 approvals");
      await approval.decide();
      terminal.pressKey("Enter");
      await terminal.typeText("Yes");
      expect(machine.readProjectFile("shared")).toBeUndefined();
      await submitTestDecision(secondMember, approval);
      await result;
      expect(machine.readProjectFile("shared")).toBe("");
    });
  });
});

describe("pi -p", () => {
  const driver = createPrintDriver(piAgent, ["--tools", "read,write,bash,powershell"]);
  definePolicyMatrix({ server, member }, driver, (matrix) => {
    it("denies a command of the powershell tool", async () => {
      await matrix.callTool(createToolUseBlock("powershell", { command: "touch denied by-pwsh" }));
      const { toolName } = await matrix.expectDenialInHistory("by-pwsh");
      expect(toolName).toBe("powershell");
    });
  });
});

describe("pi 0.73.1 -p", () => {
  const driver = { ...createPrintDriver(legacyPiAgent), includesOutage: false };
  definePolicyMatrix({ server, member }, driver, (matrix) => defineReadTests(matrix, "@"));
});
