import { findAccessibilityViolations, PHONE } from "@holdpoint/testkit/browser/TestBrowser";
import { expect, it } from "vitest";
import { createAppFixture } from "../e2e/appFixture.ts";
import { getStatus, openCommandCheckpoint, waitForDecision } from "../e2e/checkpoints.ts";
import {
  clickGuardedButton,
  getButton,
  getCard,
  getRow,
  getSheet,
  navigateToPath,
  selectMenuItem,
  submitSheet,
} from "../e2e/controls.ts";

const app = createAppFixture();
const getLocalhostUrl = () => app.server.url.replace("127.0.0.1", "localhost");
const getNamedSheet = (page, name) => page.getByRole("dialog", { name });
const waitForInbox = (page) => page.getByRole("heading", { name: "Inbox", level: 1 }).waitFor();

/** Attaches Chromium's virtual authenticator, and returns a function that sends it a command. */
async function attachAuthenticator(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("WebAuthn.enable");
  const { authenticatorId } = await session.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  return (command, parameters) =>
    session.send(`WebAuthn.${command}`, { authenticatorId, ...parameters });
}

/** Keeps each prompt from starting by itself, as after a slow request, so that a test starts it. */
async function disableAutomaticPrompts(page) {
  const script = 'Object.defineProperty(UserActivation.prototype, "isActive", { value: false })';
  await page.addInitScript(script);
  await page.evaluate(script);
}

const continuePrompt = (page, name) => getButton(getNamedSheet(page, name), "Continue").click();

async function addPasskey(page, name) {
  await navigateToPath(page, "/settings/passkeys");
  await getButton(page, "Add a passkey").click();
  await getSheet(page).getByLabel("Name").fill(name);
  await getButton(getSheet(page), "Add").click();
  await continuePrompt(page, "Create the passkey");
  await getRow(page, name).waitFor();
}

async function signInWithAuthenticator() {
  const fixture = await app.signInNewOwner({ ...PHONE, proxyUrl: getLocalhostUrl() });
  await disableAutomaticPrompts(fixture.page);
  return { ...fixture, sendCommand: await attachAuthenticator(fixture.page) };
}

async function createPasskeyRule(owner) {
  const matcher = { toolName: "Bash", match: "prefix", pattern: "make deploy" };
  const body = { effect: "ask", matcher, scope: { type: "account" }, requirePasskey: true };
  await owner.call("POST /v1/rules", { body });
}

const DECIDE_ROUTE = "**/v1/approvals/*/decide";

async function approveWithPasskey(page, command) {
  await clickGuardedButton(getCard(page, command), "Approve");
  await continuePrompt(page, "Approve with your passkey");
}

it("adds a passkey, signs a cleared browser in with it, and renames and removes it", async () => {
  const { page } = await signInWithAuthenticator();
  await addPasskey(page, "Phone key");
  expect(await findAccessibilityViolations(page)).toEqual([]);

  await page.context().clearCookies();
  await page.evaluate("localStorage.clear()");
  await navigateToPath(page, "/");
  await getButton(page, "Use a passkey").click();
  await continuePrompt(page, "Sign in with a passkey");
  await waitForInbox(page);
  await page.getByText("A passkey was added for Owner.").waitFor();

  await navigateToPath(page, "/settings/passkeys");
  await selectMenuItem(page, "Actions for Phone key", "Rename");
  await getSheet(page).getByLabel("Name").fill("Old key");
  await submitSheet(page, "Save");
  await selectMenuItem(page, "Actions for Old key", "Remove");
  await submitSheet(page, "Remove");
  await navigateToPath(page, "/settings/security");
  await getRow(page, "Owner removed a passkey of Owner.").waitFor();

  await page.context().clearCookies();
  await navigateToPath(page, "/");
  await getButton(page, "Use a passkey").click();
  await continuePrompt(page, "Sign in with a passkey");
  await page.getByText("This passkey was not accepted.").first().waitFor();
});

it("explains that an IP address cannot have passkeys", async () => {
  const { page } = await app.signInNewOwner(PHONE);
  await navigateToPath(page, "/settings/passkeys");
  await page.getByText("Passkeys do not work at this address.").waitFor();
  expect(await page.getByRole("link", { name: getLocalhostUrl() }).count()).toBe(1);
  expect(await getButton(page, "Add a passkey").count()).toBe(0);
});

it("guides a member who has no passkey, and then approves with one in a single tap", async () => {
  const { page, owner, machine } = await signInWithAuthenticator();
  await createPasskeyRule(owner);
  const earlyCall = await openCommandCheckpoint(machine, "make deploy early");
  await clickGuardedButton(getCard(page, "make deploy early"), "Approve");
  await getSheet(page).getByText("you have none").waitFor();
  await page.getByRole("link", { name: "Open Passkeys" }).click();
  await getButton(page, "Add a passkey").waitFor();
  await addPasskey(page, "Phone key");

  await navigateToPath(page, "/");
  await clickGuardedButton(getCard(page, "make deploy early"), "Approve");
  await getSheet(page).getByText("added before the call was made").waitFor();
  await submitSheet(page, "Close");
  expect(await getStatus(earlyCall)).toBe("pending");
  await clickGuardedButton(getCard(page, "make deploy early"), "Deny");
  await submitSheet(page, "Deny");
  expect(await waitForDecision(earlyCall)).toMatchObject({ decision: "deny" });

  const call = await openCommandCheckpoint(machine, "make deploy later");
  await page.evaluate(
    'Object.defineProperty(UserActivation.prototype, "isActive", { value: true })',
  );
  await clickGuardedButton(getCard(page, "make deploy later"), "Approve");
  expect(await waitForDecision(call)).toMatchObject({ decision: "approve" });
});

it("refuses an assertion without user verification, for another call, or of another member", async () => {
  const { page, owner, machine, sendCommand } = await signInWithAuthenticator();
  // A sign-in that derives from the token `owner` could not add a passkey.
  const { signInUrl } = await (
    await app.createBrowserClient(page)
  ).call("POST /v1/members", {
    body: { name: "Colleague", role: "approver" },
  });
  const colleague = await app.server.redeemSignInLink(signInUrl);
  const colleaguePage = await app.browser.signIn(app.server, {
    proxyUrl: getLocalhostUrl(),
    memberClient: colleague,
  });
  await disableAutomaticPrompts(colleaguePage);
  await attachAuthenticator(colleaguePage);
  await addPasskey(colleaguePage, "Colleague key");
  await addPasskey(page, "Phone key");
  await createPasskeyRule(owner);
  const first = await openCommandCheckpoint(machine, "make deploy first");
  await navigateToPath(page, "/");

  // Edits each request that has an assertion, and resolves with the server's response to it.
  async function approveWithEditedAssertion(command, editAssertion) {
    const { promise, resolve } = Promise.withResolvers();
    let challenge;
    await page.route(DECIDE_ROUTE, async (route) => {
      const body = route.request().postDataJSON();
      const assertion = body.assertion && (await editAssertion(body.assertion, challenge));
      const response = await route.fetch({ postData: { ...body, assertion } });
      const result = await response.json();
      await route.fulfill({ response });
      if (assertion) resolve(result);
      else challenge = result.error.details;
    });
    await approveWithPasskey(page, command);
    return promise.finally(() => page.unroute(DECIDE_ROUTE));
  }
  const expectRefusal = (result, text) =>
    expect(result.error).toEqual({
      code: "passkey_refused",
      message: expect.stringContaining(text),
    });

  await sendCommand("setUserVerified", { isUserVerified: false });
  await approveWithPasskey(page, "make deploy first");
  await getSheet(page).getByText("could not verify you").waitFor();
  await submitSheet(page, "Cancel");
  await sendCommand("setUserVerified", { isUserVerified: true });

  await sendCommand("setResponseOverrideBits", { isBadUV: true });
  expectRefusal(
    await approveWithEditedAssertion("make deploy first", (assertion) => assertion),
    "User verification required",
  );
  await sendCommand("setResponseOverrideBits", {});

  const signAsColleague = (_, { options }) =>
    colleaguePage.evaluate(
      async (json) => {
        const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(json);
        const { id, response } = (await navigator.credentials.get({ publicKey })).toJSON();
        return { credentialId: id, ...response };
      },
      { ...options, allowCredentials: [] },
    );
  expectRefusal(
    await approveWithEditedAssertion("make deploy first", signAsColleague),
    "another member",
  );
  expect(await getStatus(first)).toBe("pending");

  let firstAssertion;
  await approveWithEditedAssertion(
    "make deploy first",
    (assertion) => (firstAssertion = assertion),
  );
  expect(await waitForDecision(first)).toMatchObject({ decision: "approve" });

  const second = await openCommandCheckpoint(machine, "make deploy second");
  expectRefusal(
    await approveWithEditedAssertion("make deploy second", () => firstAssertion),
    "another request",
  );
  expect(await getStatus(second)).toBe("pending");
});
