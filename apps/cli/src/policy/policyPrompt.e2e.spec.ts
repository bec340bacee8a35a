import { TestMachine } from "@holdpoint/testkit/agents/TestMachine";
import { createPolicyFixture } from "@holdpoint/testkit/api/createPolicyFixture";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { CLI_PATH } from "@holdpoint/testkit/system/cli";
import { TestTerminal } from "@holdpoint/testkit/system/TestTerminal";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it, onTestFinished } from "vitest";

const server = await TestServer.start();
afterAll(() => server.dispose());

const POLICY = "rules: [{ effect: deny, matcher: { toolName: WebFetch, match: tool } }]";

it.each([
  ["Enter", "Nothing was changed.", 0],
  ["y", "Applied.", 1],
])("answers the prompt of policy apply with %s", async (key, expectedText, expectedRuleCount) => {
  const { owner, listRules } = await createPolicyFixture(server);
  const machine = new TestMachine({ HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: owner.token });
  writeFileSync(join(machine.cwd, "policy.yaml"), POLICY);
  const command = [process.execPath, CLI_PATH, "policy", "apply", "policy.yaml"];
  const terminal = await TestTerminal.start(machine, command);
  onTestFinished(() => {
    terminal.close();
    return machine.dispose();
  });
  await terminal.waitForText("Apply these changes?");
  expect(terminal.screen).toContain("+ { effect: deny");
  expect(await listRules()).toEqual([]);
  terminal.pressKey(key);
  await terminal.waitForText(expectedText);
  expect(await listRules()).toHaveLength(expectedRuleCount);
});
