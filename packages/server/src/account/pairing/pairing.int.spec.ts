import { COMMIT_FORMAT, SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { getPairingAddress } from "@holdpoint/domain/account/pairing/pairingCommands";
import { EventLog } from "@holdpoint/event-log/log/EventLog";
import { createStoreLayer } from "@holdpoint/testkit/nats/createStoreLayer";
import { startTestPairing, pairTestMachine } from "@holdpoint/testkit/api/pairing";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { Effect } from "effect";
import { afterAll, describe, expect, it, vi } from "vitest";

const server = await TestServer.start();
afterAll(() => server.dispose());
const anonymousClient = server.createTokenClient("");
const approver = await server.createRoleClient("approver");
const postPairingAction = (client, action, body) =>
  client.call(`POST /api/v1/pairings/${action}`, { body });

describe("a pending pairing", () => {
  it("can be viewed, is approved by one member only, and returns the machine id when polled", async () => {
    const pairing = await startTestPairing(server, "build box");
    expect(pairing.code).toMatch(/^[2-9A-HJKMNP-Z]{3}-[2-9A-HJKMNP-Z]{3}$/);
    expect(pairing.approve_url).toBe(`${server.url}/approve?code=${pairing.code}`);
    expect(await pairing.poll()).toEqual({ status: "pending" });
    const unnormalizedProof = {
      ...pairing.approvalBody,
      code: pairing.code.toLowerCase().replace("-", " "),
    };
    expect(await postPairingAction(approver, "view", unnormalizedProof)).toMatchObject({
      machine_name: "build box",
    });

    expect(await postPairingAction(approver, "approve", pairing.approvalBody)).toMatchObject({
      status: "approved",
    });
    expect(await postPairingAction(approver, "approve", pairing.approvalBody)).toMatchObject({
      status: "approved",
    });
    await expect(
      postPairingAction(await server.createRoleClient("owner"), "approve", pairing.approvalBody),
    ).rejects.toMatchObject({
      code: "pairing_already_used",
    });
    const otherAccountOwner = await server.createRoleClient("owner", { account: "other" });
    await expect(
      postPairingAction(otherAccountOwner, "view", pairing.approvalBody),
    ).rejects.toMatchObject({ status: 404 });

    const { machine_id } = await pairing.poll();
    const machine = server.createTokenClient(`nfm_${machine_id}.${pairing.secret}`);
    expect(await machine.call("GET /v1/me")).toMatchObject({ role: "machine", name: "build box" });
  });

  it("cannot be approved after it is denied", async () => {
    const pairing = await startTestPairing(server);
    await postPairingAction(approver, "deny", pairing.approvalBody);
    expect(await pairing.poll()).toEqual({ status: "denied" });
    await expect(
      postPairingAction(approver, "approve", pairing.approvalBody),
    ).rejects.toMatchObject({
      code: "pairing_not_pending",
    });
  });

  it("keeps its code when extended, and expires within ten minutes", async () => {
    const { pollRequest, code, expires_at } = await startTestPairing(server);
    const extendedPairing = await anonymousClient.call("POST /api/v1/pairings/:id/extend", {
      ...pollRequest,
      body: { ...pollRequest.body, lifetime_seconds: 86_400 },
    });
    expect(extendedPairing.code).toBe(code);
    expect(extendedPairing.expires_at > expires_at).toBe(true);
    expect(Date.parse(extendedPairing.expires_at)).toBeLessThanOrEqual(Date.now() + 600_000);
  });

  it("requires the confirmation secret, the poll verifier and the approver role", async () => {
    const { code, pollRequest, approvalBody } = await startTestPairing(server);
    const notFoundError = { status: 404, code: "pairing_not_found" };
    await expect(postPairingAction(approver, "approve", { code })).rejects.toMatchObject(
      notFoundError,
    );
    const wrongVerifierRequest = { ...pollRequest, body: { poll_verifier: "x".repeat(43) } };
    await expect(
      anonymousClient.call("POST /api/v1/pairings/:id/poll", wrongVerifierRequest),
    ).rejects.toMatchObject(notFoundError);
    for (const role of ["machine", "viewer"]) {
      await expect(
        postPairingAction(await server.createRoleClient(role), "approve", approvalBody),
      ).rejects.toMatchObject({
        status: 403,
      });
    }
  });
});

it("lets a machine revoke itself", async () => {
  const machine = await pairTestMachine(server, approver);
  expect(await machine.call("POST /api/v1/machine/revoke")).toEqual({ ok: true });
  await expect(machine.call("GET /v1/me")).rejects.toMatchObject({ code: "machine_revoked" });
});

it("registers the machine when the server crashes between approval and registration", async () => {
  const { pairing_id: id, poll, secret } = await startTestPairing(server);
  const { account, id: memberId } = await approver.call("GET /v1/me");
  await server.kill();

  // Append only the first commit of an approval, to simulate a crash before the second.
  const { key, ...commitAddress } = getPairingAddress(id);
  const events = [{ type: "pairing.approved", id, sponsor: { account, memberId } }];
  const commit = {
    ...commitAddress,
    format: COMMIT_FORMAT,
    commandId: "cut",
    at: Date.now(),
    by: SYSTEM_PRINCIPAL,
    events,
  };
  await EventLog.use((log) =>
    Effect.promise(async () => {
      const { value: firstRecord } = await log.readCommits(key).next();
      await log.append(key, JSON.stringify(commit), firstRecord.seq);
    }),
  ).pipe(
    Effect.provide(EventLog.layer),
    Effect.provide(createStoreLayer(server)),
    Effect.runPromise,
  );

  await server.start();
  await vi.waitFor(async () => expect(await poll()).toMatchObject({ status: "approved" }), {
    timeout: 20_000,
  });
  const machine = server.createTokenClient(`nfm_${(await poll()).machine_id}.${secret}`);
  expect(await machine.call("GET /v1/me")).toMatchObject({ role: "machine" });
});

it("rate-limits wrong codes and new pairings, but not polls", async () => {
  const pairing = await startTestPairing(server);
  const rateLimitedApprover = await server.createRoleClient("approver");
  const collectStatuses = (requestCount, sendRequest) =>
    Promise.all(
      Array.from({ length: requestCount }, () =>
        sendRequest().then(
          () => 200,
          ({ status }) => status,
        ),
      ),
    );
  const wrongCodeStatuses = await collectStatuses(20, () =>
    postPairingAction(rateLimitedApprover, "view", { code: "AAA-AAA" }),
  );
  expect(wrongCodeStatuses.filter((status) => status === 404)).toHaveLength(10);
  await expect(
    postPairingAction(rateLimitedApprover, "view", pairing.approvalBody),
  ).rejects.toMatchObject({ status: 429 });
  expect(await collectStatuses(70, () => startTestPairing(server))).toContain(429);
  expect(new Set(await collectStatuses(70, pairing.poll))).toEqual(new Set([200]));
});
