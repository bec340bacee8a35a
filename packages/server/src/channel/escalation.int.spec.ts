import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { createTeamFixture } from "@holdpoint/testkit/api/createTeamFixture";
import { pairTestMachine } from "@holdpoint/testkit/api/pairing";
import { registerTestDevice } from "@holdpoint/testkit/api/sessions";
import { waitForPendingApproval } from "@holdpoint/testkit/api/waitForPendingApproval";
import { MockPushService } from "@holdpoint/testkit/browser/MockPushService";
import { MockChats } from "@holdpoint/testkit/chat/MockChats";
import { NatsProcess } from "@holdpoint/testkit/nats/NatsProcess";
import { createClockOffsetEnv } from "@holdpoint/testkit/server/createClockOffsetEnv";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { randomUUID } from "node:crypto";
import { afterAll, expect, it, onTestFinished, vi } from "vitest";

const [chats, pushService] = [await MockChats.start(), await MockPushService.start()];
afterAll(() => {
  chats.close();
  pushService.close();
});

const waitUntil = (check) => vi.waitUntil(check, 30_000);
const listTitles = (phone) =>
  phone.receivedMessages.map(({ title }) => title.replace("An agent: ", ""));

/** Creates the groups `sre` and `leads`, whose members have push alerts, and the owner's laptop. */
async function createEscalatingTeam(server, afterMinutes) {
  const team = await createTeamFixture(server);
  const { first, second, third: lead } = team;
  await team.createGroup("sre", first, second);
  await team.createGroup("leads", first, lead);
  await team.createAskRule(
    {
      group: "sre",
      requiredApprovalCount: 2,
      escalation: [{ afterMinutes, group: "leads" }],
    },
    "deploy",
  );
  for (const member of [first, second, lead, team.owner]) {
    await member.call("PUT /v1/push/preferences", {
      body: { graceSeconds: 0, shortTurnSeconds: 60, reminderSeconds: 0 },
    });
    member.phone = await pushService.subscribe(member);
  }
  await registerTestDevice(team.owner);
  const laptop = await pairTestMachine(server, team.owner);
  await laptop.call("PUT /v1/sessions/:sessionId", {
    params: { sessionId: "session" },
    body: { label: "PRIVATE" },
  });
  return {
    ...team,
    lead,
    openDeploy: (target) => openTestCheckpoint(laptop, { input: { command: `deploy ${target}` } }),
    async listEscalationEvents() {
      const { events } = await team.owner.call("GET /v1/sessions/:sessionId/history", {
        params: { sessionId: "session" },
      });
      return events.filter(({ type }) => type === "checkpoint.escalated");
    },
  };
}

it("escalates after a restart, to the members who have not voted and to the group's chat", async () => {
  const env = { ...chats.env };
  const server = await TestServer.start({ args: pushService.flags, env });
  onTestFinished(() => server.dispose());
  const { owner, first, second, lead, openDeploy, listEscalationEvents } =
    await createEscalatingTeam(server, 10);
  const { bot, linkMember } = await chats.pairTeamChannel(owner, "slack", { groups: ["leads"] });
  await linkMember(lead, "3");
  const { bot: leadBot } = await chats.pairChannel(owner, "telegram", { memberId: lead.memberId });

  const { bot: sharedBot } = await chats.pairTeamChannel(owner, "telegram", {
    groups: ["sre", "leads"],
  });

  const [call, deniedCall] = [await openDeploy("api"), await openDeploy("denied")];
  await waitUntil(() => [first, second].every(({ phone }) => phone.receivedMessages.length === 2));
  await sharedBot.waitForMessage("deploy denied");
  await deniedCall.decide(second, { decision: "deny" });
  await call.decide(first);
  await expect
    .poll(async () => (await first.call("GET /v1/push/history")).alerts, { timeout: 30_000 })
    .toMatchObject([{ isSettled: true }, { isSettled: true }]);
  const fetchApproval = () =>
    lead.call("GET /v1/approvals/:id", { params: { id: call.checkpointId } });
  await expect(fetchApproval()).rejects.toMatchObject({ code: "not_found" });
  expect([
    ...bot.listMessagesContaining("deploy"),
    ...leadBot.listMessagesContaining("deploy"),
  ]).toEqual([]);

  await Promise.all(["1 of 2", "Denied by Second"].map((text) => sharedBot.waitForMessage(text)));

  await server.stop();
  Object.assign(env, createClockOffsetEnv(11 * 60_000));
  await server.start();
  const message = await bot.waitForMessage("deploy api");
  expect(message.text).toMatch(/^Escalated: .*Escalated to:\s+leads.*1 of 2, waiting for/s);
  await waitUntil(() => sharedBot.listMessagesContaining("deploy api").length === 2);
  await leadBot.waitForMessage("Escalated to: leads");
  await waitUntil(() => lead.phone.receivedMessages.length > 0);
  expect((await fetchApproval()).quorum).toMatchObject({
    canVote: true,
    requiredApprovalCount: 2,
    escalations: [{ group: "leads" }],
  });

  bot.pressGroupButton(message.buttons.Approve, { from: "3" });
  await bot.waitForMessage("Approved by First and Third");
  expect(await listEscalationEvents()).toMatchObject([
    { id: call.checkpointId, data: { groups: ["leads"] } },
  ]);
  expect(message.text).not.toContain("PRIVATE");
  expect(listTitles(lead.phone)).toEqual([expect.stringMatching(/^Escalated: /)]);
  expect([first, second, owner].map(({ phone }) => phone.receivedMessages.length)).toEqual([
    2, 2, 0,
  ]);
});

it("escalates each call once with two replicas", async () => {
  const nats = await NatsProcess.startStandalone();
  const env = { ...chats.env, HOLDPOINT_SECRET_KEY: randomUUID() };
  const options = { nats: nats.url, args: pushService.flags, env };
  const replicas = await Promise.all([TestServer.start(options), TestServer.start(options)]);
  onTestFinished(async () => {
    await Promise.all(replicas.map((replica) => replica.dispose()));
    await nats.kill();
  });
  const { owner, lead, openDeploy, listEscalationEvents } = await createEscalatingTeam(
    replicas[0],
    0.02,
  );
  const { bot } = await chats.pairTeamChannel(owner, "slack", { groups: ["sre", "leads"] });
  const leadApproval = waitForPendingApproval(lead, "deploy a");
  const calls = await Promise.all(["a", "b", "c"].map(openDeploy));
  await waitUntil(() => lead.phone.receivedMessages.length >= 3);
  await waitUntil(() => bot.listMessagesContaining("Escalated to").length >= 3);
  expect((await leadApproval).quorum.escalations).toMatchObject([{ group: "leads" }]);
  for (const call of calls) await call.decide(lead, { decision: "deny" });
  await waitUntil(() =>
    bot.listMessagesContaining("deploy").every(({ text }) => text.includes("Denied by Third")),
  );
  expect(await listEscalationEvents()).toHaveLength(3);
  expect(lead.phone.requestCount).toBe(3);
});
