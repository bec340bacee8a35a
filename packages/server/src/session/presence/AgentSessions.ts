import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type {
  AgentSession,
  SessionListQuery,
} from "@holdpoint/contract/session/presence/AgentSessionsApi";
import { getSessionName } from "@holdpoint/contract/session/SessionSummary";
import { MAX_WIRE_PAGE_SIZE } from "@holdpoint/contract/core/wireFields";
import { isMachineDisconnected } from "@holdpoint/domain/account/machine/machineAccess";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import { deriveSessionStatus } from "@holdpoint/domain/session/deriveSessionStatus";
import { describeCurrentAgent } from "@holdpoint/domain/session/hand-over/describeCurrentAgent";
import { findPresence } from "@holdpoint/domain/session/presence/presenceMachine";
import { setSessionLabel } from "@holdpoint/domain/session/sessionCommands";
import type { LabelSource, SessionEntity } from "@holdpoint/domain/session/sessionMachine";
import { redactText } from "@holdpoint/call-analysis/redaction/redaction";
import { Context, Effect, Layer } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import { Paginator } from "../../account/Paginator.ts";
import { Sessions } from "../Sessions.ts";
import { formatTimestamp } from "../../core/timestamps.ts";
import { getTranscriptSummary } from "../transcript/transcriptCipher.ts";
import { Leases } from "./Leases.ts";
import { selectPageByState } from "./selectPageByState.ts";

const getMachineNames = (reader: StateReader, account: string) =>
  Object.fromEntries(
    getAccountAggregate(reader, account)
      .listUnsettled(MachineKind)
      .map(({ id, state }) => [id, state.context.name]),
  );

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const sessions = yield* Sessions;
  const leases = yield* Leases;
  const readPage = (yield* Paginator).createListPaginator("agent-sessions");

  function getStatus(reader: StateReader, address: AggregateAddress) {
    const presence = leases.toPresenceView(reader, address);
    const machineId = sessions.findByAddress(reader, address)?.state.context.machineId ?? "";
    return deriveSessionStatus(reader.getAggregate(address), {
      activity: presence.state === "running" ? presence.activity : undefined,
      isDisconnected: isMachineDisconnected(
        getAccountAggregate(reader, address.account),
        machineId,
      ),
    });
  }

  function toView(reader: StateReader, session: SessionEntity): AgentSession {
    const { sessionId, label, project, machineId, machineName, archivedAt } = sessions.toSummary(
      reader,
      session,
    );
    const { harness, capabilities } = describeCurrentAgent(reader.getAggregate(session));
    const { naming, createdAt, details } = session.state.context;
    const { projectRoot, permissionMode, enforcement } = details;
    const ending = findPresence(reader.getAggregate(session))?.state.context.ending;
    const { state, canStop } = getStatus(reader, session);
    return {
      session_id: sessionId,
      label: getSessionName({ label, project, harness }) ?? "Agent session",
      renamed_by: naming?.renamedBy ?? "agent",
      updated_at: formatTimestamp(naming?.at ?? createdAt),
      ...(harness && { harness }),
      presence: leases.toPresenceView(reader, session),
      state,
      can_stop: canStop,
      project: project ?? null,
      ...(projectRoot && { project_root: projectRoot }),
      ...(permissionMode && { permission_mode: permissionMode }),
      ...(enforcement && { enforcement }),
      machine_id: machineId,
      machine_name: machineName,
      capabilities: capabilities ?? null,
      archived: archivedAt !== undefined,
      created_at: formatTimestamp(createdAt),
      ...(reader.canQuery("getLastActivityAt") && {
        last_activity_at: formatTimestamp(reader.queryProjection("getLastActivityAt", session.key)),
      }),
      successor_session_id: ending?.successorId ?? null,
      ...getTranscriptSummary(reader, session),
    };
  }

  const getView = (caller: CallerIdentity, sessionId: string) =>
    Effect.zipWith(runtime.getReader, sessions.requireSession(caller, sessionId), toView);

  return {
    getStatus,
    toView,
    getView,

    /**
     * Lists sessions, most recently active first. `limit` defaults to MAX_WIRE_PAGE_SIZE because
     * the protocol defines no pagination for this list.
     */
    list: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      { archived: isArchived = false, state: stateFilter, q: text, ...request }: SessionListQuery,
    ) {
      const { account } = caller;
      const reader = yield* runtime.getReader;
      const search = text ? { text, machineNames: getMachineNames(reader, account) } : undefined;
      const getState = (key: string) => getStatus(reader, { account, key }).state;
      const { rows, ...pagination } = yield* readPage(
        reader,
        caller,
        { limit: MAX_WIRE_PAGE_SIZE, ...request },
        (query) =>
          stateFilter
            ? selectPageByState(reader, query, { stateFilter, isArchived, search, getState })
            : reader.queryProjection("selectSessionPage", query, isArchived, { search }),
      );
      const pageSessions = rows.flatMap(
        ({ key }) => sessions.findByAddress(reader, { account, key }) ?? [],
      );
      return {
        agent_sessions: pageSessions.map((session) => toView(reader, session)),
        ...pagination,
      };
    }),

    setLabel: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      sessionId: string,
      label: string,
      source: LabelSource,
    ) {
      const session = yield* sessions.requireSession(caller, sessionId);
      yield* runtime.executeCommand(
        session,
        caller.principal,
        setSessionLabel(redactText(label), source),
      );
      return yield* getView(caller, sessionId);
    }),
  };
});

/** Reads and labels sessions. Each view includes the session's presence and state. */
export class AgentSessions extends Context.Service<AgentSessions, Effect.Success<typeof make>>()(
  "holdpoint/AgentSessions",
) {
  static readonly layer = Layer.effect(AgentSessions, make);
}
