import type {
  Checkpoint,
  GateKind,
  Verdict,
} from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type { OpenCheckpointRequest } from "@holdpoint/contract/approval/checkpoint/CheckpointsApi";

interface ResultFields {
  readonly checkpointId: string;
  /** The texts that members sent to the agent while the checkpoint was pending, oldest first. */
  readonly steers: readonly string[];
}

/** The call may run, once the caller has claimed the checkpoint. */
export interface ApprovedResult extends ResultFields {
  readonly type: "approved";
  /** The input to run: the edited one if `isEdited`, otherwise the requested one. */
  readonly input: unknown;
  readonly isEdited: boolean;
  /** The reply, if the call was a question. */
  readonly answer: unknown;
  /** The names of the members or the rule that approved the call, oldest first. */
  readonly approvedBy: readonly string[];
}

interface DeniedResult extends ResultFields {
  readonly type: "denied";
  readonly reason: string;
  /** True if the deadline passed. False for a denial by a member or a rule, and for a veto. */
  readonly isTimeout: boolean;
  /** The name of the member who denied the call. Undefined for a rule or the server. */
  readonly deniedBy?: string;
}

/** The checkpoint ended without a decision. `stopped`: its turn was stopped. `expired`: any other cause. */
interface UndecidedResult extends ResultFields {
  readonly type: "stopped" | "expired";
  readonly reason: string;
}

/** How a checkpoint ended. Only `approved` lets the call run. Each `reason` can be shown to a model. */
export type ApprovalResult = ApprovedResult | DeniedResult | UndecidedResult;

const APPROVING_VERDICTS: Record<GateKind, readonly Verdict[]> = {
  human: ["approve"],
  irreversible_ask: ["approve"],
  plan_review: ["approve", "edit"],
  resource_limit: ["resume"],
  task_done: ["wake"],
};

/** Whether the checkpoint has a decision, which the caller can claim and report an outcome for. */
export const isDecided = ({ type }: ApprovalResult) => type === "approved" || type === "denied";

/** Maps a settled `checkpoint` to its result. `request` is the body that opened the checkpoint. */
export function toApprovalResult(
  checkpoint: Checkpoint,
  request: Pick<OpenCheckpointRequest, "gateKind" | "input">,
): ApprovalResult {
  const { checkpointId, status, decision, expiryReason } = checkpoint;
  const fields = { checkpointId, steers: checkpoint.steers.map(({ text }) => text) };
  if (status !== "resolved" || !decision || expiryReason) {
    const cause = expiryReason?.replaceAll("_", " ") ?? "expired";
    const reason = `The request ended without an answer (${cause}).`;
    return { ...fields, type: expiryReason === "turn_stopped" ? "stopped" : "expired", reason };
  }
  if (!APPROVING_VERDICTS[request.gateKind].includes(decision.decision)) {
    const reason = decision.reason || `Not approved by ${decision.decidedBy}.`;
    // The server is the decider of both a timeout and a vetoed edit.
    const isTimeout = decision.decider.type === "system" && decision.veto === undefined;
    const { type, name } = decision.decider;
    return {
      ...fields,
      type: "denied",
      reason,
      isTimeout,
      ...(type === "member" && { deniedBy: name }),
    };
  }
  const isEdited = decision.updatedInput !== undefined;
  const input = isEdited ? decision.updatedInput : request.input;
  const approvedBy = (decision.approvers ?? [decision.decider]).map(({ name }) => name);
  return { ...fields, type: "approved", input, isEdited, answer: decision.answer, approvedBy };
}
