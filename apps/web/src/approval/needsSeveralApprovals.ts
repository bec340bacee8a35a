import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";

/** If true, an approval cannot carry a next mode or a message, which the other voters have not seen. */
export const needsSeveralApprovals = ({ quorum }: PendingApproval) =>
  quorum !== undefined && (quorum.requiredApprovalCount > 1 || quorum.conditions.length > 1);
