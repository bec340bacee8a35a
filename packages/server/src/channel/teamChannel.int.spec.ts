import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { createTeamFixture } from "@holdpoint/testkit/api/createTeamFixture";
import { pairTestMachine } from "@holdpoint/testkit/api/pairing";
import {
  registerTestDevice,
  sendTestNotification,
  TestDaemon,
} from "@holdpoint/testkit/api/sessions";
import { createChatFixture } from "@holdpoint/testkit/chat/createChatFixture";
import { describe, it, vi } from "vitest";

const { chats, server } = await createChatFixture();

const waitUntil = (check) => vi.waitUntil(check, 30_000);
const parseRequestName = ({ text }) => /Request ((?:[A-Z]\d){2,})/.exec(text)[1];
const openCommand = (machine, command, fields) =>
  openTestCheckpoint(machine, { input: { command }, ...fields });

/** Creates a team channel in which the chat user "1" is linked to the approver "First". */
async function createLinkedTeam(service, scope) {
  const team = await createTeamFixture(server);
  const channel = await chats.pairTeamChannel(team.owner, service, scope);
  const { bot } = channel;
  await channel.linkMember(team.first, "1");
  const sendCommand = (command, options) =>
    bot.sendGroupMessage(bot.formatAddressedCommand(command), { from: "1", ...options });
  return {
    ...team,
    ...channel,
    sendCommand,
    /** Messages are handled in order, so a reply to `status` follows those to all earlier ones. */
    async requestStatus() {
      const count = bot.listMessagesContaining("Approvals waiting").length;
      sendCommand("status");
      return waitUntil(() => bot.listMessagesContaining("Approvals waiting")[count]);
    },
  };
}

const IGNORED_FIELDS_BY_SERVICE = {
  telegram: [
    { chatId: "-600" },
    { forward_origin: { type: "hidden_user" } },
    { sender_chat: { id: -500, type: "group" } },
    { via_bot: { id: 9, is_bot: true } },
  ],
  slack: [
    { chatId: "C600" },
    { user_team: "T2" },
    { bot_id: "B9" },
    { edited: { user: "U1" } },
    { attachments: [{ is_share: true }] },
  ],
};

describe.concurrent.each(["telegram", "slack"])("a %s team channel", (service) => {
  it("acts only on a linked member's own command in the bound chat", async ({ expect }) => {
    const { bot, machine, first, sendCommand, requestStatus } = await createLinkedTeam(service);
    const { sessionId } = await TestDaemon.start(machine);
    const call = await openCommand(machine, "make release", { sessionId });
    const message = await bot.waitForMessage("make release");
    const command = `approve ${parseRequestName(message)}`;
    const messageCount = bot.messages.length;

    sendCommand(command, { from: "9" });
    bot.pressGroupButton(message.buttons.Approve, { from: "9" });
    bot.pressGroupButton(message.buttons.Approve, {
      from: "1",
      ...IGNORED_FIELDS_BY_SERVICE[service][0],
    });
    for (const fields of IGNORED_FIELDS_BY_SERVICE[service]) sendCommand(command, fields);
    if (service === "slack")
      bot.pressGroupButton(message.buttons.Approve, { from: "1", userTeamId: "T2" });
    bot.sendUserMessage(command, { from: "1" });
    for (const text of [
      command,
      `/${command}`,
      command.replace("approve", "/approve@otherbot"),
      `ask ${bot.formatAddressedCommand(command)}`,
    ])
      bot.sendGroupMessage(text, { from: "1" });
    sendCommand("note that lunch is at noon");
    const status = await requestStatus();
    expect(bot.messages).toHaveLength(messageCount + 1);
    expect((await call.pollCheckpoint()).status).toBe("pending");

    sendCommand(`note ${/\b(?:[A-Z]\d){3}\b/.exec(status.text)[0]} use tabs`);
    expect((await bot.waitForMessage("Note queued")).text).toMatch(/Reply to:\s+First/);
    const { entries } = await first.call("GET /api/v1/agent-sessions/:session_id/messages", {
      params: { session_id: sessionId },
    });
    expect(entries.map(({ body }) => body)).toEqual(["use tabs"]);

    bot.pressGroupButton(message.buttons.Approve, { from: "1" });
    expect(await bot.waitForMessage("Approved by First")).toMatchObject({
      chatId: bot.groupId,
      buttons: {},
    });
  });

  it("follows a member's role, and ignores them after an unlink or their removal", async ({
    expect,
  }) => {
    const { bot, owner, machine, params, first, second, third, linkMember, requestStatus } =
      await createLinkedTeam(service);
    await linkMember(second, "2");
    await linkMember(third, "3");
    const call = await openCommand(machine, "make release");
    const { buttons } = await bot.waitForMessage("make release");

    await owner.call("PATCH /v1/members/:memberId", {
      params: { memberId: second.memberId },
      body: { role: "viewer" },
    });
    bot.pressGroupButton(buttons.Approve, { from: "2" });
    expect((await bot.waitForMessage("You are a viewer")).text).toContain("Second");

    const unlink = (caller, { memberId }) =>
      caller.call("DELETE /v1/channels/:channelId/links/:memberId", {
        params: { ...params, memberId },
      });
    await expect(unlink(second, first)).rejects.toMatchObject({ code: "forbidden" });
    await unlink(second, second);
    await owner.call("DELETE /v1/members/:memberId", { params: { memberId: third.memberId } });
    const messageCount = bot.messages.length;
    for (const from of ["2", "3"]) bot.pressGroupButton(buttons.Approve, { from });
    await requestStatus();
    expect(bot.messages).toHaveLength(messageCount + 1);
    expect((await call.pollCheckpoint()).status).toBe("pending");
    const listLinks = async (caller) => (await caller.call("GET /v1/channels")).channels[0].links;
    expect(await listLinks(owner)).toMatchObject([{ memberName: "First", status: "linked" }]);
    expect(await listLinks(second)).toEqual([]);
  });

  it("links no bystander who sends a member's code", async ({ expect }) => {
    const { bot, owner, params, second, claimLink, requestStatus } =
      await createLinkedTeam(service);
    const confirmLink = (digits) =>
      second.call("POST /v1/channels/:channelId/link/confirmation", { params, body: { digits } });

    const { linkMessage } = await second.call("POST /v1/channels/:channelId/link", { params });
    bot.sendGroupMessage(bot.formatAddressedCommand(linkMessage), { from: "2" });
    await bot.waitForMessage("link code was cancelled");
    bot.sendUserMessage(linkMessage, { from: "9" });
    await requestStatus();
    expect(bot.listMessagesContaining("Finish linking")).toHaveLength(1);

    const bystanderDigits = await claimLink(second, "9");
    bot.sendGroupMessage(bot.formatAddressedCommand("history"), { from: "9" });
    await requestStatus();
    expect(bot.listMessagesContaining("No message was given up")).toEqual([]);
    await expect(
      confirmLink(bystanderDigits === "000000" ? "000001" : "000000"),
    ).rejects.toMatchObject({ code: "invalid_request" });

    await expect(confirmLink(await claimLink(second, "1"))).rejects.toMatchObject({
      code: "already_exists",
    });

    const query = { kind: "channel" };
    const { entries } = await owner.call("GET /v1/audit", { query });
    expect(entries.filter(({ type }) => type.startsWith("channel_link."))).toMatchObject([
      {
        action: "Linked a chat account",
        by: { name: "First" },
        details: { userId: expect.stringMatching(/1$/) },
      },
    ]);
  });

  it("posts only the calls of shared machines and of its groups, and counts one vote per member", async ({
    expect,
  }) => {
    const team = await createLinkedTeam(service);
    const { bot, owner, machine, params, first, sendCommand } = team;
    const { second, third: outsider } = team;
    await team.linkMember(second, "2");
    await team.linkMember(outsider, "3");
    await team.createGroup("sre", first, second);
    await team.createGroup("finance", first);
    await team.createAskRule({ group: "sre", requiredApprovalCount: 2 }, "deploy");
    await team.createAskRule({ group: "finance" }, "pay");
    const setScope = (body) => owner.call("PUT /v1/channels/:channelId/team", { params, body });
    await expect(
      setScope({ includesSharedMachines: true, groups: ["unknown"] }),
    ).rejects.toMatchObject({ code: "invalid_request" });
    await setScope({ includesSharedMachines: false, groups: ["sre"] });

    await registerTestDevice(owner);
    const laptop = await pairTestMachine(server, owner);
    await TestDaemon.start(laptop);
    await openCommand(laptop, "make PRIVATE");
    await openCommand(laptop, "pay PRIVATE");
    await sendTestNotification(laptop, { presentation: { title: "PRIVATE", summary: "PRIVATE" } });
    await openCommand(machine, "make shared", { sessionId: "shared" });
    const call = await openCommand(laptop, "deploy api");
    const message = await bot.waitForMessage("deploy api");
    const name = parseRequestName(message);
    expect(message.text).toMatch(/0 of 2, waiting for\s+(First and Second|Second and First)/);

    bot.pressGroupButton(message.buttons.Deny, { from: "3" });
    await bot.waitForMessage(`You cannot act on ${name}`);
    sendCommand(`always ${name}`);
    await bot.waitForMessage('does not take "always"');
    sendCommand(`approve ${name}`);
    expect((await bot.waitForMessage("is still pending")).text).toMatch(
      /1 of 2, waiting for\s+Second/,
    );
    await waitUntil(() => message.text.includes("1 of 2"));
    expect(Object.keys(message.buttons)).toEqual(["Approve", "Deny"]);
    bot.pressGroupButton(message.buttons.Approve, { from: "1" });
    expect((await team.requestStatus()).text).not.toContain("laptop");
    expect((await call.pollCheckpoint()).status).toBe("pending");

    bot.pressGroupButton(message.buttons.Approve, { from: "2" });
    await waitUntil(() => message.text.includes("Approved by First and Second"));
    expect(message.buttons).toEqual({});
    expect(bot.listMessagesContaining("make shared")).toEqual([]);
    await setScope({ includesSharedMachines: true, groups: ["sre"] });
    await bot.waitForMessage("make shared");
    expect((await team.requestStatus()).text).not.toContain("laptop");
    expect(bot.listMessagesContaining("PRIVATE")).toEqual([]);
  });
});

it.concurrent.for([true, false])(
  "follows a Telegram group that becomes a supergroup (announced: %s)",
  async (isAnnounced, { expect }) => {
    const { bot, machine } = await createLinkedTeam("telegram");
    const call = await openCommand(machine, "make earlier");
    await bot.waitForMessage("make earlier");
    bot.migrateGroup("-100500", isAnnounced);
    if (!isAnnounced) await openCommand(machine, "make later");
    const message = await waitUntil(() => bot.listMessagesContaining("make earlier")[1]);
    expect(message.chatId).toBe("-100500");
    bot.pressGroupButton(message.buttons.Approve, { from: "1" });
    expect((await call.pollCheckpoint(25)).status).toBe("resolved");
  },
);

it.concurrent("counts a member's personal chats as one voter, and alerts only awaited members", async ({
  expect,
}) => {
  const team = await createTeamFixture(server);
  const { owner, machine } = team;
  const { first, second } = team;
  await team.createGroup("sre", first, second);
  await team.createAskRule({ group: "sre", requiredApprovalCount: 2 }, "deploy");
  await team.createAskRule({ group: "sre", requirePasskey: true }, "wipe");
  const pairBot = async (service, { memberId }) =>
    (await chats.pairChannel(owner, service, { memberId })).bot;
  const [wechat, slack, ownerBot] = [
    await pairBot("wechat", first),
    await pairBot("slack", first),
    await pairBot("slack", {}),
  ];

  const call = await openCommand(machine, "deploy api");
  const slackMessage = await slack.waitForMessage("deploy api");
  wechat.sendUserMessage(`approve ${parseRequestName(await wechat.waitForMessage("deploy api"))}`);
  expect((await wechat.waitForMessage("is still pending")).text).toContain(
    "1 of 2, waiting for Second",
  );
  await waitUntil(() => slackMessage.text.includes("1 of 2"));
  slack.pressButton(slackMessage.buttons.Approve);

  const passkeyCall = await openCommand(machine, "wipe disk");
  const passkeyMessage = await slack.waitForMessage("wipe disk");
  expect(Object.keys(passkeyMessage.buttons)).toEqual(["Deny"]);
  slack.sendUserMessage(`approve ${parseRequestName(passkeyMessage)}`);
  await slack.waitForMessage(
    `Approve it in the app: ${server.url}/approvals/${passkeyCall.checkpointId}`,
  );
  for (const pendingCall of [call, passkeyCall])
    expect((await pendingCall.pollCheckpoint()).status).toBe("pending");

  const laterBot = await pairBot("telegram", first);
  await openCommand(machine, "make ordinary");
  await Promise.all([ownerBot, laterBot].map((bot) => bot.waitForMessage("make ordinary")));
  for (const bot of [ownerBot, laterBot])
    expect(bot.listMessagesContaining("deploy api")).toEqual([]);
});
