import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { createOidcProvider } from "@holdpoint/testkit/sso/createOidcProvider";
import { SsoUserAgent } from "@holdpoint/testkit/sso/SsoUserAgent";
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

let provider, server, owner;

beforeAll(async () => {
  provider = await createOidcProvider();
  server = await TestServer.start({ env: provider.serverEnv });
  await provider.listen(server.url);
  owner = await server.getSignedInOwner();
});
afterAll(() => Promise.all([server?.dispose(), provider?.close()]));

const admit = (kind, value, role = "approver", client = owner) =>
  client.call("PUT /v1/sso/admissions", { body: { kind, value, role } });
const signIn = ({ subject }) => new SsoUserAgent(server).signIn(subject);
const removeMember = (memberId) =>
  owner.call("DELETE /v1/members/:memberId", { params: { memberId } });
const matchRefusal = (text) => ({
  error: { code: "forbidden", message: expect.stringContaining(text) },
});

async function invitePerson(claims, role) {
  const person = provider.addPerson(claims);
  await admit("email", person.email, role);
  return person;
}

async function admitNewDomain() {
  const domain = `${randomUUID()}.example.com`;
  await admit("domain", domain, "viewer");
  return domain;
}

async function signInByInvitationLink() {
  const { signInUrl } = await owner.call("POST /v1/members", {
    body: { name: "Reviewer", role: "approver" },
  });
  const agent = new SsoUserAgent(server);
  const { id } = await agent.post("/v1/sign-in", { secret: new URL(signInUrl).hash.slice(1) });
  const link = async ({ subject }) =>
    agent.complete(await agent.authorize(subject, { path: "/v1/sso/link" }));
  return { id, agent, link };
}

describe("admission", () => {
  it("admits nobody by default", async () => {
    const person = provider.addPerson();
    expect(await signIn(person)).toMatchObject(matchRefusal(`${person.email} is not invited`));
  });

  it("admits an invited address once, and keeps the member when the address changes", async () => {
    const person = provider.addPerson({ name: "Release manager" });
    await admit("email", ` ${person.email.toUpperCase()} `, "owner");
    const member = await signIn(person);
    expect(member).toMatchObject({ name: "Release manager", role: "owner" });
    expect((await owner.call("GET /v1/sso")).admissions).not.toContainEqual(
      expect.objectContaining({ value: person.email }),
    );
    provider.claimsBySubject.set(person.subject, {
      email: "renamed@example.org",
      email_verified: true,
    });
    expect(await signIn(person)).toEqual(member);
  });

  it.each([
    [{ email_verified: false }, "has not verified"],
    [{ email_verified: undefined }, "without the email_verified claim"],
    [{ email: undefined }, "no valid email address"],
  ])("refuses %o despite an invitation and a group", async (claims, reason) => {
    const [{ email }, group] = [await invitePerson(), randomUUID()];
    await admit("group", group);
    expect(await signIn(provider.addPerson({ email, groups: [group], ...claims }))).toMatchObject(
      matchRefusal(reason),
    );
  });

  it("admits a domain, but no subdomain, and no second subject with a member's address", async () => {
    const domain = await admitNewDomain();
    const email = `dev@${domain}`;
    expect(await signIn(provider.addPerson({ email }))).toMatchObject({ role: "viewer" });
    expect(await signIn(provider.addPerson({ email }))).toMatchObject(
      matchRefusal("a different account"),
    );
    expect(await signIn(provider.addPerson({ email: `dev@sub.${domain}` }))).toMatchObject(
      matchRefusal("not invited"),
    );
    await expect(admit("email", email)).rejects.toMatchObject({ code: "already_exists" });
  });

  it("readmits a removed member by invitation only", async () => {
    const email = `dev@${await admitNewDomain()}`;
    const person = provider.addPerson({ email });
    const { id } = await signIn(person);
    await removeMember(id);
    expect(await signIn(person)).toMatchObject(matchRefusal("An owner removed you"));
    expect(await signIn(provider.addPerson({ email }))).toMatchObject(
      matchRefusal("An owner removed you"),
    );
    await admit("email", email);
    const member = await signIn(person);
    expect(member.role).toBe("approver");
    expect(member.id).not.toBe(id);
  });

  it("admits a group's member until they leave the group", async () => {
    const group = randomUUID();
    await admit("group", group);
    const person = provider.addPerson({ groups: ["other", group] });
    expect(await signIn(person)).toHaveProperty("role");
    provider.claimsBySubject.get(person.subject).groups = ["other"];
    expect(await signIn(person)).toMatchObject(matchRefusal("no longer in the group"));
  });

  it("refuses an owner's role for a rule, a malformed value, and callers other than its owners", async () => {
    for (const terms of [
      ["domain", "example.net", "owner"],
      ["group", "admins", "owner"],
      ["email", "a@x.example, b@x.example"],
      ["domain", "*.example.net"],
    ])
      await expect(admit(...terms)).rejects.toMatchObject({ code: "invalid_request" });
    const approver = await server.createRoleClient("approver");
    await expect(admit("domain", "example.net", "viewer", approver)).rejects.toMatchObject({
      status: 403,
    });
    expect(await approver.call("GET /v1/sso")).toEqual({
      label: "Example ID",
      identities: [],
      admissions: [],
    });
    const otherOwner = await server.createRoleClient("owner", { account: "other" });
    await expect(admit("domain", "example.net", "viewer", otherOwner)).rejects.toMatchObject({
      status: 404,
    });
    expect(await otherOwner.call("GET /v1/sso")).toEqual({ identities: [], admissions: [] });
  });
});

describe("linking", () => {
  it("signs an invited address in as the existing member that the invitation names", async () => {
    const { id: memberId } = await signInByInvitationLink();
    const listUnlinkedIds = async () =>
      (await owner.call("GET /v1/sso")).unlinkedMembers.map((member) => member.memberId);
    expect(await listUnlinkedIds()).toContain(memberId);
    const person = provider.addPerson();
    await owner.call("PUT /v1/sso/admissions", {
      body: { kind: "email", value: person.email, role: "owner", memberId },
    });
    expect(await signIn(person)).toMatchObject({ id: memberId, role: "approver" });
    expect(await listUnlinkedIds()).not.toContain(memberId);
  });

  it("keeps one member, who cannot take another member's identity", async () => {
    const [first, second] = [await signInByInvitationLink(), await signInByInvitationLink()];
    const person = await invitePerson();
    expect(await first.link(person)).toEqual({ returnUrl: `${server.url}/` });
    expect(await signIn(person)).toMatchObject({ id: first.id });
    expect(await second.link(person)).toMatchObject(matchRefusal("linked to another member"));
    await removeMember(first.id);
    expect(await signIn(person)).toMatchObject(matchRefusal("An owner removed you"));
  });

  it("signs a member out when an owner unlinks them, also during a link", async () => {
    const { id, agent, link } = await signInByInvitationLink();
    const person = provider.addPerson({ email_verified: undefined });
    await link(person);
    const query = await agent.authorize(person.subject, { path: "/v1/sso/link" });
    const { identityId } = (await owner.call("GET /v1/sso")).identities.find(
      ({ memberId }) => memberId === id,
    );
    await owner.call("DELETE /v1/sso/identities/:identityId", { params: { identityId } });
    expect(await agent.complete(query)).toMatchObject(matchRefusal("signed-in browser"));
    expect(await signIn(person)).toMatchObject(matchRefusal("unlinked"));
  });
});

describe("the callback", () => {
  it.each([
    ["nonce", "another nonce"],
    ["aud", "another-client"],
    ["iss", "https://other.example.com"],
    ["exp", 1],
  ])("refuses an ID token with a wrong %s", async (claim, value) => {
    const person = await invitePerson();
    provider.overridesBySubject.set(person.subject, { [claim]: value });
    expect(await signIn(person)).toMatchObject(matchRefusal(`"${claim}"`));
    provider.overridesBySubject.delete(person.subject);
    expect(await signIn(person)).toMatchObject({ role: "approver" });
  });

  it.each([
    ["state", "no matching sign-in"],
    ["iss", '"iss"'],
  ])("refuses a wrong %s parameter", async (name, reason) => {
    const agent = new SsoUserAgent(server);
    const query = await agent.authorize((await invitePerson()).subject);
    query.set(name, "https://other.example.com");
    expect(await agent.complete(query)).toMatchObject(matchRefusal(reason));
  });

  it("refuses another browser, also with that browser's own state", async () => {
    const { subject } = await invitePerson();
    const query = await new SsoUserAgent(server).authorize(subject);
    const otherAgent = new SsoUserAgent(server);
    expect(await otherAgent.complete(query)).toMatchObject(matchRefusal("no matching sign-in"));
    query.set("state", (await otherAgent.authorize(subject)).get("state"));
    expect(await otherAgent.complete(query)).toMatchObject(matchRefusal("invalid_grant"));
  });

  it("refuses a replay, also with a copy of the cookie", async () => {
    const [agent, { subject }] = [new SsoUserAgent(server), await invitePerson()];
    const query = await agent.authorize(subject);
    const cookie = agent.cookies.get("holdpoint_sso");
    expect(await agent.complete(query)).toHaveProperty("secret");
    expect(await agent.complete(query)).toMatchObject(matchRefusal("no matching sign-in"));
    agent.cookies.set("holdpoint_sso", cookie);
    expect(await agent.complete(query)).toMatchObject(matchRefusal("invalid_grant"));
  });

  it.each([
    "//other.example.com/",
    "/\\other.example.com",
    "https://other.example.com",
    "javascript:1",
    `/${"a".repeat(5000)}`,
  ])("replaces the return path %#", async (returnPath) => {
    const agent = new SsoUserAgent(server);
    const query = await agent.authorize((await invitePerson()).subject, { returnPath });
    expect((await agent.complete(query)).returnUrl).toBe(`${server.url}/`);
  });

  it("refuses a damaged cookie", async () => {
    const agent = new SsoUserAgent(server);
    const query = await agent.authorize((await invitePerson()).subject);
    agent.cookies.set("holdpoint_sso", agent.cookies.get("holdpoint_sso").slice(0, -4));
    expect(await agent.complete(query)).toMatchObject(matchRefusal("cannot decrypt"));
  });

  it("refuses a request from another origin", async () => {
    const response = await fetch(`${server.url}/v1/sso/sign-in`, {
      method: "POST",
      headers: { origin: "https://other.example.com", "content-type": "application/json" },
      body: JSON.stringify({ returnPath: "/" }),
    });
    expect(await response.json()).toMatchObject(matchRefusal(`works only at ${server.url}`));
  });

  it("keeps the client secret out of errors and the log", async () => {
    const agent = new SsoUserAgent(server);
    const query = await agent.authorize(provider.addPerson().subject);
    query.set("error", "invalid_client");
    query.set("error_description", `Unknown secret ${provider.clientSecret}`);
    expect(await agent.complete(query)).toMatchObject(matchRefusal("Unknown secret [redacted]"));
    await expect.poll(() => server.log).toContain("invalid_client");
    expect(server.log).not.toContain(provider.clientSecret);
  });
});
