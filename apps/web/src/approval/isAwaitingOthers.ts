import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";

/** True if the current member has voted on the call, or is an approver who may not. */
export const isAwaitingOthers = ({ quorum }: PendingApproval) =>
  quorum?.canVote === false && quorum.voteRefusal?.code !== "not_approver";
