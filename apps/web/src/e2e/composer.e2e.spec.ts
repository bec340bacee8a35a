import { createScriptedAcpFixture } from "@holdpoint/testkit/agents/createScriptedAcpFixture";
import { startTestTask } from "@holdpoint/testkit/api/tasks";
import { PHONE } from "@holdpoint/testkit/browser/TestBrowser";
import { expect, it, onTestFinished } from "vitest";
import { createAppFixture } from "./appFixture.ts";
import { getButton, getRow, getSheet, navigateToPath } from "./controls.ts";
import { expectCount, expectTextVisible } from "./expectations.ts";
import { startLiveSession } from "./liveSession.ts";

const app = createAppFixture();

const getTextBox = (page) => page.getByLabel("Message to the agent");

async function sendPrompt(page, text) {
  await getTextBox(page).fill(text);
  await getButton(page, "Send").tap();
}

it("sends a prompt at once, displays it throughout, and delays it only on request", async () => {
  const { page, owner, openSession } = await startLiveSession(app);
  await owner.call("PUT /api/v1/account/preferences", {
    body: { agent_acknowledgement_text_enabled: false },
  });
  await openSession();
  await expectTextVisible(page, "Nothing here yet");
  const heldList = Promise.withResolvers();
  await page.route("**/agent-sessions/session/messages*", async (route) => {
    await heldList.promise;
    await route.fallback();
  });
  const response = page.waitForResponse("**/prompts");
  await sendPrompt(page, "Push it");
  await expectCount(getButton(page, "Undo"), 0);
  await (await response).finished();
  expect(await getTextBox(page).evaluate((box) => box === document.activeElement)).toBe(true);
  expect(await page.getByText("Push it").count()).toBe(1);
  heldList.resolve();
  await expectTextVisible(getRow(page, "Push it"), "Waiting for the agent");
  await expectCount(page.getByText("Push it"), 1);

  await navigateToPath(page, "/settings/preferences");
  expect(await page.getByLabel("Send delay").inputValue()).toBe("notesOnly");
  await page.getByLabel("Send delay").selectOption("5");
  await expectTextVisible(page, "Saved");
  await openSession();
  await sendPrompt(page, "Later");
  await getButton(page, "Undo").waitFor();
});

it("runs a typed command as the menu does, and returns a refused prompt for editing", async () => {
  const { page, daemon, openSession } = await startLiveSession(app);
  await openSession();
  await sendPrompt(page, "/compact ");
  await expectTextVisible(getRow(page, "/compact"), "Waiting for the agent");
  expect((await daemon.reportRunning()).messages).toMatchObject([{ command: "compact" }]);

  const error = { code: "conflict", message: "Refused" };
  await page.route("**/prompts", (route) => route.fulfill({ status: 409, json: { error } }));
  await sendPrompt(page, "A long prompt");
  await getButton(page, "Edit").click();
  expect(await getTextBox(page).inputValue()).toBe("A long prompt");
  await expectCount(page.getByText("Not sent"), 0);

  // A tap this soon after the previous one would count as a double tap, which the app cancels.
  await getTextBox(page).fill("/clear");
  await getButton(page, "Send").click();
  await expectTextVisible(getSheet(page), "The agent forgets it");
});

it("passes the files of a follow-up to an ACP agent", async () => {
  const fixture = await createScriptedAcpFixture(app.server);
  onTestFinished(fixture.close);
  const { ownerClient } = fixture;
  const [page] = await Promise.all([
    app.browser.signIn(app.server, { ...PHONE, memberClient: ownerClient }),
    fixture.startHost(),
  ]);
  const { sessionId } = await startTestTask(ownerClient, { agent: "scripted", text: "Start" });
  await navigateToPath(page, `/tasks/${sessionId}`);
  await expectTextVisible(page, "Last turn finished");
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "build.log", mimeType: "text/plain", buffer: Buffer.from("failed") });
  await expectTextVisible(page, "Add a message to send with the files.");
  await page.getByLabel("Follow-up").fill("Read this");
  await getButton(page, "Send").tap();
  await expectTextVisible(page.locator('[data-kind="reply"]'), "heard: Read this");
  expect(JSON.stringify(fixture.listReceived("session/prompt").at(-1))).toContain("build.log");
});
