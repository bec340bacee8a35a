import type { ExpiryReason } from "@holdpoint/contract/approval/checkpoint/Checkpoint";

export const DECISION_LABELS = {
  approve: "Approved",
  deny: "Denied",
  reject: "Rejected",
  edit: "Approved with changes",
  resume: "Resumed",
  wake: "Woken",
};

export const EXPIRY_REASON_LABELS: Record<ExpiryReason, string> = {
  withdrawn: "The agent withdrew it",
  answered_locally: "Handled at the terminal",
  agent_gone: "The agent went away",
  deadline: "Its deadline passed",
  backstop: "Nobody answered in time",
  superseded: "A newer request replaced it",
  turn_stopped: "The turn was stopped",
  machine_revoked: "Its machine was disconnected",
  member_removed: "The member who paired its machine was removed",
  restored: "Closed when a backup was restored",
};
