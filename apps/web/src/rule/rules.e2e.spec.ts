import { describe, expect, it } from "vitest";
import { VIEWPORTS, createAppFixture } from "../e2e/appFixture.ts";
import { openCommandCheckpoint } from "../e2e/checkpoints.ts";
import { getButton, getRow, getSheet, navigateToPath, submitSheet } from "../e2e/controls.ts";
import { expectAccessibleLayout, expectCount, expectTextVisible } from "../e2e/expectations.ts";
import { reportTestSession } from "../e2e/sessions.ts";

const app = createAppFixture();
const WORK_ROOT = "/srv/work/api";
const OTHER_ROOT = "/srv/downloads/a-directory-with-a-very-long-name/and-another-one/other/api";

async function signInWithTwoProjects(viewport) {
  const fixture = await app.signInNewOwner(viewport);
  const { machineId } = await reportTestSession(fixture.machine, "legacy", { project: "api" });
  await reportTestSession(fixture.machine, "work", { project: "api", projectRoot: WORK_ROOT });
  await reportTestSession(fixture.machine, "other", { project: "api", projectRoot: OTHER_ROOT });
  return { ...fixture, machineId };
}

const getProjectField = (page) => getSheet(page).getByLabel("Project", { exact: true });
const selectProject = (page, root) =>
  getProjectField(page).selectOption({ label: `api (${root}, on build-box)` });

describe.each(VIEWPORTS)("on %s", (_, viewport) => {
  it("creates an ask rule for one of two projects with the same name", async () => {
    const { page, machine } = await signInWithTwoProjects(viewport);
    await navigateToPath(page, "/settings/rules");
    await getButton(page, "New rule").click();
    await getSheet(page).getByLabel("Effect").selectOption("Always ask");
    await getSheet(page).getByRole("textbox", { name: "Command" }).fill("git push");
    await getSheet(page).getByLabel("Applies to").selectOption("One project");
    await selectProject(page, OTHER_ROOT);
    // The placeholder and the two roots: the project without a root is omitted.
    await expectCount(getProjectField(page).locator("option"), 3);
    await expectAccessibleLayout(page);
    await submitSheet(page, "Add rule");

    await expectTextVisible(getRow(page, /Always ask.*git push/), OTHER_ROOT);
    await expectAccessibleLayout(page);
    expect((await machine.call("GET /v1/policy")).rules).toMatchObject([
      { effect: "ask", matcher: { pattern: "git push" }, scope: { root: OTHER_ROOT } },
    ]);
  });

  it("flags a name-only allow rule, and creates it again for a chosen root", async () => {
    const { page, owner, machine, machineId } = await signInWithTwoProjects(viewport);
    const matcher = { toolName: "Bash", match: "prefix", pattern: "make test" };
    const scope = { type: "project", machineId, project: "api" };
    await owner.call("POST /v1/rules", { body: { effect: "allow", matcher, scope } });
    await owner.call("POST /v1/rules", {
      body: { effect: "deny", matcher: { ...matcher, pattern: "make deploy" }, scope },
    });
    const getCallStatus = async (sessionId) =>
      (await openCommandCheckpoint(machine, "make test", { sessionId })).status;
    await navigateToPath(page, "/settings/rules");
    await expectTextVisible(getRow(page, "make test"), "No longer applies");
    await expectCount(page.getByText("No longer applies"), 1);
    await expectAccessibleLayout(page);
    expect(await getCallStatus("work")).toBe("pending");

    await getButton(page, "Make it again now").click();
    await selectProject(page, WORK_ROOT);
    await submitSheet(page, "Add rule");
    await expectTextVisible(getRow(page, WORK_ROOT), /Always allow.*make test/);
    expect(await getCallStatus("work")).toBe("resolved");
    expect(await getCallStatus("other")).toBe("pending");
  });

  it("lets only an owner turn the severity-5 ask off and on for a project", async () => {
    const { page, machine, account } = await signInWithTwoProjects(viewport);
    const listExemptions = async () => (await machine.call("GET /v1/policy")).severityExemptions;
    await navigateToPath(page, "/settings/rules");
    await expectTextVisible(page, "On in every project");
    await getButton(page, "Turn off for a project").click();
    await expectTextVisible(getSheet(page), "Protected calls still ask");
    await selectProject(page, WORK_ROOT);
    await expectAccessibleLayout(page);
    await submitSheet(page, "Turn off");
    await expectTextVisible(getRow(page, "Off in api"), WORK_ROOT);
    await expectAccessibleLayout(page);
    expect(await listExemptions()).toEqual([{ project: "api", root: WORK_ROOT }]);

    const approverPage = await app.browser.signIn(app.server, {
      memberClient: await app.server.createRoleClient("approver", { account }),
    });
    await navigateToPath(approverPage, "/settings/rules");
    await expectTextVisible(approverPage, "Off in api");
    await expectCount(approverPage.getByRole("button", { name: /^Turn o/ }), 0);

    await getButton(page, "Turn on").click();
    await expectTextVisible(page, "On in every project");
    expect(await listExemptions()).toEqual([]);
  });
});

it("marks a rule from the policy file, and a severity that it set", async () => {
  const { page, owner, machine } = await app.signInNewOwner();
  const matcher = { toolName: "Bash", match: "prefix" };
  const policy = {
    severityOverrides: [{ severity: 5, matcher: { ...matcher, pattern: "./deploy.sh" } }],
    rules: [{ effect: "deny", matcher: { ...matcher, pattern: "git push" } }],
  };
  const { planHash } = await owner.call("POST /v1/policy/plan", { body: { policy } });
  await owner.call("POST /v1/policy/apply", { body: { policy, planHash } });
  await openCommandCheckpoint(machine, "./deploy.sh");
  await expectTextVisible(page, /Policy sets severity 5 for \.\/deploy\.sh/);
  await navigateToPath(page, "/settings/rules");
  await expectTextVisible(getRow(page, /Always deny.*git push/), "From the policy file");
});
