import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import { EventLog } from "@holdpoint/event-log/log/EventLog";
import { getStreamIndex, getStreamName } from "@holdpoint/event-log/log/layout";
import { Nats } from "@holdpoint/event-log/nats/Nats";
import { parseExternalNatsTarget } from "@holdpoint/event-log/nats/parseExternalNatsTarget";
import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { startNatsCluster } from "@holdpoint/testkit/nats/natsCluster";
import { createReplicaServer } from "@holdpoint/testkit/server/createReplicaServer";
import { Effect, Layer, ManagedRuntime } from "effect";
import { afterAll, expect, it } from "vitest";

const STREAMS = [0, 1, 2, 3];
const POLL_OPTIONS = { timeout: 45_000 };

const cluster = await startNatsCluster();
const replica = createReplicaServer(cluster.url);
afterAll(async () => {
  await replica.dispose();
  await cluster.dispose();
});
await replica.start();
const machine = await replica.createRoleClient("machine");
const owner = await replica.createRoleClient("owner");

const findStream = ({ key }) => getStreamIndex(key, STREAMS.length);
const accountStream = findStream(getAccountAddress("default"));
const findSessionStream = (sessionId) => findStream(getSessionAddress("default", sessionId));
const sessionId = ["a", "b", "c", "d"].find((id) => findSessionStream(id) !== accountStream);

const readStreamStates = () =>
  Promise.all(
    STREAMS.map(async (stream) => {
      const subject = `$JS.API.STREAM.INFO.${getStreamName(stream)}`;
      return (await cluster.sendNatsRequest(subject, { subjects_filter: "*.*.marker" })).state;
    }),
  );

/** Counts the messages that each stream receives during `sendRequest`. */
async function countMessages(sendRequest) {
  const statesBefore = await readStreamStates();
  await sendRequest();
  const states = await readStreamStates();
  return states.map(({ last_seq }, stream) => last_seq - statesBefore[stream].last_seq);
}

const call = await openTestCheckpoint(machine, { sessionId });
const reportOutcome = () =>
  machine.call("POST /v1/checkpoints/:checkpointId/outcome", {
    ...call.agentRequest,
    body: { disposition: "executed" },
  });
await call.decide(owner);
await reportOutcome();

// These requests are replays, so they append no commit. Polling discards a background worker's marker.
it.each([
  ["open", () => machine.call("POST /v1/checkpoints", { body: call.body })],
  ["wait", () => call.pollCheckpoint()],
  ["decide", () => call.decide(owner)],
  ["outcome", reportOutcome],
])("%s appends one marker to the account's stream and one to the session's", async (_, send) => {
  const readStreams = [accountStream, findSessionStream(sessionId)];
  const expectedCounts = STREAMS.map((stream) => Number(readStreams.includes(stream)));
  await expect.poll(() => countMessages(send), POLL_OPTIONS).toEqual(expectedCounts);
});

it("a list appends one marker to each stream, and only a barrier's markers expire", async () => {
  const target = Effect.runSync(parseExternalNatsTarget(cluster.url));
  await using runtime = ManagedRuntime.make(Layer.provide(EventLog.layer, Nats.layer(target)));
  const log = await runtime.runPromise(EventLog);
  // Startup and the integrity check append such a marker, and can take minutes to reach it.
  const replayMarker = await log.appendMarker(0, 10_000);

  const listApprovals = () => owner.call("GET /v1/approvals", {});
  await expect.poll(() => countMessages(listApprovals), POLL_OPTIONS).toEqual([1, 1, 1, 1]);
  const countMarkers = async () =>
    (await readStreamStates()).map(({ subjects = {} }) => Object.values(subjects)[0] ?? 0);
  await expect.poll(countMarkers, { ...POLL_OPTIONS, interval: 1000 }).toEqual([1, 0, 0, 0]);
  await log.deleteMarker(replayMarker);
  await expect.poll(countMarkers).toEqual([0, 0, 0, 0]);
});
