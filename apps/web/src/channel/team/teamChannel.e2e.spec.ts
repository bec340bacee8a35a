import { SLACK_TEAM_MANIFEST } from "@holdpoint/contract/channel/slackManifest";
import { MockChats } from "@holdpoint/testkit/chat/MockChats";
import { afterAll, expect, it } from "vitest";
import { createAppFixture, VIEWPORTS } from "../../e2e/appFixture.ts";
import {
  getButton,
  getSheet,
  navigateToPath,
  selectMenuItem,
  submitSheet,
} from "../../e2e/controls.ts";
import { expectAccessibleLayout, expectTextVisible } from "../../e2e/expectations.ts";

const mockChats = await MockChats.start();
const app = createAppFixture({ env: mockChats.env });
afterAll(() => mockChats.close());

it("on a phone, adds a team channel, links the owner's chat account and unlinks it", async () => {
  const { page, owner } = await app.signInNewOwner(VIEWPORTS[0][1]);
  expect(page.viewportSize().width).toBe(375);
  const { member } = await owner.call("POST /v1/members", {
    body: { name: "Second", role: "approver" },
  });
  await owner.call("POST /v1/groups", { body: { name: "sre", memberIds: [member.memberId] } });
  const bot = mockChats.createBot("telegram");
  const readCode = () => getSheet(page).locator("code").textContent();
  const fetchScope = async () => (await owner.call("GET /v1/channels")).channels[0].team;

  await navigateToPath(page, "/settings/channels");
  await getButton(page, "Add a channel").click();
  await page.getByLabel("Service").selectOption("Slack");
  await page.getByLabel("For", { exact: true }).selectOption("The team, in a shared chat");
  expect(JSON.parse(await readCode())).toEqual(SLACK_TEAM_MANIFEST);
  await page.getByLabel("Service").selectOption("Telegram");
  await page.getByLabel("Bot token").fill(bot.channelConfig.botToken);
  await page.getByLabel("Calls for the group sre").check();
  await expectAccessibleLayout(page);
  await submitSheet(page, "Add");
  const pairingMessage = await readCode();
  await expectAccessibleLayout(page);
  bot.sendGroupMessage(pairingMessage);
  await expectTextVisible(getSheet(page), "Bound to Platform");
  await submitSheet(page, "Done");
  expect(await fetchScope()).toEqual({ includesSharedMachines: true, groups: ["sre"] });

  await expectAccessibleLayout(page);
  await getButton(page, "Link my account").click();
  const linkMessage = await readCode();
  await expectAccessibleLayout(page);
  bot.sendUserMessage(linkMessage);
  const [digits] = /\d{6}/.exec((await bot.waitForMessage("Finish linking")).text);
  await page.getByLabel("The digits that the bot sent you").fill(digits);
  await expectAccessibleLayout(page);
  await getSheet(page).getByRole("button", { name: "Link", exact: true }).click();
  await expectTextVisible(getSheet(page), "User now acts as you");
  await submitSheet(page, "Done");

  const menuLabel = `Actions for @bot${bot.key}`;
  await selectMenuItem(page, menuLabel, "What is posted");
  await page.getByLabel("Requests of shared machines").uncheck();
  await submitSheet(page, "Save");
  expect(await fetchScope()).toEqual({ includesSharedMachines: false, groups: ["sre"] });
  await selectMenuItem(page, menuLabel, "Unlink my account");
  await submitSheet(page, "Unlink");
  await getButton(page, "Link my account").waitFor();
}, 120_000);
