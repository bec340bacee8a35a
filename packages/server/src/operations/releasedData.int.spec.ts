import { submitTestDecision, openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { MockPushService } from "@holdpoint/testkit/browser/MockPushService";
import { createFrozenServer } from "@holdpoint/testkit/release/createFrozenServer";
import { getFixturePath, readFixture } from "@holdpoint/testkit/release/fixtureFiles";
import type { TestServer } from "@holdpoint/testkit/server/TestServer";
import { runCli } from "@holdpoint/testkit/system/cli";
import { createTranscriptClient } from "@holdpoint/testkit/api/createTranscriptClient";
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";

// Release b27ae53 wrote the data directory, the backup and the exported session. `reads` and
// `retries` hold its responses after a restart, without the fields that depend on the time.
const frozen = readFixture("data.json");
const { frozenAt, tokens, checkpoints } = frozen;
const archivePath = getFixturePath("data.tar.gz");

/**
 * Drops the derived values that have changed on purpose: every offer but the narrowest, a
 * channel's health, which now needs a recorded send, a task's `version`, which is the hash of a view
 * that has gained fields, and a device's last-seen time, which now follows its requests.
 */
const omitChangedValues = (response) =>
  JSON.parse(JSON.stringify(response ?? null), (key, value) => {
    if (key === "health" || (key === "version" && response.task)) return undefined;
    if (key === "last_seen_at" && response.devices) return undefined;
    return key === "ruleOffers" ? value.slice(0, 1) : value;
  });

async function expectResponses(server: TestServer, exchanges: typeof frozen.reads) {
  expect(exchanges).not.toHaveLength(0);
  for (const { name, as: role, route, request, response: expected } of exchanges) {
    const response = await server.createTokenClient(tokens[role]).call(route, request);
    expect
      .soft({ name, response: omitChangedValues(response) })
      .toMatchObject({ name, response: omitChangedValues(expected) });
  }
}

async function expectVerified(server: TestServer) {
  const { stdout } = await runCli(["verify", "--json", ...server.operatorFlags]);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, replicas: [{ ok: true }] });
}

function waitForDecision(server: TestServer, { checkpointId, body }: typeof checkpoints.pending) {
  return server.createTokenClient(tokens.machine).call("GET /v1/checkpoints/:checkpointId", {
    params: { checkpointId },
    headers: { "checkpoint-token": body.token },
    query: { waitSeconds: 25 },
  });
}

const getBinding = ({ checkpointId, boundInputHash, body }: typeof checkpoints.pending) => ({
  checkpointId,
  boundInputHash,
  boundCallId: body.toolCallId,
});

// The tests share one server and run in order: those that write come after those that compare.
describe.each([
  ["with its cache", true],
  ["from its log alone", false],
])("a data directory of b27ae53, opened %s", async (_, keepsCache) => {
  const pushService = await MockPushService.start();
  const options = { archivePath, frozenAt, keepsCache, args: pushService.flags };
  const { server, bot, botTokens, startAtFrozenTime, dispose } = await createFrozenServer(options);
  beforeAll(async () => void (await startAtFrozenTime()));
  afterAll(() => dispose().finally(() => pushService.close()));
  const getOwner = () => server.createTokenClient(tokens.owner);
  const getMachine = () => server.createTokenClient(tokens.machine);

  it("returns the same content to its tokens and cursors", async () => {
    await expectResponses(server, frozen.reads);
  });

  it("recognizes each repeated request, and changes nothing", async () => {
    await expectResponses(server, frozen.retries);
    await expectResponses(server, frozen.reads);
  });

  it.each(Object.keys(checkpoints))('returns 200 for a repeated open of "%s"', async (name) => {
    const { body, checkpointId, boundInputHash } = checkpoints[name];
    const response = await fetch(`${server.url}/v1/checkpoints`, {
      method: "POST",
      headers: { authorization: `Bearer ${tokens.machine}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    expect(response.status).toBe(200);
    const checkpoint = JSON.parse(await response.text());
    expect([checkpoint.checkpointId, checkpoint.boundInputHash]).toEqual([
      checkpointId,
      boundInputHash,
    ]);
  });

  it("resumes the approval stream and the heartbeat from their cursors", async () => {
    const eventNames: string[] = [];
    const { lastEventId, attendance: message_cursor } = frozen.cursors;
    await getOwner().streamQueue(({ event }) => eventNames.push(event), {
      lastEventId,
      once: true,
    });
    expect(eventNames).toEqual(["synced"]);
    const response = await getMachine().call("POST /api/v1/agent-sessions/:session_id/attendance", {
      params: { session_id: "main" },
      query: { wait_seconds: 0 },
      body: {
        state: "running",
        activity: "idle",
        accepts_messages: true,
        incarnation: `inc_${randomUUID()}`,
        message_cursor,
      },
    });
    expect(response).toMatchObject({ status: "attending" });
  });

  it("returns a large input complete and redacted", async () => {
    const params = { id: frozen.largeCheckpoint.params.checkpointId };
    expect((await getOwner().call("GET /v1/approvals/:id", { params })).input).toMatchObject({
      content: `[redacted:1]\n${"line\n".repeat(20_000)}`,
    });
  });

  it("returns a hosted task's whole conversation as a transcript", async () => {
    const { request } = frozen.reads.find(({ name }) => name === "GET /v1/tasks/:sessionId");
    const transcript = createTranscriptClient(getOwner(), request.params.sessionId);
    expect(await transcript.readAllEntries()).toMatchObject([
      { kind: "user_message", text: "Fix the tests", by: "Owner", at: 1799352952171 },
      { kind: "user_message", text: "Also lint." },
      { kind: "assistant_message", text: "Using [redacted:1]" },
      { kind: "tool_call", toolName: "Bash", input: { command: "make fix" } },
    ]);
  });

  it("exports an edited call with both inputs, redacted", async () => {
    expect(
      await getOwner().call("GET /v1/history/export", { query: { result: "edit" } }),
    ).toContainEqual(
      expect.objectContaining({
        summary: expect.stringMatching(/^make check TOKEN=\[redacted/),
        input: checkpoints.decided.body.input,
        updatedInput: { command: expect.stringMatching(/^make check TOKEN=\[redacted:\d\]$/) },
      }),
    );
  });

  it("has an audit trail and Insights for what that release wrote", async () => {
    const { entries } = await getOwner().call("GET /v1/audit", {
      query: { to: frozenAt, limit: 100 },
    });
    expect(entries.map(({ type }) => type)).toEqual(
      expect.arrayContaining([
        "member.added",
        "machine.registered",
        "rule.made",
        "tombstone.placed",
      ]),
    );
    expect(entries).toContainEqual(
      expect.objectContaining({
        action: "Approved with changes",
        input: checkpoints.decided.body.input,
        updatedInput: { command: expect.stringMatching(/^make check TOKEN=\[redacted:\d\]$/) },
      }),
    );
    expect((await getOwner().call("GET /v1/insights")).counts.approved).toBeGreaterThan(0);
  });

  it("requires confirmation for a new token, because a browser had signed in", async () => {
    const args = ["token", "create", "--role", "owner", "--confirmation-seconds", "1"];
    expect(await runCli([...args, ...server.operatorFlags])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("No owner confirmed"),
    });
    expect(server.signInUrl).not.toContain("#");
    expect((await getOwner().call("GET /v1/security")).unconfirmedCredentials).not.toEqual([]);
  });

  it("accepts its cookie, sign-in link, sign-in code and pairing", async () => {
    const response = await fetch(`${server.url}/v1/me`, { headers: { cookie: frozen.cookie } });
    expect(await response.json()).toMatchObject({ name: "Approver" });
    const anonymous = server.createTokenClient("");
    expect(
      await anonymous.call("POST /v1/sign-in", { body: { secret: frozen.signInSecret } }),
    ).toMatchObject({ name: "Invited" });
    expect(
      await anonymous.call("POST /v1/sign-in/code", { body: { code: frozen.signInCode } }),
    ).toMatchObject({ name: "Approver" });
    await getOwner().call("POST /api/v1/pairings/approve", { body: frozen.pairing.proof });
    expect(
      await anonymous.call("POST /api/v1/pairings/:id/poll", frozen.pairing.poll),
    ).toMatchObject({ status: "approved" });
  });

  it("accepts its image, upload and delivery tokens", async () => {
    const { path, base64, uploadPath, uploadHeaders: headers } = frozen.image;
    const body = Buffer.from(base64, "base64");
    expect(Buffer.from(await (await fetch(server.url + path)).arrayBuffer())).toEqual(body);
    expect((await fetch(server.url + uploadPath, { method: "PUT", headers, body })).ok).toBe(true);
    const { id: delivery_id, contentToken: content_token } = frozen.pushedDelivery;
    const content = await server
      .createTokenClient("")
      .call("POST /api/v1/delivery-content", { body: { delivery_id, content_token } });
    expect(content).toMatchObject({ summary: "Done" });
  });

  it("resolves a pending approval and completes its long poll", async () => {
    const longPoll = waitForDecision(server, checkpoints.pending);
    expect(await submitTestDecision(getOwner(), getBinding(checkpoints.pending))).toMatchObject({
      replayed: false,
    });
    expect(await longPoll).toMatchObject({
      decision: { decision: "approve" },
      state: { step: 3 },
      steers: [{ text: `Use ${frozen.secret}` }],
    });
  });

  it("restores a redacted secret in an edit", async () => {
    const { command } = checkpoints.secret.body.input;
    const updatedInput = { command: `${command.replace(frozen.secret, "[redacted:1]")}/health` };
    await submitTestDecision(getOwner(), getBinding(checkpoints.secret), { updatedInput });
    expect((await waitForDecision(server, checkpoints.secret)).decision?.updatedInput).toEqual({
      command: `${command}/health`,
    });
  });

  it("decrypts the channel's token, skips a redelivered message and accepts an old button", async () => {
    const longPoll = waitForDecision(server, checkpoints.chat);
    bot.sendUserMessage("help", { id: frozen.telegram.helpMessageId });
    bot.pressButton(frozen.telegram.buttons.Deny);
    expect(await longPoll).toMatchObject({ decision: { decision: "deny" } });
    expect([...botTokens]).toEqual([frozen.telegram.botToken]);
    bot.sendUserMessage("status", { id: "901" });
    await bot.waitForMessage("Release the shop");
    expect(bot.listMessagesContaining("approve NAME")).toEqual([]);
  });

  it("decrypts the push key and signs with it", async () => {
    const { params } = await pushService.subscribe(getOwner());
    expect(
      await getOwner().call("POST /v1/push/subscriptions/:subscriptionId/test", { params }),
    ).toEqual({ status: "sent" });
  });

  it("resumes a suspended hosted task with its stored state", async () => {
    const { body, sessionId, gate } = frozen.hostedTask;
    await getMachine().call("PUT /v1/host", { body: { folders: [body.folder] } });
    expect((await getOwner().call("POST /v1/tasks", { body })).session.sessionId).toBe(sessionId);
    const params = { id: gate.checkpointId };
    await submitTestDecision(
      getOwner(),
      await getOwner().call("GET /v1/approvals/:id", { params }),
    );
    const assignment = await getMachine().call("PUT /v1/tasks/:sessionId/runs/:runId", {
      params: { sessionId, runId: "resumed-run" },
    });
    expect(assignment).toMatchObject({ gate, unread: [{ text: "Also lint." }] });
  });

  it("applies its rules, and keeps an erased session erased", async () => {
    for (const command of ["git status", "npm test"]) {
      const checkpoint = await openTestCheckpoint(getMachine(), {
        sessionId: "main",
        input: { command },
      });
      expect(checkpoint.decision).toMatchObject({ decision: "approve", decider: { type: "rule" } });
    }
    await expect(openTestCheckpoint(getMachine(), { sessionId: "erased" })).rejects.toMatchObject({
      status: 404,
    });
  });

  it("uses the same streams and buckets", () => {
    expect(readdirSync(join(server.dataDir, "nats/jetstream/$G/streams")).toSorted()).toEqual([
      ...["0", "1", "2", "3", "BLOBS"].map((name) => `HOLDPOINT_${name}`),
      ...["HOSTS", "LEASES", "MACHINES", "SEEN"].map((name) => `KV_HOLDPOINT_${name}`),
    ]);
  });

  it("passes verify", async () => {
    await expectVerified(server);
  });
});

/** Lists the distinct sets of top-level fields in the lines of the backup at `path`. */
function listBackupFields(path: string) {
  const lines = gunzipSync(readFileSync(path)).toString().trim().split("\n");
  return new Set(lines.map((line) => Object.keys(JSON.parse(line)).toSorted().join()));
}

it("restores a backup of b27ae53, and writes backups with the same fields", async () => {
  const { server, botTokens, clockEnv, dispose } = await createFrozenServer({ frozenAt });
  onTestFinished(dispose);
  const backupPath = getFixturePath("backup.gz");
  const restoreResult = await runCli(["restore", backupPath, "--json", ...server.operatorFlags], {
    env: clockEnv,
  });
  expect(restoreResult).toMatchObject({ status: 0, stdout: expect.stringContaining('"takenAt":') });
  await server.start();

  const unaffectedReadPattern =
    /^GET \/v1\/(members|rules) |checkpoint "(answered|allowed)"|"decided"|\/journal/;
  await expectResponses(
    server,
    frozen.reads.filter(({ name }: { name: string }) => unaffectedReadPattern.test(name)),
  );
  expect(await waitForDecision(server, checkpoints.pending)).toMatchObject({ status: "expired" });
  await expect.poll(() => [...botTokens]).toEqual([frozen.telegram.botToken]);
  await expectVerified(server);

  const newBackupPath = join(server.home, "backup.gz");
  const { stdout } = await runCli(["backup", newBackupPath, "--json", ...server.operatorFlags]);
  expect(Object.keys(JSON.parse(stdout))).toEqual(["file", "commits", "blobChunks"]);
  expect(listBackupFields(newBackupPath)).toEqual(listBackupFields(backupPath));
});

it("replays a session that b27ae53 exported through the same states", async () => {
  const result = await runCli([
    "replay",
    "--file",
    getFixturePath("exportedSession.json"),
    "--json",
  ]);
  expect(result.stderr).toBe("");
  const steps = result.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(steps.map(({ type, to }) => `${type} ${to}`)).toEqual(frozen.replaySteps);
  expect(Object.keys(steps[0])).toEqual(expect.arrayContaining(frozen.replayStepFields));
});
