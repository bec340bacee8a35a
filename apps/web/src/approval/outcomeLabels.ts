import type { ExecutionStatus } from "@holdpoint/contract/approval/ApprovalView";
import type { StatusLabel } from "../ui/status.tsx";

export const EXECUTION_LABELS: Record<ExecutionStatus, StatusLabel> = {
  unknown: ["Not picked up yet", "warn"],
  unconfirmed: ["Unconfirmed", "warn"],
  executed: ["Ran", "success"],
  failed: ["Ran and failed", "danger"],
  denied: ["Did not run", "neutral"],
};
