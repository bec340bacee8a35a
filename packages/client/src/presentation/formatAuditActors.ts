import type { Principal } from "@holdpoint/contract/core/access";
import type { AuditEntry } from "@holdpoint/contract/history/AuditApi";
import { formatNames } from "./quorumLabels.ts";

/** Names every approver of a call that votes decided, and otherwise the entry's principal. */
export const formatAuditActors = ({ by, details }: AuditEntry) =>
  formatNames((details.approvers as Principal[] | undefined) ?? [by]);
