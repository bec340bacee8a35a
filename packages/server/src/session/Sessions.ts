import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import type { SessionSummary } from "@holdpoint/contract/session/SessionSummary";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import type { Command } from "@holdpoint/domain/core/entity";
import { findTombstone } from "@holdpoint/domain/session/erasure/tombstoneMachine";
import { withSession, getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import { type SessionEntity, SessionKind } from "@holdpoint/domain/session/sessionMachine";
import { Eraser } from "@holdpoint/event-log/erasure/Eraser";
import { Context, Effect, Layer } from "effect";
import { getAccountAggregate } from "../account/callerAccount.ts";
import { requireFound } from "../core/requireFound.ts";
import { canAccessMachine } from "../account/machine/machineAccess.ts";

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const eraser = yield* Eraser;

  /** Returns the session stored in the aggregate at `address`, if there is one. */
  const findByAddress = (reader: StateReader, address: AggregateAddress) =>
    reader.getAggregate(address).get(SessionKind, address.key);

  function isVisible(reader: StateReader, caller: CallerIdentity, address: AggregateAddress) {
    const session = address.account === caller.account ? findByAddress(reader, address) : undefined;
    return (
      session !== undefined && canAccessMachine(reader, caller, session.state.context.machineId)
    );
  }

  return {
    findByAddress,
    isVisible,

    /**
     * Returns the session. Fails with the same 404 whether it is missing or not visible to
     * `caller`.
     */
    requireSession(
      caller: CallerIdentity,
      sessionId: string,
    ): Effect.Effect<SessionEntity, ApiError> {
      const { key } = getSessionAddress(caller.account, sessionId);
      return Effect.flatMap(
        Effect.flatMapEager(runtime.getReader, (reader) =>
          runtime.findEntity(SessionKind, key, (session) => isVisible(reader, caller, session)),
        ),
        requireFound("session", sessionId),
      );
    },

    /** Executes `command` for a machine in session `sessionId`, creating the session if needed. */
    executeAsMachine<Reply>(caller: CallerIdentity, sessionId: string, command: Command<Reply>) {
      const address = getSessionAddress(caller.account, sessionId);
      return Effect.flatMapEager(runtime.getReaderFor(address), (reader) =>
        Effect.tapError(
          runtime.executeCommand(
            address,
            caller.principal,
            withSession(
              sessionId,
              (machineId) => canAccessMachine(reader, caller, machineId),
              command,
            ),
          ),
          // Blobs are stored before the command runs, so a retry would restore a deleted session's
          // text.
          () =>
            findTombstone(reader.getAggregate(address))
              ? eraser.eraseAllBlobs(address.key)
              : Effect.void,
        ),
      );
    },

    toSummary(reader: StateReader, { account, state }: SessionEntity): SessionSummary {
      const { sessionId, machineId, details, archivedAt } = state.context;
      const machine = getAccountAggregate(reader, account).get(MachineKind, machineId);
      const machineName = machine?.state.context.name ?? "";
      return { sessionId, ...details, machineId, machineName, ...(archivedAt && { archivedAt }) };
    },
  };
});

/** Looks up sessions for a caller and enforces session visibility. */
export class Sessions extends Context.Service<Sessions, Effect.Success<typeof make>>()(
  "holdpoint/Sessions",
) {
  static readonly layer = Layer.effect(Sessions, make);
}
