import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import { DEFAULT_ACCOUNT } from "@holdpoint/contract/core/defaultAccount";
import type { RecordedCommit } from "@holdpoint/domain/core/commit";
import { entityKinds } from "@holdpoint/domain/core/entityKinds";
import { PairingKind } from "@holdpoint/domain/account/pairing/pairingMachine";
import { toEventView } from "@holdpoint/domain/session/replay/toEventView";
import { createPseudonymizer } from "@holdpoint/domain/session/replay/sessionFile";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import { EventLog } from "@holdpoint/event-log/log/EventLog";
import { followCommits, readMergedCommits } from "@holdpoint/event-log/log/readCommits";
import { Effect, Schedule } from "effect";
import { readSession } from "./readSession.ts";
import { formatEventHeader, printLines } from "./terminal.ts";

interface LogOptions {
  readonly account?: string;
  readonly session?: string;
  readonly types: readonly string[];
  readonly since?: number;
  readonly until?: number;
  readonly follow: boolean;
  readonly json: boolean;
}

const matchesTypeFilter = (type: string, typeFilter: string) =>
  `${type}.`.startsWith(`${typeFilter}.`);

function requireKnownEventType(typeFilter: string) {
  const types = entityKinds.flatMap(({ createdBy, machine }) => [createdBy, ...machine.events]);
  if (types.some((type) => matchesTypeFilter(type, typeFilter))) return;
  const kinds = entityKinds.map(({ name }) => name).toSorted();
  throw new Error(`Unknown event type "${typeFilter}". The kinds are: ${kinds.join(", ")}.`);
}

async function* readCommits(log: EventLog["Service"], options: LogOptions, signal: AbortSignal) {
  const { account = DEFAULT_ACCOUNT, session, follow } = options;
  const endSequences = await Promise.all(
    log.streams.map(async (stream) => (await log.getStreamEnd(stream)).seq),
  );
  const history = session
    ? readSession(log, account, session)
    : readMergedCommits(log, endSequences);
  for await (const record of history) {
    if (record.seq <= (endSequences[record.stream] ?? 0)) yield record;
  }
  if (!follow) return;
  const key = session && getSessionAddress(account, session).key;
  for await (const record of followCommits(log, endSequences, signal)) {
    if (!key || record.key === key) yield record;
  }
}

const pseudonymize = createPseudonymizer();

function* formatCommitLines(record: RecordedCommit, options: LogOptions) {
  const { stream, commit } = record;
  const { account = commit.account, types, since = 0, until = Infinity } = options;
  if (commit.account !== account || commit.at < since || commit.at > until) return;
  for (const event of commit.events) {
    if (types.length > 0 && !types.some((typeFilter) => matchesTypeFilter(event.type, typeFilter)))
      continue;
    // A pairing's id and key are hashes of its code, which is short enough to recover by brute
    // force.
    const pseudonym = matchesTypeFilter(event.type, PairingKind.name)
      ? String(pseudonymize(event.id))
      : undefined;
    const key = pseudonym ?? record.key;
    const view = toEventView({ ...event, id: pseudonym ?? event.id }, record);
    yield options.json
      ? JSON.stringify({ account, key, stream, ...view })
      : `${formatEventHeader(stream, view)} in ${JSON.stringify(account)}  ${JSON.stringify(view.data)}`;
  }
}

/**
 * Fails when the embedded NATS disconnects. It exits with the server and restarts at another
 * address, so reconnecting is not possible.
 */
const failWhenServerStops = (log: EventLog["Service"]) =>
  Effect.sync(() => log.isSoleWriter && !log.isConnected()).pipe(
    Effect.repeat({
      schedule: Schedule.spaced("500 millis"),
      until: (isDisconnected) => isDisconnected,
    }),
    Effect.andThen(Effect.fail(new UserFacingError({ message: "The server has stopped." }))),
  );

export const printLog = Effect.fnUntraced(function* (options: LogOptions) {
  const log = yield* EventLog;
  const printEffect = printLines(async function* (signal) {
    options.types.forEach(requireKnownEventType);
    for await (const record of readCommits(log, options, signal))
      yield* formatCommitLines(record, options);
  });
  yield* Effect.raceFirst(printEffect, failWhenServerStops(log));
});
