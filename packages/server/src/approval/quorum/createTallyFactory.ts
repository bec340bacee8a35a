import type { StateReader } from "@holdpoint/actors/StateReader";
import type { TallyFactory } from "@holdpoint/domain/approval/quorum/quorumCommands";
import { QuorumTally } from "@holdpoint/domain/approval/quorum/QuorumTally";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import { findSession } from "@holdpoint/domain/session/sessionMachine";
import { getAccountAggregate } from "../../account/callerAccount.ts";

/** Each tally reads the account at the time of the call, for the checkpoints of `session`. */
export const createTallyFactory =
  (reader: StateReader, session: AggregateAddress): TallyFactory =>
  (context) =>
    new QuorumTally(
      getAccountAggregate(reader, session.account),
      findSession(reader.getAggregate(session))?.state.context.machineId ?? "",
      context,
    );
