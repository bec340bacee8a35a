export const AUDIT_KIND_LABELS = {
  decision: "Decisions",
  vote: "Votes",
  reveal: "Reveals",
  member: "Members and groups",
  credential: "Credentials",
  machine: "Machines",
  channel: "Channels",
  rule: "Rules",
  policy: "Policy",
  deletion: "Deletions",
};

export type AuditKind = keyof typeof AUDIT_KIND_LABELS;

export const AUDIT_KINDS = Object.keys(AUDIT_KIND_LABELS) as AuditKind[];
