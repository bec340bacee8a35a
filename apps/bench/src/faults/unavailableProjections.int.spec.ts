import { createBashCall, FakeAgent } from "@holdpoint/testkit/agents/FakeAgent";
import { TestMachine } from "@holdpoint/testkit/agents/TestMachine";
import { openTestCheckpoint, submitTestDecision } from "@holdpoint/testkit/api/checkpoints";
import { askTestQuestion, sendTestNotification, TestDaemon } from "@holdpoint/testkit/api/sessions";
import { waitForPendingApproval } from "@holdpoint/testkit/api/waitForPendingApproval";
import { clickUntilAccepted, DESKTOP, TestBrowser } from "@holdpoint/testkit/browser/TestBrowser";
import { MockChats } from "@holdpoint/testkit/chat/MockChats";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { createTempDirectory, runCli } from "@holdpoint/testkit/system/cli";
import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { copyCliBundle, createProjectionPatch } from "./copyCliBundle.ts";

// While this file exists, no projection's tables can be created.
const faultPath = join(createTempDirectory(), "fault");
const command = copyCliBundle([
  createProjectionPatch(`
    const { schema } = projection;
    const hasFault = () => process.getBuiltinModule("fs").existsSync(${JSON.stringify(faultPath)});
    Object.defineProperty(projection, "schema", { get: () => (hasFault() ? "INVALID" : schema) });`),
]);

const chats = await MockChats.start();
const server = await TestServer.start({ command, env: chats.env });
afterAll(() => server.dispose().finally(() => chats.close()));

let areProjectionsFailed = false;

/** A rebuild with the fault leaves every projection failed, and one without it makes all live. */
async function setProjectionsFailed(isFailed, target = server) {
  if (isFailed) writeFileSync(faultPath, "");
  else rmSync(faultPath, { force: true });
  const { status } = await runCli(["rebuild", ...target.operatorFlags]);
  if (status !== Number(isFailed)) throw new Error(`holdpoint rebuild exited with ${status}.`);
  areProjectionsFailed = isFailed;
}

beforeEach(async () => void (areProjectionsFailed || (await setProjectionsFailed(true))));

async function createAccount() {
  const account = randomUUID();
  const owner = await server.createRoleClient("owner", { account });
  return { owner, machine: await server.createRoleClient("machine", { account }) };
}

const waitForVerdict = async (call) => (await call.pollCheckpoint(25)).decision?.decision;

it("carries a coding agent's call to a member, and the decision back", async () => {
  const { owner, machine } = await createAccount();
  const connection = { url: server.url, token: machine.token };
  const testMachine = await TestMachine.createConnected(connection, "claude-code");
  onTestFinished(() => testMachine.dispose());
  const agent = new FakeAgent(testMachine);
  await agent.fireHook("UserPromptSubmit", { prompt: "Deploy" });
  const output = agent.fireHook("PermissionRequest", createBashCall("make deploy"));
  await (await waitForPendingApproval(owner, "make deploy")).decide();
  expect((await output).hookSpecificOutput.decision.behavior).toBe("allow");
  expect(await machine.call("GET /v1/stops")).toMatchObject({ stops: [] });
});

it("decides a call by its session's id, and by an id prefix in the terminal", async () => {
  const { owner, machine } = await createAccount();
  const [firstCall, secondCall] = [
    await openTestCheckpoint(machine),
    await openTestCheckpoint(machine),
  ];
  await submitTestDecision(owner, { ...firstCall, checkpointId: firstCall.body.sessionId });
  expect(await waitForVerdict(firstCall)).toBe("approve");

  const env = {
    HOME: createTempDirectory(),
    HOLDPOINT_URL: server.url,
    HOLDPOINT_TOKEN: owner.token,
  };
  const idPrefix = secondCall.checkpointId.slice(0, 11);
  expect((await runCli(["inbox"], { env })).stdout).toContain(idPrefix);
  expect(await runCli(["deny", idPrefix], { env })).toMatchObject({ status: 0 });
  expect(await waitForVerdict(secondCall)).toBe("deny");
});

it("answers a write with success, or refuses it before its commit", async () => {
  const { owner, machine } = await createAccount();
  const { sessionId } = await TestDaemon.start(machine);
  const body = { session_id: sessionId, label: "Renamed" };
  const session = await owner.call("PUT /api/v1/agent-sessions/label", { body });
  expect(session.label).toBe("Renamed");

  const idempotencyKey = randomUUID();
  const draft = {
    lifecycle: { tier: "done", state: "expired" },
    delivery: { collapse_key: "build", ttl_seconds: 3600 },
  };
  const sendNotification = () => sendTestNotification(machine, draft, idempotencyKey);
  await expect(sendNotification()).rejects.toMatchObject({ details: { projection: "inbox" } });
  await setProjectionsFailed(false);
  expect(await sendNotification()).toMatchObject({ replayed: false });
});

it("lets an owner find a rule and revoke a machine, and closes the machine's requests", async () => {
  const { owner, machine } = await createAccount();
  const matcher = { toolName: "Bash", match: "prefix", pattern: "deploy" };
  await owner.call("POST /v1/rules", {
    body: { effect: "deny", matcher, scope: { type: "account" } },
  });
  const { rules } = await owner.call("GET /v1/rules");
  expect(rules.map((rule) => [rule.matcher.pattern, rule.useCount])).toEqual([
    ["deploy", undefined],
  ]);
  const deniedCall = await openTestCheckpoint(machine, { input: { command: "deploy now" } });
  expect(await waitForVerdict(deniedCall)).toBe("deny");

  const { checkpointId } = await openTestCheckpoint(machine);
  const [{ machineId }] = (await owner.call("GET /v1/machines")).machines;
  await owner.call("DELETE /v1/machines/:machineId", { params: { machineId } });
  await expect
    .poll(() => owner.call("GET /v1/approvals/:id", { params: { id: checkpointId } }))
    .toMatchObject({ status: "expired" });
});

it("keeps a chat working after commands that need a projection", async () => {
  const { owner, machine } = await createAccount();
  const { bot } = await chats.pairChannel(owner, "telegram");
  bot.sendUserMessage("status");
  await bot.waitForMessage("Not available now");
  bot.sendUserMessage("use K7F2K7");
  await bot.waitForMessage("Nothing was done");

  const call = await openTestCheckpoint(machine);
  bot.pressButton((await bot.waitForMessage("make test")).buttons.Approve);
  expect(await waitForVerdict(call)).toBe("approve");
});

it("sends a notification that arrived during a channel's pairing, once the inbox projection is live", async () => {
  const { owner, machine } = await createAccount();
  const { bot } = await chats.pairChannel(owner, "telegram");
  const [{ channelId }] = (await owner.call("GET /v1/channels")).channels;
  const { pairingMessage } = await owner.call("POST /v1/channels/:channelId/pairing", {
    params: { channelId },
  });
  await sendTestNotification(machine, {
    kind: "failed",
    presentation: { title: "Earlier failure", summary: "The build failed" },
  });
  bot.sendUserMessage(pairingMessage);
  await expect.poll(() => bot.listMessagesContaining("Holdpoint is connected")).toHaveLength(2);
  expect(bot.listMessagesContaining("Earlier failure")).toEqual([]);
  await setProjectionsFailed(false);
  expect((await bot.waitForMessage("Earlier failure")).text).toContain("The build failed");
});

it("shows approvals and questions in the app, whose other screens recover without a reload", async () => {
  const { owner, machine } = await createAccount();
  const browser = await TestBrowser.start();
  onTestFinished(() => browser.close());
  const call = await openTestCheckpoint(machine);
  const body = { session_id: call.body.sessionId, label: "Release work" };
  await machine.call("PUT /api/v1/agent-sessions/label", { body });
  const page = await browser.signIn(server, { ...DESKTOP, memberClient: owner });
  await clickUntilAccepted(page.getByRole("article").getByRole("button", { name: /^Approve/ }));
  expect(await waitForVerdict(call)).toBe("approve");
  await askTestQuestion(machine, { source: { session_id: call.body.sessionId } });
  await page.getByRole("article").getByText("Deploy now?").first().waitFor();

  await page.getByRole("link", { name: "Sessions" }).click();
  await page
    .getByText(/The projection \w+ has failed/)
    .first()
    .waitFor();
  await setProjectionsFailed(false);
  await page.getByRole("link", { name: "Release work" }).waitFor();
  expect(browser.errors).toEqual([]);
});

it("deletes a session past its retention period once the projections are live", async () => {
  const retentionServer = await TestServer.start({
    command,
    args: ["--retention-days", "0.00001"],
  });
  onTestFinished(() => retentionServer.dispose());
  const machine = await retentionServer.createRoleClient("machine");
  const owner = await retentionServer.createRoleClient("owner");
  const daemon = await TestDaemon.start(machine);
  await daemon.sendHeartbeat({ state: "ended" });
  const params = { session_id: daemon.sessionId };
  const fetchStatusCode = () =>
    owner.call("GET /api/v1/agent-sessions/:session_id", { params }).then(
      () => 200,
      ({ status }) => status,
    );
  expect(await fetchStatusCode()).toBe(200);
  await setProjectionsFailed(false, retentionServer);
  await expect.poll(fetchStatusCode).toBe(404);
  expect(retentionServer.log).not.toContain("The retention sweep failed");
});
