import { getRequiredChallenge, TestPasskey } from "@holdpoint/testkit/api/TestPasskey";
import { MockPushService } from "@holdpoint/testkit/browser/MockPushService";
import { resolveNatsServerPath } from "@holdpoint/testkit/nats/resolveNatsServerPath";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { runCli } from "@holdpoint/testkit/system/cli";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";

const pushService = await MockPushService.start();
const args = [...pushService.flags, "--public-url", "https://holdpoint.test"];
const server = await TestServer.start({ args });
afterAll(() => server.dispose().finally(() => pushService.close()));
const tokenOwner = await server.createRoleClient("owner", { name: "CI" });
const owner = await server.getSignedInOwner();
const anonymous = server.createTokenClient("");

const REFUSED = { status: 403, code: "passkey_refused" };
const createMember = (name) => server.createRoleClient("approver", { name });
const createSignInChallenge = () => anonymous.call("POST /v1/sign-in/passkey/challenge");
const postAssertion = (assertion) =>
  anonymous.call("POST /v1/sign-in/passkey", { body: { assertion, deviceName: "Phone" } });
const signIn = async (passkey, overrides) =>
  postAssertion(passkey.createAssertion(await createSignInChallenge(), overrides));
const listPasskeys = async (member) => (await member.call("GET /v1/passkeys")).passkeys;
const requestRegistration = (member) => member.call("POST /v1/passkeys/challenge", { body: {} });
const postAttestation = (member, attestation) =>
  member.call("POST /v1/passkeys", { body: { name: "Key", attestation } });
const removePasskey = (member, { passkeyId }, assertion) =>
  member.call("POST /v1/passkeys/:passkeyId/remove", {
    params: { passkeyId },
    body: { assertion },
  });

describe("registration", () => {
  it("is refused for a token", async () => {
    await expect(requestRegistration(tokenOwner)).rejects.toMatchObject({ code: "forbidden" });
  });

  it("is refused, like every route for browsers, for a sign-in that derives from a token", async () => {
    const createCodeLink = (client) => client.call("POST /v1/sign-in-codes");
    const redeemLink = ({ signInUrl }) => server.redeemSignInLink(signInUrl);
    const { id: memberId } = await tokenOwner.call("GET /v1/me");
    const reissueLink = (client) =>
      client.call("POST /v1/members/:memberId/link", { params: { memberId } });
    const body = { name: "Invited", role: "owner" };
    const derivedBrowser = await redeemLink(await createCodeLink(tokenOwner));
    const refusal = { status: 403, message: expect.stringContaining("came from an API token") };
    for (const browser of [
      derivedBrowser,
      await redeemLink(await createCodeLink(derivedBrowser)),
      await redeemLink(await reissueLink(tokenOwner)),
      await redeemLink(await tokenOwner.call("POST /v1/members", { body })),
    ]) {
      await expect(requestRegistration(browser)).rejects.toMatchObject(refusal);
      await expect(browser.call("POST /v1/recovery-code")).rejects.toMatchObject(refusal);
    }
    expect(await requestRegistration(await redeemLink(await reissueLink(owner)))).toHaveProperty(
      "options",
    );
  });

  it("is refused for another origin or sign-in, an unverified user, or malformed data", async () => {
    const member = await createMember("Refused");
    const challenge = await requestRegistration(member);
    const passkey = new TestPasskey();
    const valid = passkey.createAttestation(challenge);
    for (const attestation of [
      passkey.createAttestation(challenge, { origin: server.url }),
      passkey.createAttestation(challenge, { isUserVerified: false }),
      { ...valid, attestationObject: "AAAA" },
      { ...valid, clientDataJSON: "AAAA" },
      { ...valid, credentialId: "AAAA" },
    ])
      await expect(postAttestation(member, attestation)).rejects.toMatchObject(REFUSED);
    const bytes = Buffer.from(valid.attestationObject, "base64url").toString("latin1");
    const attestationObject = Buffer.from(bytes.replace("dnone", "ctpm"), "latin1").toString(
      "base64url",
    );
    await expect(postAttestation(member, { ...valid, attestationObject })).rejects.toThrow(
      "Only the attestation types none and self",
    );
    await expect(postAttestation(owner, valid)).rejects.toMatchObject(REFUSED);
    expect(await listPasskeys(member)).toEqual([]);
  });

  it("of a further passkey needs an existing one, even with an earlier challenge", async () => {
    const member = await createMember("Further");
    const earlyAttestation = new TestPasskey().createAttestation(await requestRegistration(member));
    const first = await TestPasskey.register(member);
    await expect(postAttestation(member, earlyAttestation)).rejects.toMatchObject(REFUSED);
    await expect(TestPasskey.register(member)).rejects.toMatchObject({ code: "passkey_required" });
    await expect(TestPasskey.register(member, new TestPasskey())).rejects.toMatchObject(REFUSED);
    await TestPasskey.register(member, first);
    expect(await listPasskeys(member)).toHaveLength(2);
  });

  it("and removal alert the owners and the member", async () => {
    const member = await createMember("Alerted");
    const phones = [await pushService.subscribe(owner), await pushService.subscribe(member)];
    const listAlerts = () =>
      phones.map(({ receivedMessages }) =>
        receivedMessages.map(({ body }) => body).filter((body) => body.includes("Alerted")),
      );
    const passkey = await TestPasskey.register(member);
    const added = "A passkey was added for Alerted.";
    await expect.poll(listAlerts).toEqual([[added], [added]]);
    await removePasskey(tokenOwner, passkey);
    const both = [added, "CI removed a passkey of Alerted."];
    await expect.poll(listAlerts).toEqual([both, both]);
    expect((await owner.call("GET /v1/security")).changedPasskeys).toContainEqual(
      expect.objectContaining({ memberName: "Alerted", removal: expect.any(Object) }),
    );
  });
});

describe("removal", () => {
  it("by a member needs a passkey, and is limited to their own", async () => {
    const [member, other] = [await createMember("Remover"), await createMember("Other")];
    const passkey = await TestPasskey.register(member);
    await expect(removePasskey(other, passkey)).rejects.toMatchObject({ status: 404 });
    expect(await listPasskeys(other)).toEqual([]);
    const challenge = await getRequiredChallenge(removePasskey(member, passkey));
    await removePasskey(member, passkey, passkey.createAssertion(challenge));
    await expect(signIn(passkey)).rejects.toMatchObject(REFUSED);
  });

  it("of a member removes their passkeys", async () => {
    const passkey = await TestPasskey.register(await createMember("Leaver"));
    const { id: memberId } = await signIn(passkey);
    await owner.call("DELETE /v1/members/:memberId", { params: { memberId } });
    await expect(signIn(passkey)).rejects.toMatchObject(REFUSED);
    expect((await listPasskeys(owner)).map(({ memberName }) => memberName)).not.toContain("Leaver");
  });
});

describe("sign-in", () => {
  it("issues one browser credential for racing copies of an assertion", async () => {
    const member = await createMember("Racer");
    const passkey = await TestPasskey.register(member);
    const assertion = passkey.createAssertion(await createSignInChallenge());
    await Promise.allSettled([1, 2, 3].map(() => postAssertion(assertion)));
    const { credentials } = await member.call("GET /v1/credentials");
    expect(credentials.filter(({ deviceName }) => deviceName === "Phone")).toMatchObject([
      { kind: "browser" },
    ]);
  });

  it("fails alike for an unknown passkey, a bad signature, another origin or no verification", async () => {
    const passkey = await TestPasskey.register(await createMember("Known"));
    const { credentialId, userHandle } = passkey;
    const errors = await Promise.all(
      [
        signIn(Object.assign(new TestPasskey(), { userHandle })),
        signIn(Object.assign(new TestPasskey(), { userHandle: "AAAA" })),
        signIn(Object.assign(new TestPasskey(), { credentialId, userHandle })),
        signIn(passkey, { origin: "https://other.test" }),
        signIn(passkey, { isUserVerified: false }),
      ].map((attempt) => attempt.catch((error) => error)),
    );
    for (const error of errors)
      expect(error).toMatchObject({ ...REFUSED, message: errors[0].message });
  });

  it("refuses a challenge that was issued for another purpose", async () => {
    const member = await createMember("Purpose");
    const passkey = await TestPasskey.register(member);
    const challenge = await getRequiredChallenge(requestRegistration(member));
    await expect(postAssertion(passkey.createAssertion(challenge))).rejects.toMatchObject(REFUSED);
  });

  it("refuses a signature counter that does not increase", async () => {
    const passkey = await TestPasskey.register(await createMember("Counter"));
    await signIn(passkey, { signCount: 5 });
    for (const signCount of [5, 4, 0])
      await expect(signIn(passkey, { signCount })).rejects.toThrow("signature counter");
    await signIn(passkey, { signCount: 6 });
  });

  it("accepts an unused challenge after a restart, and not a used one", async () => {
    const passkey = await TestPasskey.register(await createMember("Restart"));
    const used = passkey.createAssertion(await createSignInChallenge());
    const unused = passkey.createAssertion(await createSignInChallenge());
    await postAssertion(used);
    await server.stop();
    await server.start();
    await expect(postAssertion(used)).rejects.toMatchObject(REFUSED);
    expect(await postAssertion(unused)).toMatchObject({ name: "Restart" });
  });

  it("needs a new passkey after the public URL changes", async () => {
    const member = await createMember("Moved");
    const oldPasskey = await TestPasskey.register(member);
    await server.stop();
    args.splice(-1, 1, "https://moved.test");
    await server.start();
    await expect(signIn(oldPasskey)).rejects.toMatchObject(REFUSED);
    expect(await signIn(await TestPasskey.register(member))).toMatchObject({ name: "Moved" });
  });
});

it("has no passkeys after a restore", async () => {
  await TestPasskey.register(owner);
  const backupPath = join(server.home, "backup");
  const restoredServer = new TestServer();
  onTestFinished(() => restoredServer.dispose());
  const env = { HOLDPOINT_NATS_SERVER: await resolveNatsServerPath() };
  await runCli(["backup", backupPath, ...server.operatorFlags]);
  await runCli(["restore", backupPath, ...restoredServer.operatorFlags], { env });
  await restoredServer.start();
  expect(await listPasskeys(restoredServer.createTokenClient(owner.token))).toEqual([]);
});
