import { DAY_MS } from "../../core/durations.ts";
import type { EntityKind } from "../../core/entity.ts";
import { findDueEscalation, getNextEscalationTime } from "../quorum/escalation.ts";
import { type CheckpointEvent, checkpointEvents } from "./checkpointEvents.ts";
import {
  MAX_CHECKPOINT_AGE_MS,
  getHardExpiry,
  type CheckpointContext,
  checkpointMachine,
  getEffectiveDeadline,
} from "./checkpointMachine.ts";
import type { DisposalOrdered } from "./disposalMachine.ts";

const RESUME_STATE_RETENTION_MS = DAY_MS;

/**
 * Returns the time at which the resume state is deleted. Until an outcome is recorded, the run may
 * still resume from the state, so it is retained for MAX_CHECKPOINT_AGE_MS after the decision.
 */
function getStateReleaseAt({
  ask: request,
  isStateReleased,
  endedAt,
  decision,
}: CheckpointContext) {
  if (!request.resumeState || isStateReleased) return undefined;
  return endedAt === undefined
    ? decision && decision.at + MAX_CHECKPOINT_AGE_MS
    : endedAt + RESUME_STATE_RETENTION_MS;
}

export const CheckpointKind: EntityKind<typeof checkpointMachine> = {
  name: "checkpoint",
  machine: checkpointMachine,
  events: checkpointEvents,
  createdBy: "checkpoint.opened",
  getDueAt: ({ value, context }) =>
    value === "pending"
      ? Math.min(getEffectiveDeadline(context), getNextEscalationTime(context))
      : getStateReleaseAt(context),
  onDue({ id, state: { value, context } }, { at }): (CheckpointEvent | DisposalOrdered)[] {
    const blob = context.ask.resumeState;
    if (value !== "pending" && blob) {
      return [
        { type: "checkpoint.state_released", id },
        { type: "disposal.ordered", id, blob },
      ];
    }
    const escalation = at < getEffectiveDeadline(context) && findDueEscalation(context, at);
    if (escalation) return [{ type: "checkpoint.escalated", id, ...escalation }];
    return at >= getHardExpiry(context)
      ? [{ type: "checkpoint.expired", id, reason: "backstop" }]
      : [{ type: "checkpoint.timed_out", id }];
  },
  // The checkpoint may have been decided, and its call executed, after the backup.
  onRestore({ id, state: { value, context } }): CheckpointEvent[] {
    if (value === "pending") return [{ type: "checkpoint.expired", id, reason: "restored" }];
    const isUnclaimed = value === "resolved" && context.claimId === undefined;
    return isUnclaimed ? [{ type: "checkpoint.claimed", id, claimId: "restored" }] : [];
  },
};
