import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { listMemberGroupNames } from "@holdpoint/domain/account/group/groupMachine";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import {
  hasRequirements,
  listCallGroupNames,
} from "@holdpoint/domain/approval/quorum/checkpointRequirements";
import { isInGroups } from "@holdpoint/domain/approval/quorum/QuorumTally";
import type { QueuePageKey } from "@holdpoint/projections/approval/approvalQueue";
import { Context, Effect, Layer } from "effect";
import { CallAnalyzer } from "../checkpoint/CallAnalyzer.ts";
import { Sessions } from "../../session/Sessions.ts";
import { omitSessionContent, toPendingApprovalView } from "../approvalViews.ts";
import { getQuorumView } from "../quorum/quorumViews.ts";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import { listVisibleMachineIds } from "../../account/machine/machineAccess.ts";

const make = Effect.gen(function* () {
  const sessions = yield* Sessions;
  const callAnalyzer = yield* CallAnalyzer;

  /** Whether `caller` can access the call's session, or is in one of the call's groups. */
  const canRead = (reader: StateReader, caller: CallerIdentity, checkpoint: CheckpointEntity) =>
    sessions.isVisible(reader, caller, checkpoint) ||
    (checkpoint.account === caller.account &&
      isInGroups(
        getAccountAggregate(reader, caller.account),
        listCallGroupNames(checkpoint.state.context),
        caller.principal.id,
      ));

  const listRuleOffers = ({ state: { context } }: CheckpointEntity) =>
    context.addedRequirements ? [] : callAnalyzer.listRuleOffers(context.ask);

  /** Returns the view of the call's requirements, if it has any. */
  const findQuorum = (reader: StateReader, checkpoint: CheckpointEntity, caller?: CallerIdentity) =>
    hasRequirements(checkpoint.state.context)
      ? getQuorumView(
          reader,
          checkpoint,
          caller?.principal.id,
          caller !== undefined && !sessions.isVisible(reader, caller, checkpoint),
        )
      : undefined;

  /** The row depends on `caller` only if the call has requirements. Without `caller`, nothing is omitted. */
  function findRow(
    reader: StateReader,
    checkpoint: CheckpointEntity | undefined,
    caller?: CallerIdentity,
  ) {
    const session = checkpoint && sessions.findByAddress(reader, checkpoint);
    if (!checkpoint || !session) return undefined;
    const quorum = findQuorum(reader, checkpoint, caller);
    const summary = sessions.toSummary(reader, session);
    const row = toPendingApprovalView(checkpoint, summary, listRuleOffers(checkpoint), quorum);
    return quorum?.isSessionHidden ? omitSessionContent(row) : row;
  }

  function selectPage(
    reader: StateReader,
    caller: CallerIdentity,
    after: QueuePageKey | undefined,
    limit: number,
  ) {
    const { account } = caller;
    const machineIds = listVisibleMachineIds(reader, caller);
    const projectionRows = reader.queryProjection("selectQueuePage", {
      account,
      machineIds,
      groupNames:
        machineIds &&
        listMemberGroupNames(getAccountAggregate(reader, account), caller.principal.id),
      after,
      limit: limit + 1,
    });
    const checkpoints = projectionRows
      .slice(0, limit)
      .flatMap(
        ({ id, key }) => reader.getAggregate({ account, key }).get(CheckpointKind, id) ?? [],
      );
    return {
      checkpoints,
      next: projectionRows.length > limit ? projectionRows[limit - 1]?.pageKey : undefined,
    };
  }

  /** Computes the expensive parts of the rows in jobs, so that `findRow` is fast. */
  const prefetchRows = (checkpoints: readonly CheckpointEntity[]) =>
    callAnalyzer.prefetchRuleOffers(checkpoints.map(({ state }) => state.context.ask));

  return { canRead, findQuorum, findRow, listRuleOffers, prefetchRows, selectPage };
});

/** Reads pending checkpoints as redacted queue rows. */
export class ApprovalQueue extends Context.Service<ApprovalQueue, Effect.Success<typeof make>>()(
  "holdpoint/ApprovalQueue",
) {
  static readonly layer = Layer.effect(ApprovalQueue, make);
}
