import { TestMachine } from "@holdpoint/testkit/agents/TestMachine";
import { startGateFixture } from "@holdpoint/testkit/server/startGateFixture";
import { createTempDirectory, CLI_PATH, runCli } from "@holdpoint/testkit/system/cli";
import { findFilesContaining } from "@holdpoint/testkit/system/findFilesContaining";
import { TestTerminal } from "@holdpoint/testkit/system/TestTerminal";
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";

const { server, machine, approver } = await startGateFixture();
const owner = await server.getSignedInOwner();

const createCode = async (member = owner) => (await member.call("POST /v1/sign-in-codes")).code;

const listTerminals = async (member = owner) =>
  (await member.call("GET /v1/credentials")).credentials.filter(({ kind }) => kind === "terminal");

/** Creates a home directory whose PATH has no agent. */
function createHome() {
  const [HOME, XDG_CONFIG_HOME] = [createTempDirectory(), createTempDirectory()];
  const runCommand = (args, { input = "", env = {} } = {}) =>
    runCli(args, { input, env: { HOME, XDG_CONFIG_HOME, PATH: HOME, ...env } });
  async function logIn(...flags) {
    const input = `${(await createCode()).toLowerCase()}\r\n`;
    const { stdout, stderr } = await runCommand(["login", server.url, "--json", ...flags], {
      input,
    });
    expect(stderr).toBe("");
    const result = JSON.parse(stdout);
    const client = server.createTokenClient(JSON.parse(readFileSync(result.file, "utf8")).token);
    return { ...result, client };
  }
  return { HOME, runCommand, logIn };
}

const expectRevoked = (client) =>
  expect(client.call("GET /v1/me")).rejects.toMatchObject({ status: 401 });

describe("on a machine without agents", () => {
  it("stores a private credential of the same member for one server, until logout", async () => {
    const { runCommand, logIn } = createHome();
    const { id, file, expiresAt, client } = await logIn("--lifetime-hours", "2");
    expect(id).toBe((await owner.call("GET /v1/me")).id);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect((expiresAt - Date.now()) / 3_600_000).toBeCloseTo(2, 1);
    expect((await listTerminals(client)).find(({ current }) => current)).toMatchObject({
      expiresAt,
      deviceName: expect.stringMatching(/^Terminal on /),
    });
    expect(await runCommand(["inbox"])).toMatchObject({
      status: 0,
      stdout: "Nothing is waiting.\n",
    });
    const otherUrl = `${server.url}/other`;
    expect((await runCommand(["inbox"], { env: { HOLDPOINT_URL: otherUrl } })).stderr).toContain(
      "not logged in to",
    );
    expect((await runCommand(["logout"])).status).toBe(0);
    expect(existsSync(file)).toBe(false);
    await expectRevoked(client);
  });

  it("revokes the previous login, and reports a revocation in Settings", async () => {
    const { runCommand, logIn } = createHome();
    const [first, second] = [await logIn(), await logIn()];
    await expectRevoked(first.client);
    const { credentialId } = (await listTerminals(second.client)).find(({ current }) => current);
    await owner.call("DELETE /v1/credentials/:credentialId", { params: { credentialId } });
    expect(await runCommand(["rules"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("expired or revoked"),
    });
  });

  it("logs in with a member's token, and refuses a machine's or a wrong code", async () => {
    const { runCommand } = createHome();
    const logInWithToken = ({ token }) =>
      runCommand(["login"], { env: { HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: token } });
    expect((await logInWithToken(machine)).stderr).toContain("token of the machine");
    expect((await runCommand(["login", server.url], { input: "AAAAAA-AAAAAA" })).stderr).toContain(
      "code is invalid",
    );
    expect((await logInWithToken(approver)).stdout).toContain("as approver");
  });

  it("loses its login at the next use once an agent is found", async () => {
    const { HOME, runCommand, logIn } = createHome();
    const { client } = await logIn();
    mkdirSync(join(HOME, ".codex"));
    expect(await runCommand(["inbox"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("~/.codex exists"),
    });
    await expectRevoked(client);
  });

  it.each([
    ["setup", "--url", server.url, "--token", machine.token],
    ["connect", server.url, "--token", machine.token],
    ["install", "pi"],
  ])("loses its login to %s", async (...args) => {
    const { runCommand, logIn } = createHome();
    const { file, client } = await logIn();
    expect(await runCommand(args)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("was removed"),
    });
    expect(existsSync(file)).toBe(false);
    await expectRevoked(client);
  });

  it("loses its login to host, even if host then fails", async () => {
    const { runCommand, logIn } = createHome();
    const { file, client } = await logIn();
    const env = { HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: machine.token };
    const { stderr } = await runCommand(["host"], { env });
    expect(stderr).toContain("it runs a task host");
    expect(stderr).toContain("Name at least one directory");
    expect(existsSync(file)).toBe(false);
    await expectRevoked(client);
  });
});

it("issues a credential that uses up its code and cannot create another credential", async () => {
  const body = { code: await createCode(), lifetimeHours: 1 };
  const redeemCode = () => server.createTokenClient("").call("POST /v1/sign-in/terminal", { body });
  const { token, id: memberId } = await redeemCode();
  await expect(redeemCode()).rejects.toMatchObject({ status: 401 });
  const { call } = server.createTokenClient(token);
  for (const [route, request] of [
    ["POST /v1/sign-in-codes"],
    ["POST /v1/recovery-code"],
    ["POST /v1/mints/:mintId/confirm", { params: { mintId: "mint" } }],
    ["POST /v1/members/:memberId/link", { params: { memberId } }],
    ["POST /v1/members", { body: { name: "Second", role: "owner" } }],
  ])
    await expect(call(route, request)).rejects.toMatchObject({ status: 403 });
});

describe("on a machine with agents", () => {
  it("stores a credential only with the flag, and keeps the code unused without it", async () => {
    const { runCommand } = createHome();
    await runCommand(["install", "pi"]);
    const input = await createCode();
    const flag = "--store-where-agents-can-read";
    expect(await runCommand(["login", server.url], { input })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(flag),
    });
    expect((await runCommand(["login", server.url, flag], { input })).status).toBe(0);
    expect(await runCommand(["rules"])).toMatchObject({ status: 0, stderr: "" });
  });

  it.each(["quits", "hangs up"])(
    "opens the inbox, and revokes the credential when the member %s",
    async (ending) => {
      const member = await server.createRoleClient("approver");
      const agentMachine = new TestMachine();
      onTestFinished(() => agentMachine.dispose());
      const terminal = await TestTerminal.start(agentMachine, [
        process.execPath,
        CLI_PATH,
        "login",
        server.url,
      ]);
      onTestFinished(() => (ending === "quits" ? terminal.close() : undefined));
      await terminal.waitForText("Sign-in code");
      const code = await createCode(member);
      terminal.pressKey(code);
      terminal.pressKey("Enter");
      await terminal.waitForText("0 waiting");
      expect(await listTerminals(member)).toHaveLength(1);
      expect(findFilesContaining(agentMachine.env.HOME, "hpu_")).toEqual([]);
      if (ending === "quits") {
        terminal.pressKey("q");
        await terminal.waitForText("The credential is revoked");
      } else terminal.hangUp();
      await expect.poll(() => listTerminals(member)).toEqual([]);
    },
  );
});
