import { PHONE, TestBrowser } from "@holdpoint/testkit/browser/TestBrowser";
import { reservePort } from "@holdpoint/testkit/network/reservePort";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { createOidcProvider } from "@holdpoint/testkit/sso/createOidcProvider";
import { afterAll, afterEach, beforeAll, expect, it, vi } from "vitest";
import { getButton, getRow, getSheet, navigateToPath, submitSheet } from "../e2e/controls.ts";
import { expectAccessibleLayout, expectTextVisible } from "../e2e/expectations.ts";

vi.setConfig({ testTimeout: 150_000 });

let provider, server, browser;

beforeAll(async () => {
  provider = await createOidcProvider();
  // The provider is on 127.0.0.1, so its redirect to `localhost` is cross-site.
  const port = String(await reservePort());
  const publicUrl = `http://localhost:${port}`;
  [server, browser] = await Promise.all([
    Object.assign(new TestServer({ env: provider.serverEnv, args: ["--public-url", publicUrl] }), {
      url: publicUrl,
    }).start(),
    TestBrowser.start(),
  ]);
  server.url = publicUrl;
  await provider.listen(publicUrl);
});
afterEach(async () => {
  await browser.closePages();
  if (browser.errors.length > 0) throw new Error(browser.errors.splice(0).join("\n"));
});
afterAll(() => Promise.all([browser?.close(), server?.dispose(), provider?.close()]));

async function submitProviderPages(page, { subject }) {
  await page.locator("[name=login]").fill(subject);
  await page.locator("[name=password]").fill("any");
  await getButton(page, "Sign-in").click();
  await getButton(page, "Continue").click();
}

it("refuses a person until an owner invites them, and then opens their deep link", async () => {
  const person = provider.addPerson({ name: "<b>Reviewer</b>" });
  const deepLink = `${server.url}/settings/members?from=alert#top`;
  const page = await browser.openPage(deepLink, PHONE);
  await getButton(page, "Sign in with Example ID").click();
  await submitProviderPages(page, person);
  await expectTextVisible(page.getByRole("alert"), `${person.email} is not invited`);
  await getButton(page, "Sign in with Example ID").waitFor();
  await expectAccessibleLayout(page);

  const ownerPage = await browser.signIn(server, PHONE);
  await navigateToPath(ownerPage, "/settings");
  await ownerPage.getByRole("link", { name: "Single sign-on" }).click();
  await getButton(ownerPage, "Admit people").click();
  await getSheet(ownerPage).getByLabel("Email address").fill(person.email);
  await getSheet(ownerPage).getByLabel("Signs in as").selectOption("A new member");
  await expectAccessibleLayout(ownerPage);
  await submitSheet(ownerPage, "Admit");
  await expectTextVisible(getRow(ownerPage, person.email), "Approver");

  await getButton(page, "Sign in with Example ID").click();
  await expectTextVisible(getRow(page, "<b>Reviewer</b>"), "You");
  expect(page.url()).toBe(deepLink);
});

it("admits an address as an existing member, who signs in from an alert", async () => {
  const owner = await server.getSignedInOwner();
  await owner.call("POST /v1/members", { body: { name: "On call", role: "approver" } });
  const person = provider.addPerson();
  const ownerPage = await browser.signIn(server, PHONE);
  await navigateToPath(ownerPage, "/settings/sso");
  await getButton(ownerPage, "Admit people").click();
  await getSheet(ownerPage).getByLabel("Who", { exact: true }).selectOption("domain");
  await expectTextVisible(getSheet(ownerPage), "second vote: Owner and On call");
  await getSheet(ownerPage).getByLabel("Who", { exact: true }).selectOption("email");
  await getSheet(ownerPage).getByLabel("Email address").fill(person.email);
  await getSheet(ownerPage).getByLabel("Signs in as").selectOption("On call");
  await submitSheet(ownerPage, "Admit");
  await expectTextVisible(getRow(ownerPage, person.email), "An existing member");

  const page = await browser.openPage(server.url, PHONE);
  await getButton(page, "Sign in with Example ID").waitFor();
  // The service worker posts this message to an open page when a notification is tapped.
  await page.evaluate(
    (data) => navigator.serviceWorker.dispatchEvent(new MessageEvent("message", { data })),
    { path: "/settings/members" },
  );
  await getButton(page, "Sign in with Example ID").click();
  await submitProviderPages(page, person);
  await expectTextVisible(getRow(page, "On call"), "You");
});

it("links the signed-in member, and displays a provider's error as text", async () => {
  const page = await browser.signIn(server, PHONE);
  await page.evaluate(() =>
    navigator.serviceWorker
      .register("/service-worker.js")
      .then(() => navigator.serviceWorker.ready)
      .then(() => {}),
  );
  await navigateToPath(page, "/settings/sso");
  const authorization = page.waitForRequest(`${provider.issuer}/auth?*`);
  await getButton(page, "Link Example ID account").click();
  const state = new URL((await authorization).url()).searchParams.get("state");
  await page.locator("[name=login]").waitFor();
  const description = "<img src=x> Not assigned";
  const query = new URLSearchParams({
    state,
    iss: provider.issuer,
    error: "access_denied",
    error_description: description,
  });
  await page.goto(`${server.url}/sign-in/sso?${query}`);
  await expectTextVisible(getSheet(page), `access_denied: ${description}`);
  await submitSheet(page, "Done");

  const person = provider.addPerson();
  await getButton(page, "Link Example ID account").click();
  await submitProviderPages(page, person);
  await expectTextVisible(page, `Linked to ${person.email}`);
  await expectAccessibleLayout(page);
});

it("asks before it replaces a sign-in that another tab made meanwhile", async () => {
  const owner = await server.getSignedInOwner();
  const person = provider.addPerson({ name: "Observer" });
  await owner.call("PUT /v1/sso/admissions", {
    body: { kind: "email", value: person.email, role: "viewer" },
  });
  const page = await browser.openPage(server.url, PHONE);
  await getButton(page, "Sign in with Example ID").click();
  const otherTab = await page.context().newPage();
  await otherTab.goto((await owner.call("POST /v1/sign-in-codes")).signInUrl);
  await otherTab.getByRole("heading", { name: "Inbox", level: 1 }).waitFor();
  await otherTab.close();
  await submitProviderPages(page, person);
  await expectTextVisible(getSheet(page), "Sign in as Observer?");
});
