// Separate from access.ts, so that the CLI can list the roles without loading the HTTP framework.

export const MEMBER_ROLE_NAMES = ["owner", "approver", "viewer"] as const;

export const ROLES = [...MEMBER_ROLE_NAMES, "machine"] as const;
