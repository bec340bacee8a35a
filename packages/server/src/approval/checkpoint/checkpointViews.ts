import type {
  Decision,
  ExecutionOutcome,
} from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type {
  CheckpointOutcome,
  CheckpointResolution,
} from "@holdpoint/domain/approval/checkpoint/checkpointEvents";
import {
  type CheckpointEntity,
  getCheckpointStatus,
} from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { type CommitMetadata, SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { Effect } from "effect";
import { omitUndefined } from "../../core/omitUndefined.ts";
import type { PayloadReader } from "./PayloadStore.ts";

type RecordedDecision = CheckpointResolution & CommitMetadata;

export const toDecisionView = Effect.fnUntraced(function* (
  { verdict, updatedInput, answer, reason, exactReason, veto, approvers, at, by }: RecordedDecision,
  payloadReader: PayloadReader,
) {
  return omitUndefined<Decision>({
    decision: verdict,
    updatedInput: updatedInput && (yield* payloadReader.readForResponse(updatedInput)),
    answer: answer && (yield* payloadReader.readForResponse(answer)),
    reason: reason && (yield* payloadReader.readText({ text: reason, exact: exactReason })),
    decidedBy: by.name,
    decidedAt: at,
    decider: by,
    approvers,
    veto,
  });
});

/** Converts a vetoed approval to a denial, because an agent might read only the verdict. */
export const convertVetoToDenial = (decision: RecordedDecision): RecordedDecision => {
  const { veto, hash, at } = decision;
  return veto === undefined
    ? decision
    : { verdict: "deny", reason: veto, veto, hash, at, by: SYSTEM_PRINCIPAL };
};

export const toOutcomeView = (
  { disposition, detail, exact }: CheckpointOutcome,
  payloadReader: PayloadReader,
) =>
  detail === undefined
    ? Effect.succeed<ExecutionOutcome>({ disposition })
    : Effect.map(payloadReader.readText({ text: detail, exact }), (text) => ({
        disposition,
        detail: text,
      }));

export const getCheckpointIdentity = (
  { id, state: { context } }: CheckpointEntity,
  sessionId: string,
) => ({
  checkpointId: id,
  sessionId,
  gateKind: context.ask.gateKind,
  rev: context.rev,
  boundCallId: context.ask.boundInputHash && context.ask.toolCallId,
  boundInputHash: context.ask.boundInputHash,
});

export function getCheckpointProgress(
  checkpoint: CheckpointEntity,
  decision: Decision | undefined,
  outcome: ExecutionOutcome | undefined,
) {
  const { reopenReason, expiryReason } = checkpoint.state.context;
  const status = getCheckpointStatus(checkpoint);
  return {
    status,
    decision: status === "resolved" ? decision : undefined,
    previousDecision: status === "resolved" ? undefined : decision,
    reopenReason,
    expiryReason,
    executionOutcome: outcome,
  };
}
