import type { PendingApproval, QueueFrame } from "@holdpoint/contract/approval/ApprovalView";
import type { Quorum } from "@holdpoint/contract/approval/quorum/Quorum";
import { create } from "zustand";
import { refreshActivity } from "../api/refreshActivity.ts";
import { markAlertsSeen } from "../push/markAlertsSeen.ts";
import { recordOwnDecision } from "./inboxStore.ts";

export type QueueConnectionStatus = "live" | "polling" | "lost";

interface QueueState {
  /** Undefined until the first frames have been applied. */
  readonly approvals?: ReadonlyMap<string, PendingApproval>;
  readonly connection: QueueConnectionStatus;
}

export const useQueueStore = create<QueueState>(() => ({ connection: "live" }));

/**
 * Maps each checkpoint id that this tab settled to its `rev`, so that an in-flight frame cannot add
 * the approval again.
 */
const locallySettledRevisions = new Map<string, number>();

export function removeSettledApproval({ checkpointId, rev }: PendingApproval) {
  locallySettledRevisions.set(checkpointId, rev);
  recordOwnDecision(checkpointId);
  const approvals = new Map(useQueueStore.getState().approvals);
  if (approvals.get(checkpointId)?.rev !== rev) return;
  approvals.delete(checkpointId);
  useQueueStore.setState({ approvals });
}

/** Applies the member's own vote before its frame arrives. */
export function applyOwnVote({ checkpointId }: PendingApproval, quorum: Quorum) {
  recordOwnDecision(checkpointId);
  const { approvals } = useQueueStore.getState();
  const approval = approvals?.get(checkpointId);
  if (!approval || approval.quorum?.canVote === false) return;
  useQueueStore.setState({
    approvals: new Map(approvals).set(checkpointId, { ...approval, quorum }),
  });
}

/** Applies `frames` in one state update, so that a `reset` frame never renders an empty queue. */
export function applyQueueFrames(frames: readonly QueueFrame[]) {
  if (frames.length === 0) return;
  void refreshActivity();
  if (frames.some(({ event }) => event === "pending")) markAlertsSeen();
  const approvals = new Map(useQueueStore.getState().approvals);
  for (const { event, data } of frames) {
    if (event === "reset") approvals.clear();
    if (event === "settled") approvals.delete(data.checkpointId);
    if (event === "pending" && locallySettledRevisions.get(data.checkpointId) !== data.rev) {
      approvals.set(data.checkpointId, data);
    }
  }
  useQueueStore.setState({ approvals });
}
