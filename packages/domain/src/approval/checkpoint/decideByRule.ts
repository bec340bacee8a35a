import { needsVotes } from "@holdpoint/contract/approval/quorum/requirements";
import type { Principal } from "@holdpoint/contract/core/access";
import { tryRecordEvent } from "../../core/commands.ts";
import { acceptCommand, type Command } from "../../core/entity.ts";
import { listRequirements } from "../quorum/checkpointRequirements.ts";
import type {
  CheckpointEvent,
  CheckpointRequest,
  CheckpointResolution,
} from "./checkpointEvents.ts";
import { CheckpointKind } from "./CheckpointKind.ts";
import type { CheckpointContext } from "./checkpointMachine.ts";
import { isQuestionRequest, isToolGate } from "./gates.ts";

/**
 * A rule's decision. Rules can be stored outside the session's aggregate, so the commit holds a
 * copy.
 */
export interface RuleDecision {
  readonly resolution: CheckpointResolution;
  readonly decider: Principal;
}

/** Whether an allow rule that covers the call may approve it, unless it has expired. */
export const canRuleApprove = (request: CheckpointRequest) =>
  request.gateKind === "human" &&
  request.askReason === undefined &&
  !isQuestionRequest(request) &&
  !request.requirements?.some(needsVotes);

/**
 * A rule decides only unexpired tool gates other than questions, and can only deny an
 * `irreversible_ask`, or a request that has an `askReason` or needs votes.
 */
export function canRuleDecide(
  request: CheckpointRequest,
  { resolution }: RuleDecision,
  at: number,
) {
  if (
    !isToolGate(request.gateKind) ||
    isQuestionRequest(request) ||
    at >= (request.deadline ?? Infinity)
  )
    return false;
  return canRuleApprove(request) || resolution.verdict === "deny";
}

/**
 * Applies `ruleDecision` to the checkpoint `id` if it is pending, and replies whether it did. A
 * reopened checkpoint is never approved, because it asks a member to decide again.
 */
export const decideByRule =
  (id: string, ruleDecision: RuleDecision): Command<boolean> =>
  (session, metadata) => {
    const context = session.get(CheckpointKind, id)?.state.context;
    const isPermitted =
      context &&
      canRuleDecide(
        { ...context.ask, requirements: listRequirements(context) },
        ruleDecision,
        metadata.at,
      ) &&
      (context.rev === 0 || ruleDecision.resolution.verdict === "deny");
    const event: CheckpointEvent = { type: "checkpoint.decided", id, ...ruleDecision };
    return isPermitted
      ? tryRecordEvent(CheckpointKind, event)(session, metadata)
      : acceptCommand(false);
  };

/** Lists the ids of the rules that made the checkpoint's latest decision. */
export const listDecidingRuleIds = ({ decision }: CheckpointContext) =>
  decision?.by.type === "rule" ? (decision.ruleIds ?? [decision.by.id]) : [];
