import { Runtime } from "@holdpoint/actors/Runtime";
import { needsVotes } from "@holdpoint/contract/approval/quorum/requirements";
import { listRequirements } from "@holdpoint/domain/approval/quorum/checkpointRequirements";
import type { RequestTopic } from "@holdpoint/domain/channel/outbound/deliveryMachine";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import {
  type CheckpointEntity,
  getCheckpointStatus,
} from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import {
  getQuestionPhase,
  type QuestionEntity,
  QuestionKind,
} from "@holdpoint/domain/notification/question/questionMachine";
import { Effect } from "effect";
import { Transfers } from "../../session/transfer/Transfers.ts";
import { Sessions } from "../../session/Sessions.ts";
import { createNotificationFinder } from "./notifications.ts";
import { formatNames } from "./quorumParts.ts";

const VERDICT_LABELS = {
  approve: "Approved",
  deny: "Denied",
  reject: "Rejected",
  edit: "Approved with changes",
  resume: "Resumed",
  wake: "Answered",
};

function formatCheckpointOutcome(checkpoint: CheckpointEntity, rev: number) {
  const { decision, expiryReason, rev: currentRev } = checkpoint.state.context;
  if (getCheckpointStatus(checkpoint) === "pending")
    return currentRev === rev ? undefined : "Asked again";
  if (expiryReason === "answered_locally") return "Answered at the agent's terminal";
  if (expiryReason || !decision) return `Closed: ${expiryReason?.replaceAll("_", " ")}`;
  if (decision.by.type === "system") return "Denied: nobody answered in time";
  const names = formatNames((decision.approvers ?? [decision.by]).map(({ name }) => name));
  return `${VERDICT_LABELS[decision.updatedInput ? "edit" : decision.verdict]} by ${names}`;
}

function formatQuestionOutcome(question: QuestionEntity) {
  const { retiredAt, replies, retirement, dismissedAt } = question.state.context;
  if (getQuestionPhase(question) === "open" && retiredAt === undefined) return undefined;
  if (replies.length > 0) return `Answered by ${replies.at(-1)?.sender.name}`;
  if (retirement === "answered_elsewhere") return "Answered at the agent's terminal";
  return dismissedAt === undefined ? "Closed without an answer" : "Dismissed";
}

/**
 * Returns a function that finds the current state of a request. `outcome` is undefined while the
 * request is pending, and the result is undefined if the request was deleted.
 */
export const createRequestFinder = Effect.gen(function* () {
  const reader = yield* (yield* Runtime).getReader;
  const [transfers, sessions] = [yield* Transfers, yield* Sessions];
  const findNotification = yield* createNotificationFinder;
  return (account: string, topic: RequestTopic) => {
    if (topic.type === "approval") {
      const checkpoint = reader
        .getAggregate({ account, key: topic.key })
        .get(CheckpointKind, topic.id);
      const machineId =
        checkpoint && sessions.findByAddress(reader, checkpoint)?.state.context.machineId;
      if (!checkpoint || !machineId) return undefined;
      return {
        checkpoint,
        machineId,
        needsVotes: listRequirements(checkpoint.state.context).some(needsVotes),
        outcome: formatCheckpointOutcome(checkpoint, topic.rev),
      };
    }
    const question = transfers.findCurrentCopy(reader, QuestionKind, account, topic.id);
    const match = findNotification(account, topic.id);
    if (!question || !match) return undefined;
    const { notification, machineId } = match;
    return { notification, machineId, outcome: formatQuestionOutcome(question) };
  };
});
