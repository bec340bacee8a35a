import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { registerTestDevice } from "@holdpoint/testkit/api/sessions";
import { TestPasskey } from "@holdpoint/testkit/api/TestPasskey";
import { MockPushService } from "@holdpoint/testkit/browser/MockPushService";
import { MockChats } from "@holdpoint/testkit/chat/MockChats";
import { createClockOffsetEnv } from "@holdpoint/testkit/server/createClockOffsetEnv";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { createOidcProvider } from "@holdpoint/testkit/sso/createOidcProvider";
import { SsoUserAgent } from "@holdpoint/testkit/sso/SsoUserAgent";
import { afterAll, expect, it, vi } from "vitest";

const DAY_MS = 86_400_000;
const EXPIRY_TEXT = "single sign-on has expired";

const [provider, chats, pushService] = await Promise.all([
  createOidcProvider(),
  MockChats.start(),
  MockPushService.start(),
]);
const env = { ...provider.serverEnv, ...chats.env };
const server = await TestServer.start({ env, args: pushService.flags });
afterAll(async () => {
  await Promise.all([server.dispose(), provider.close()]);
  chats.close();
  pushService.close();
});
await provider.listen(server.url);

const owner = await server.getSignedInOwner();
const machine = await server.createRoleClient("machine");
const { subject, email } = provider.addPerson();
await owner.call("PUT /v1/sso/admissions", {
  body: { kind: "email", value: email, role: "approver" },
});
const agent = new SsoUserAgent(server);
const { id: memberId } = await agent.signIn(subject);
const member = server.createTokenClient(agent.token);
const createCode = () => member.call("POST /v1/sign-in-codes");

const passkey = await TestPasskey.register(member);
const terminal = await agent.post("/v1/sign-in/terminal", {
  code: (await createCode()).code,
  lifetimeHours: 168,
});
await member.call("PUT /v1/push/preferences", {
  body: { graceSeconds: 0, shortTurnSeconds: 60, reminderSeconds: 0 },
});
const phone = await pushService.subscribe(member, (await registerTestDevice(member)).device_id);
const revokedBrowser = await server.redeemSignInLink((await createCode()).signInUrl);
await pushService.subscribe(revokedBrowser);
await revokedBrowser.call("POST /v1/sign-out");
const { bot: personalBot } = await chats.pairChannel(owner, "telegram", { memberId });
const { bot: teamBot, linkMember } = await chats.pairTeamChannel(owner, "telegram");
await linkMember(member, "1");
const slowAgent = new SsoUserAgent(server);
const slowQuery = await slowAgent.authorize(subject);

const openCall = (command) => openTestCheckpoint(machine, { input: { command } });
const earlierCall = await openCall("make earlier");
const { buttons: personalButtons } = await personalBot.waitForMessage("make earlier");
const { text: teamText } = await teamBot.waitForMessage("make earlier");
const teamCommand = teamBot.formatAddressedCommand(
  `approve ${/Request ((?:[A-Z]\d){2,})/.exec(teamText)[1]}`,
);
await vi.waitUntil(async () => {
  const { alerts } = await member.call("GET /v1/push/history");
  return alerts[0]?.status === "sent";
}, 40_000);

await server.stop();
Object.assign(env, createClockOffsetEnv(DAY_MS));
await server.start();
await vi.waitUntil(async () => {
  const { credentials } = await owner.call("GET /v1/credentials");
  return credentials.every((credential) => credential.memberId !== memberId);
}, 40_000);

it("refuses the member's cookie, terminal token, passkey and earlier attempt", async () => {
  for (const client of [member, server.createTokenClient(terminal.token)])
    await expect(earlierCall.decide(client)).rejects.toMatchObject({ status: 401 });
  const assertion = passkey.createAssertion(await agent.post("/v1/sign-in/passkey/challenge", {}));
  const { error } = await new SsoUserAgent(server).post("/v1/sign-in/passkey", { assertion });
  expect(error.message).toContain(EXPIRY_TEXT);
  expect((await slowAgent.complete(slowQuery)).error.message).toContain("more than 10 minutes");
});

it("refuses an approval from the member's own chat and from a team chat", async () => {
  personalBot.pressButton(personalButtons.Approve);
  teamBot.sendGroupMessage(teamCommand, { from: "1" });
  for (const bot of [personalBot, teamBot]) await bot.waitForMessage("so nothing was done");
  expect((await earlierCall.pollCheckpoint()).status).toBe("pending");
});

it("alerts the member's phone and chat with a link, but without content", async () => {
  const path = `/approvals/${(await openCall("make confidential")).checkpointId}`;
  await expect
    .poll(() => phone.receivedMessages.find((message) => message.path === path))
    .toMatchObject({ body: expect.stringContaining(EXPIRY_TEXT) });
  const { rawRequest } = await personalBot.waitForMessage("to see this alert");
  expect(JSON.stringify(rawRequest)).toContain(path);
  expect(JSON.stringify([phone.receivedMessages, personalBot.messages])).not.toContain(
    "confidential",
  );
});

it("accepts the chat after the next sign-in, and alerts no device that had signed out", async () => {
  provider.overridesBySubject.set(subject, { exp: Math.ceil((Date.now() + 2 * DAY_MS) / 1000) });
  const laptop = new SsoUserAgent(server);
  expect(await laptop.signIn(subject)).toMatchObject({ id: memberId });
  const { subscriptions } = await server.createTokenClient(laptop.token).call("GET /v1/push");
  expect(subscriptions).toMatchObject([phone.params]);
  personalBot.pressButton(personalButtons.Approve);
  await expect.poll(async () => (await earlierCall.pollCheckpoint()).status).not.toBe("pending");
});
