import { PHONE } from "@holdpoint/testkit/browser/TestBrowser";
import { createTempDirectory, runCli, spawnCli } from "@holdpoint/testkit/system/cli";
import { once } from "node:events";
import { expect, it } from "vitest";
import { createAppFixture } from "../e2e/appFixture.ts";
import {
  getButton,
  getRow,
  getSheet,
  navigateToPath,
  selectMenuItem,
  submitSheet,
} from "../e2e/controls.ts";
import { expectAccessibleLayout, expectCount, expectTextVisible } from "../e2e/expectations.ts";

const app = createAppFixture();

const inviteMember = (owner, role) =>
  owner.call("POST /v1/members", { body: { name: "Reviewer", role } });

it("asks before an invitation replaces the sign-in, and leaves it unused on Cancel", async () => {
  const { page, owner } = await app.signInNewOwner();
  const { signInUrl } = await inviteMember(owner, "viewer");
  await page.goto(signInUrl);
  await expectTextVisible(getSheet(page), "Sign in as Reviewer?");
  await submitSheet(page, "Cancel");
  await expectTextVisible(page, "Signed in as owner");
  await page.goto(signInUrl);
  await submitSheet(page, "Switch member");
  await expectTextVisible(page, "Signed in as viewer");
  const { credentials } = await owner.call("GET /v1/credentials");
  expect(credentials.filter(({ kind }) => kind === "browser")).toMatchObject([
    { memberName: "Reviewer" },
  ]);
});

it("warns the only active owner before giving up ownership", async () => {
  const { page, owner } = await app.signInNewOwner(PHONE);
  await inviteMember(owner, "owner");
  await navigateToPath(page, "/settings/members");
  await selectMenuItem(page, "Actions for Owner", "Change role");
  await getSheet(page).getByLabel("Viewer").check();
  await expectTextVisible(getSheet(page), "the only owner who is signed in");
  await getButton(getSheet(page), "Save").click();
  await expectAccessibleLayout(page);
  expect((await owner.call("GET /v1/me")).role).toBe("owner");
  await getSheet(page).getByLabel("Give up ownership anyway").check();
  await submitSheet(page, "Save");
  expect((await owner.call("GET /v1/me")).role).toBe("viewer");
});

it("adds one device per code and link, distinguishes equal browsers, and drops a revoked one", async () => {
  const { page } = await app.signInNewOwner();
  await navigateToPath(page, "/settings/devices");
  await getButton(page, "Add a device").click();
  const code = await page.locator(".pairing-code").textContent();
  const link = await getSheet(page).locator("code", { hasText: "/sign-in#" }).textContent();
  await submitSheet(page, "Done");
  await expectCount(getRow(page, "Unused sign-in link"), 1);
  const secondPage = await app.browser.openPage(link);
  await expectTextVisible(secondPage, "Signed in as owner");
  await expectCount(getRow(page, /Chrome on.*Last seen/), 2);
  const rowTexts = await getRow(page, "Chrome on").allTextContents();
  expect(new Set(rowTexts.map((text) => text.match(/ID [\w-]{4}/)[0])).size).toBe(2);

  await getButton(getRow(page, "Chrome on"), "Revoke").click();
  await submitSheet(page, "Revoke");
  await expectCount(getRow(page, "Chrome on"), 1);
  await secondPage.getByLabel("Code or link").fill(code);
  await getButton(secondPage, "Sign in").click();
  await expectTextVisible(secondPage, "already used");
});

it("fits empty states to a live role change, pairs by a typed code, and connects only once", async () => {
  const owner = await app.server.createRoleClient("owner", { account: "pairing" });
  const { signInUrl, member } = await inviteMember(owner, "viewer");
  const page = await app.browser.openPage(signInUrl);
  await expectTextVisible(page, "No machine is shared with you");
  await expectTextVisible(page, "Get updates on your phone");
  for (const name of ["Sessions", "Tasks"]) {
    await page.getByRole("link", { name }).click();
    await page.getByRole("heading", { name, level: 1 }).waitFor();
    await expectTextVisible(page, "No machine is shared with you");
  }
  await owner.call("PATCH /v1/members/:memberId", {
    params: { memberId: member.memberId },
    body: { role: "approver" },
  });
  await expectTextVisible(page, "Signed in as approver");
  await expectTextVisible(page, "holdpoint connect");

  const connectArguments = ["connect", app.server.url, "--name", "laptop"];
  const HOME = createTempDirectory();
  const options = { env: { HOME, PATH: HOME } };
  const connectProcess = spawnCli(connectArguments, options);
  const exitPromise = once(connectProcess, "exit");
  let output = "";
  connectProcess.stdout.setEncoding("utf8").on("data", (chunk) => (output += chunk));
  await expect.poll(() => output).toContain("/approve?code=");
  expect(output).toContain("█");
  await navigateToPath(page, "/settings/machines");
  await page.getByRole("link", { name: "Type its code" }).click();
  const [, code] = output.match(/shows ([\w-]+)/);
  await page.getByLabel("The code in the machine's terminal").fill(code.toLowerCase());
  await getButton(page, "Continue").click();
  await getButton(page, "Approve").click();
  expect(await exitPromise).toEqual([0, null]);

  expect((await runCli(connectArguments, options)).stdout).toContain("Already connected");
  expect((await owner.call("GET /v1/machines")).machines).toHaveLength(1);
  await page.getByRole("link", { name: "Go to the inbox" }).click();
  await expectTextVisible(page, "When an agent needs");
  await expectCount(page.getByText("holdpoint connect"), 0);
});

it("displays nothing of single sign-on without a provider", async () => {
  const { page } = await app.signInNewOwner();
  await Promise.all([page.waitForResponse("**/v1/sso"), navigateToPath(page, "/settings")]);
  await expectTextVisible(page, "Preferences");
  await expectCount(page.getByText("Single sign-on"), 0);
  await Promise.all([
    page.waitForResponse("**/v1/sso/provider"),
    getButton(page, "Sign out").click(),
  ]);
  await page.getByLabel("Code or link").waitFor();
  await expectCount(page.getByRole("button", { name: "Sign in with" }), 0);
});

it("lists a terminal's credential with its expiry, and revokes it", async () => {
  const { page, owner } = await app.signInNewOwner();
  const { code } = await owner.call("POST /v1/sign-in-codes");
  const body = { code, deviceName: "Terminal on bastion", lifetimeHours: 2 };
  const { token } = await owner.call("POST /v1/sign-in/terminal", { body });
  await navigateToPath(page, "/settings/devices");
  const row = getRow(page, body.deviceName);
  await expectTextVisible(row, "Expires");
  await getButton(row, "Revoke").click();
  await submitSheet(page, "Revoke");
  await expectCount(row, 0);
  const terminal = app.server.createTokenClient(token);
  await expect(terminal.call("GET /v1/me")).rejects.toMatchObject({ status: 401 });
});
