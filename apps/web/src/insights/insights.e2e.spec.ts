import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { PHONE } from "@holdpoint/testkit/browser/TestBrowser";
import { readFile } from "node:fs/promises";
import { expect, it } from "vitest";
import { createAppFixture } from "../e2e/appFixture.ts";
import { getRow, navigateToPath, selectMenuItem } from "../e2e/controls.ts";
import { expectAccessibleLayout, expectCount, expectTextVisible } from "../e2e/expectations.ts";

const app = createAppFixture();

it("charts the calls, creates a repeated prompt's rule, and shows both in the audit trail", async () => {
  const options = { ...PHONE, colorScheme: "dark", timezoneId: "Asia/Kathmandu" };
  const { page, owner, machine } = await app.signInNewOwner(options);
  await navigateToPath(page, "/settings/insights");
  await expectTextVisible(page, "No calls in the last 30 days");

  await machine.call("PUT /v1/sessions/:sessionId", {
    params: { sessionId: "session" },
    body: { project: "shop" },
  });
  for (const command of ["make test", "PASSWORD=hunter2hunter2 make seed"]) {
    for (const decision of ["approve", "deny"]) {
      const checkpoint = await openTestCheckpoint(machine, { input: { command } });
      await checkpoint.decide(owner, { decision });
    }
  }
  await page.getByRole("button", { name: "7 days" }).click();
  // The calls span two days if the test runs at midnight.
  await expectTextVisible(page, /^4 prompts in (1 day|2 days)$/);
  await expectTextVisible(page.getByRole("region", { name: "Denial rate" }), "2 of 4 decisions");
  await expectTextVisible(page.getByRole("region", { name: "Median time to decision" }), /^≤ \d/);
  await expectTextVisible(getRow(page, "make seed"), "Contains a secret");
  await expectCount(page.getByRole("button", { name: "Always allow…" }), 1);
  await expectAccessibleLayout(page);

  await page.getByRole("button", { name: "Always allow…" }).click();
  await expectTextVisible(page.getByRole("dialog"), "in every session of shop on build-box");
  await page.getByRole("button", { name: "Create rule" }).click();
  await expectTextVisible(getRow(page, "make test"), "A rule now allows it");

  await navigateToPath(page, "/settings/audit");
  await expectCount(getRow(page, "Denied"), 2);
  await expectAccessibleLayout(page);
  await page.getByLabel("Kind").selectOption("Rules");
  await expectCount(getRow(page, "Denied"), 0);
  await expectTextVisible(getRow(page, "Created a rule"), "By Owner");
  const downloadPromise = page.waitForEvent("download");
  await selectMenuItem(page, "Export", "Export as JSON Lines");
  expect(JSON.parse(await readFile(await (await downloadPromise).path(), "utf8"))).toMatchObject({
    type: "rule.made",
    details: { effect: "allow", scope: { type: "project", project: "shop" } },
  });
  await page.getByRole("button", { name: "Details" }).click();
  await expectTextVisible(page.getByRole("dialog"), "rule.made");
}, 120_000);
