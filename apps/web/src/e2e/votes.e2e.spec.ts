import {
  DESKTOP,
  findAccessibilityViolations,
  PHONE,
} from "@holdpoint/testkit/browser/TestBrowser";
import { expect, it } from "vitest";
import { createAppFixture } from "./appFixture.ts";
import { getStatus, openCommandCheckpoint, waitForDecision } from "./checkpoints.ts";
import {
  clickGuardedButton,
  getButton,
  getCard,
  getRow,
  getSheet,
  navigateToPath,
  submitSheet,
} from "./controls.ts";
import { openJobs, waitForPendingCount } from "./inbox.ts";

const app = createAppFixture();

async function signInTeam() {
  const { account, owner, machine, page } = await app.signInNewOwner(PHONE);
  const reviewer = await app.server.createRoleClient("approver", { account, name: "Reviewer" });
  const reviewerPage = await app.browser.signIn(app.server, { ...DESKTOP, memberClient: reviewer });
  return { owner, reviewer, machine, page, reviewerPage };
}

const waitForText = (scope, text) => scope.getByText(text).first().waitFor();

it("lists Groups in Settings only once the account has a second member", async () => {
  const { owner, page } = await app.signInNewOwner();
  const groupsLink = page.locator('a[href="/settings/groups"]');
  await navigateToPath(page, "/settings/members");
  // The list of sections then renders with the members that this section has loaded.
  await getButton(page, "Actions for Owner").waitFor();
  await page.locator('main a[href="/settings"]').click();
  await page.locator('a[href="/settings/rules"]').waitFor();
  expect(await groupsLink.count()).toBe(0);
  await owner.call("POST /v1/members", { body: { name: "Reviewer", role: "approver" } });
  await page.reload();
  await groupsLink.waitFor();
});

it("takes a call from a new group and rule through two votes to History", async () => {
  const { machine, page, reviewerPage } = await signInTeam();
  await navigateToPath(page, "/settings/groups");
  await getButton(page, "New group").click();
  await getSheet(page).getByLabel("Name").fill("sre");
  for (const name of ["Owner", "Reviewer"]) await getSheet(page).getByLabel(name).check();
  await submitSheet(page, "Create group");
  await waitForText(getRow(page, "sre"), "Owner and Reviewer");

  await navigateToPath(page, "/settings/rules");
  await getButton(page, "New rule").click();
  const sheet = getSheet(page);
  await sheet.getByLabel("Effect").selectOption("ask");
  await sheet.locator("[name=pattern]").fill("terraform apply");
  expect(await sheet.getByLabel("Approvals needed").isVisible()).toBe(false);
  await sheet.getByText("More options").click();
  await sheet.getByRole("combobox", { name: "Who may approve" }).selectOption("sre");
  await sheet.getByLabel("Approvals needed").fill("2");
  await sheet.getByLabel("Deadline in minutes").fill("60");
  await sheet.getByLabel("Escalate to").selectOption("sre");
  await sheet.getByLabel("Minutes after the request").fill("10");
  await submitSheet(page, "Add rule");
  for (const text of [
    "2 approvals from sre",
    "Denied after 60 minutes",
    "Escalates to sre after 10 minutes",
  ])
    await waitForText(getRow(page, "terraform apply"), text);

  await navigateToPath(page, "/");
  const checkpoint = await openCommandCheckpoint(machine, "terraform apply");
  const [card, reviewerCard] = [page, reviewerPage].map((tab) => getCard(tab, "terraform apply"));
  await waitForText(card, "0 of 2 approvals from sre");
  await waitForText(card, "Waiting for you and Reviewer");
  expect(await card.locator("[data-shortcut=e]").count()).toBe(0);
  expect(await getButton(card, "Always allow").count()).toBe(0);
  await clickGuardedButton(card, "Approve");
  await page.getByRole("heading", { name: "Waiting for others (1)" }).waitFor();
  await waitForText(card, "Approved by you");
  expect(await getButton(card, "Approve").count()).toBe(0);
  await expect.poll(() => page.title()).toBe("Holdpoint");
  expect(await getStatus(checkpoint)).toBe("pending");
  expect(await findAccessibilityViolations(page)).toEqual([]);

  await card.getByRole("heading").getByRole("link").click();
  await waitForText(reviewerCard, "1 of 2 approvals from sre");
  await waitForText(reviewerCard, "Approved by Owner");
  await clickGuardedButton(reviewerCard, "Approve");
  expect(await waitForDecision(checkpoint)).toMatchObject({ decision: "approve" });
  await waitForText(page.getByRole("region", { name: "Result" }), "Reviewer approved");
  await navigateToPath(page, "/history");
  await waitForText(getRow(page, "terraform apply"), "Approved by Owner and Reviewer");
});

it("tells a member why they cannot vote, and counts a batch's votes apart from its decisions", async () => {
  const { owner, reviewer, machine, page } = await signInTeam();
  const { id } = await reviewer.call("GET /v1/me");
  await owner.call("POST /v1/groups", { body: { name: "dba", memberIds: [id] } });
  await openCommandCheckpoint(machine, "ls database", { group: "dba" });
  await waitForText(getCard(page, "ls database"), 'Only the members of the group "dba"');
  expect(await getButton(page, "Approve").count()).toBe(0);

  await openJobs(machine, 5, (index) => (index < 2 ? { requiredApprovalCount: 2 } : {}));
  await waitForPendingCount(page, 5);
  await getButton(page, "Select").click();
  await getButton(page, "Select all").click();
  await getButton(page, "Approve…").click();
  await clickGuardedButton(getSheet(page), "Approve 5 calls");
  await waitForText(getSheet(page), "Approved 3 of 5, and 2 waiting for others");
  await getButton(page, "Done").click();
  await page.getByRole("heading", { name: "Waiting for others (3)" }).waitFor();
});
