import { pairTestMachine } from "@holdpoint/testkit/api/pairing";
import { MockPushService } from "@holdpoint/testkit/browser/MockPushService";
import { MockChats } from "@holdpoint/testkit/chat/MockChats";
import { afterAll, describe, expect, it } from "vitest";
import { createAppFixture } from "./appFixture.ts";
import { getButton, getRow, getSheet, selectMenuItem } from "./controls.ts";
import { expectCount, expectTextVisible } from "./expectations.ts";
import { createTwoBrowserFixture, dropResponses, INTERCEPTABLE } from "./requestFaults.ts";
import { reportTestSession } from "./sessions.ts";
import {
  fillField,
  fillSheet,
  submitAndAwaitClose,
  createButtonOpener,
  createRowMenuOpener,
  createSessionMenuOpener,
} from "./sheetForms.ts";

const mockChats = await MockChats.start();
const pushService = await MockPushService.start();
const app = createAppFixture(
  { env: mockChats.env, args: pushService.flags },
  { sharesPages: true },
);
const fixture = createTwoBrowserFixture(app);
afterAll(() => Promise.all([mockChats.close(), pushService.close()]));

const REMOVED_MESSAGE = /^This (does not exist|machine was revoked)\./;
let objectCount = 0;
let latestChannel;
let previousCodeCreatedAt;
let secondOwnerPage;

const callApi = (route, request) => fixture.owner.call(route, request);
const getSecondOwnerPage = () =>
  (secondOwnerPage ??= app
    .createBrowserClient(fixture.page)
    .then((memberClient) => app.browser.signIn(app.server, { memberClient, ...INTERCEPTABLE })));
const countIn = (route, getText) => async (name) =>
  Object.values(await callApi(route))
    .find(Array.isArray)
    .filter((item) => JSON.stringify(item).includes(getText?.(name) ?? name)).length;
const toNewName = (name) => `${name}-renamed`;

async function createMember(name) {
  await callApi("POST /v1/members", { body: { name, role: "approver" } });
  return "/settings/members";
}
async function createMachine(name) {
  await pairTestMachine(app.server, fixture.owner, name);
  return "/settings/machines";
}
async function createSession(name) {
  await reportTestSession(fixture.machine, name, { label: name });
  return `/sessions/${name}`;
}
async function createRule(name) {
  const matcher = { toolName: "Bash", match: "prefix", pattern: name };
  await callApi("POST /v1/rules", {
    body: { effect: "deny", matcher, scope: { type: "account" } },
  });
  return "/settings/rules";
}
async function createProject(name) {
  await reportTestSession(fixture.machine, name, { project: name, projectRoot: `/srv/${name}` });
  return "/settings/rules";
}
async function createHost() {
  await fixture.machine.call("PUT /v1/host", { body: { folders: ["/srv/app"] } });
  return "/tasks";
}
async function createSignIn(name) {
  await app.server.createRoleClient("viewer", { account: fixture.account, name });
  return "/settings/devices";
}
async function createDevice(name) {
  const body = { installation_id: `ins_device_${name}`, platform: "ios", app_version: "1" };
  await callApi("POST /api/v1/devices", { body: { ...body, display_name: name } });
  return "/settings/devices";
}
async function createSubscription(deviceName) {
  const { subscription } = pushService.createBrowser();
  await callApi("POST /v1/push/subscriptions", { body: { ...subscription, deviceName } });
  return "/settings/notifications";
}
const listRecoveryCodes = async () => (await callApi("GET /v1/security")).recoveryCodes;
async function createRecoveryCode() {
  // This route refuses tokens.
  await fixture.page.evaluate(async () =>
    (await fetch("/v1/recovery-code", { method: "POST" })).json(),
  );
  previousCodeCreatedAt = (await listRecoveryCodes())[0].createdAt;
  return "/settings/security";
}
async function removeChannels() {
  for (const { channelId } of (await callApi("GET /v1/channels")).channels)
    await callApi("DELETE /v1/channels/:channelId", { params: { channelId } });
  return "/settings/channels";
}
async function createChannel() {
  const path = await removeChannels();
  latestChannel = await callApi("POST /v1/channels", {
    body: mockChats.createBot("telegram").channelConfig,
  });
  return path;
}

const viaChannelMenu = (item) => (page) =>
  selectMenuItem(page, `Actions for ${latestChannel.name}`, item);
const countChannels = countIn("GET /v1/channels", () => "telegram");

const MEMBER_REMOVAL = { open: createRowMenuOpener("Remove"), submit: "Remove" };
const MACHINE_REMOVAL = { open: createRowMenuOpener("Disconnect"), submit: "Disconnect" };
const SESSION_REMOVAL = { open: createSessionMenuOpener("Delete"), submit: "Delete" };
const CHANNEL_REMOVAL = { open: viaChannelMenu("Remove"), submit: "Remove" };
const toRowRemoval = (submit, listRoute) => ({
  open: (page, name) => getButton(getRow(page, name), submit).click(),
  submit,
  count: countIn(listRoute),
  expectedCount: 0,
});
const RENAME = { fill: fillField("Name", toNewName), submit: "Save" };

/**
 * `count` counts the objects that show the form's effect: `expectedCount` after one submission. In
 * a race, the second browser submits `removal`, or else the same form, which gives `raceCount`.
 * With `isPersonal`, both browsers belong to one member.
 */
const CASES = [
  {
    title: "Rename member",
    create: createMember,
    open: createRowMenuOpener("Rename"),
    ...RENAME,
    removal: MEMBER_REMOVAL,
    count: countIn("GET /v1/members", toNewName),
  },
  {
    title: "Change role",
    create: createMember,
    open: createRowMenuOpener("Change role"),
    fill: (sheet) => sheet.getByLabel(/^Viewer/).check(),
    submit: "Save",
    removal: MEMBER_REMOVAL,
    count: countIn("GET /v1/members", () => '"viewer"'),
  },
  {
    title: "Remove member",
    create: createMember,
    ...MEMBER_REMOVAL,
    count: countIn("GET /v1/members"),
    expectedCount: 0,
  },
  {
    title: "Invite",
    create: () => "/settings/members",
    open: createButtonOpener("Invite someone"),
    fill: fillField("Name"),
    submit: "Create link",
    count: countIn("GET /v1/members"),
    raceCount: 2,
  },
  {
    title: "Rename machine",
    create: createMachine,
    open: createRowMenuOpener("Rename"),
    ...RENAME,
    removal: MACHINE_REMOVAL,
    count: countIn("GET /v1/machines", toNewName),
  },
  {
    title: "Share machine",
    create: createMachine,
    open: createRowMenuOpener("Share"),
    fill: (sheet) => sheet.getByLabel("Rival").check(),
    submit: "Save",
    removal: MACHINE_REMOVAL,
    count: async (name) =>
      (await callApi("GET /v1/machines")).machines.find((machine) => machine.name === name)
        .sharedWith.length,
  },
  {
    title: "Disconnect machine",
    create: createMachine,
    ...MACHINE_REMOVAL,
    count: countIn("GET /v1/machines"),
    expectedCount: 0,
  },
  {
    title: "Rename session",
    create: createSession,
    open: createSessionMenuOpener("Rename"),
    ...RENAME,
    removal: SESSION_REMOVAL,
    count: countIn("GET /api/v1/agent-sessions", toNewName),
  },
  {
    title: "Delete session",
    create: createSession,
    ...SESSION_REMOVAL,
    count: countIn("GET /api/v1/agent-sessions"),
    expectedCount: 0,
  },
  {
    title: "New rule",
    create: () => "/settings/rules",
    open: createButtonOpener("New rule"),
    fill: fillField("Command"),
    submit: "Add rule",
    count: countIn("GET /v1/rules"),
    raceCount: 2,
  },
  { title: "Revoke rule", create: createRule, ...toRowRemoval("Revoke", "GET /v1/rules") },
  {
    title: "Revoke sign-in",
    create: createSignIn,
    ...toRowRemoval("Revoke", "GET /v1/credentials"),
  },
  {
    title: "Remove device",
    create: createDevice,
    ...toRowRemoval("Remove", "GET /api/v1/devices"),
  },
  {
    title: "Remove push subscription",
    create: createSubscription,
    ...toRowRemoval("Remove", "GET /v1/push"),
    removal: toRowRemoval("Remove", "GET /v1/push"),
    isPersonal: true,
  },
  {
    title: "Replace recovery code",
    create: createRecoveryCode,
    open: createButtonOpener("Replace"),
    submit: "Replace",
    count: async () =>
      (await listRecoveryCodes()).filter(({ createdAt }) => createdAt > previousCodeCreatedAt)
        .length,
    raceCount: 1,
    isPersonal: true,
  },
  {
    title: "Severity exemption",
    create: createProject,
    open: createButtonOpener("Turn off for a project"),
    fill: (sheet, name) =>
      sheet
        .getByLabel("Project", { exact: true })
        .selectOption({ label: `${name} (/srv/${name}, on build-box)` }),
    submit: "Turn off",
    count: countIn("GET /v1/severity-exemptions"),
    raceCount: 1,
  },
  {
    title: "Add channel",
    create: removeChannels,
    open: createButtonOpener("Add a channel"),
    fill: (sheet) =>
      sheet.getByLabel("Bot token").fill(mockChats.createBot("telegram").channelConfig.botToken),
    submit: "Add",
    count: countChannels,
    raceCount: 2,
  },
  {
    title: "Pair channel",
    create: createChannel,
    open: viaChannelMenu("Pair again"),
    submit: "Pair again",
    removal: CHANNEL_REMOVAL,
    count: countChannels,
  },
  {
    title: "Remove channel",
    create: createChannel,
    ...CHANNEL_REMOVAL,
    removal: CHANNEL_REMOVAL,
    count: countChannels,
    expectedCount: 0,
  },
  {
    title: "New task",
    create: createHost,
    open: createButtonOpener("New task"),
    fill: fillField("What should"),
    submit: "Start",
    count: countIn("GET /v1/tasks"),
    raceCount: 2,
  },
];

describe.each(CASES)(
  "$title",
  ({ create, removal, count, expectedCount = 1, raceCount = 0, isPersonal, ...form }) => {
    it("is applied once, and closes, after a lost response", async () => {
      const name = `object${objectCount++}x`;
      const submitButton = await fillSheet(fixture.page, await create(name), name, form);
      const fault = await dropResponses(fixture.page, 1);
      await submitAndAwaitClose(submitButton);
      expect([fault.droppedCount, await count(name)]).toEqual([1, expectedCount]);
    });

    it("reports its real result after a second browser has submitted", async () => {
      const { page } = fixture;
      const rivalPage = isPersonal ? await getSecondOwnerPage() : fixture.rivalPage;
      const name = `object${objectCount++}x`;
      const path = await create(name);
      const [submitButton, rivalButton] = await Promise.all([
        fillSheet(page, path, name, form),
        fillSheet(rivalPage, path, name, removal ?? form),
      ]);
      await submitAndAwaitClose(rivalButton);
      await submitButton.click();
      if (removal) return expectTextVisible(getSheet(page), REMOVED_MESSAGE);
      await expectCount(submitButton, 0);
      expect(await count(name)).toBe(raceCount);
    });
  },
);

it("keeps the Mute and Quiet hours of two browsers, each after a lost response", async () => {
  const secondPage = await getSecondOwnerPage();
  const path = "/settings/notifications";
  const submitButtons = [
    await fillSheet(fixture.page, path, "", { open: createButtonOpener("Mute"), submit: "Mute" }),
    await fillSheet(secondPage, path, "", { open: createButtonOpener("Set"), submit: "Save" }),
  ];
  for (const submitButton of submitButtons) {
    await dropResponses(submitButton.page(), 1);
    await submitAndAwaitClose(submitButton);
  }
  expect((await callApi("GET /v1/push")).preferences).toMatchObject({
    mutedUntil: expect.any(Number),
    quietHours: { from: "22:00" },
  });
});
