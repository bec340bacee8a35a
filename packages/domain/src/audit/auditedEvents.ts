import { requirementFields } from "@holdpoint/contract/approval/quorum/Requirement";
import type { AuditKind } from "@holdpoint/contract/history/auditLabels";

type AuditedEvent = readonly [kind: AuditKind, action: string, ...fields: string[]];

const CREDENTIAL_FIELDS = ["memberId", "purpose", "deviceName", "isTerminal"];
const ADMISSION_FIELDS = ["kind", "value", "role", "issuer", "memberId"];
const IDENTITY_FIELDS = ["memberId", "issuer", "subject", "email"];
const CHANNEL_FIELDS = ["name", "service", "memberId", "team"];
const LINK_FIELDS = ["channelId", "memberId", "claim.userId", "claim.userName"];
const RULE_FIELDS = ["effect", "matcher", "scope", ...Object.keys(requirementFields)];
const EXEMPTION_FIELDS = ["machineId", "project", "root"];

/**
 * The event types that the audit trail shows. Each of `fields` is read from the event, or else from
 * the entity's context after the event; `a.b` is a nested field. No other field is stored. Changing
 * a kind or a field rebuilds the trail from the log.
 */
// oxfmt-ignore
export const AUDITED_EVENTS: Readonly<Record<string, AuditedEvent>> = {
  "checkpoint.decided": ["decision", "Decided a call", "resolution.verdict", "resolution.reason", "resolution.veto", "resolution.ruleIds", "resolution.approvers", "resolution.updatedInput", "rev"],
  "checkpoint.timed_out": ["decision", "Closed at its deadline", "expiryReason"],
  "checkpoint.expired": ["decision", "Closed unanswered", "reason"],
  "checkpoint.reopened": ["decision", "Reopened a call", "reason"],
  "checkpoint.approval_invalidated": ["decision", "Invalidated an approval"],
  "checkpoint.voted": ["vote", "Voted to approve", "resolution.reason", "resolution.updatedInput", "passkeyId"],
  "checkpoint.vote_discarded": ["vote", "Discarded a vote", "voter"],
  "checkpoint.requirements_added": ["vote", "Tightened a waiting call's requirements", "requirements"],
  "checkpoint.escalated": ["vote", "Escalated a call", "groups", "afterMinutes"],
  "checkpoint.secret_revealed": ["reveal", "Revealed a secret", "placeholder"],

  "account.created": ["member", "Created the account"],
  "member.added": ["member", "Added a member", "name", "role"],
  "member.changed": ["member", "Changed a member", "name", "role"],
  "member.removed": ["member", "Removed a member", "name", "role"],
  "group.created": ["member", "Created a group", "name", "memberIds"],
  "group.recreated": ["member", "Created a group", "name", "memberIds"],
  "group.changed": ["member", "Changed a group", "name", "memberIds"],
  "group.deleted": ["member", "Deleted a group", "name"],
  "admission.created": ["member", "Admitted people through single sign-on", ...ADMISSION_FIELDS],
  "admission.used": ["member", "Used an admission", ...ADMISSION_FIELDS],
  "admission.revoked": ["member", "Revoked an admission", ...ADMISSION_FIELDS],
  "admission.expired": ["member", "Expired an admission", ...ADMISSION_FIELDS],

  "credential.issued": ["credential", "Issued a credential", ...CREDENTIAL_FIELDS, "expiresAt"],
  "credential.redeemed": ["credential", "Used a sign-in link", ...CREDENTIAL_FIELDS],
  "credential.revoked": ["credential", "Revoked a credential", ...CREDENTIAL_FIELDS, "cause"],
  "credential.lapsed": ["credential", "Expired a credential", ...CREDENTIAL_FIELDS],
  "mint.requested": ["credential", "Requested a credential on the server", "subject"],
  "mint.issued": ["credential", "Granted a credential request", "subject", "authorization.method", "authorization.ownerName"],
  "mint.denied": ["credential", "Denied a credential request", "subject"],
  "mint.cancelled": ["credential", "Cancelled a credential request", "subject"],
  "mint.expired": ["credential", "Expired a credential request", "subject"],
  "recovery_code.created": ["credential", "Created a recovery code", "memberId"],
  "recovery_code.attempt_failed": ["credential", "Entered a wrong recovery code", "memberId"],
  "recovery_code.used": ["credential", "Used a recovery code", "memberId"],
  "recovery_code.revoked": ["credential", "Revoked a recovery code", "memberId"],
  "passkey.added": ["credential", "Added a passkey", "name", "memberId", "relyingPartyId"],
  "passkey.renamed": ["credential", "Renamed a passkey", "name", "memberId"],
  "passkey.removed": ["credential", "Removed a passkey", "name", "memberId"],
  "passkey.revoked": ["credential", "Revoked a passkey", "name", "memberId"],
  "identity.linked": ["credential", "Linked a single sign-on identity", ...IDENTITY_FIELDS, "group"],
  "identity.verified": ["credential", "Signed in through single sign-on", ...IDENTITY_FIELDS],
  "identity.expired": ["credential", "Expired a single sign-on identity", ...IDENTITY_FIELDS],
  "identity.unlinked": ["credential", "Unlinked a single sign-on identity", ...IDENTITY_FIELDS],
  "device.removed": ["credential", "Removed a device", "memberId", "profile.display_name"],

  "machine.registered": ["machine", "Connected a machine", "name", "ownerId"],
  "machine.shared": ["machine", "Changed who sees a machine", "name", "memberIds"],
  "machine.renamed": ["machine", "Renamed a machine", "name"],
  "machine.revoked": ["machine", "Disconnected a machine", "name", "ownerId"],

  "channel.added": ["channel", "Added a channel", ...CHANNEL_FIELDS],
  "channel.bound": ["channel", "Paired a chat", ...CHANNEL_FIELDS, "binding.userName"],
  "channel.unbound": ["channel", "Unpaired a chat", ...CHANNEL_FIELDS],
  "channel.scope_changed": ["channel", "Changed what a team channel posts", ...CHANNEL_FIELDS],
  "channel.migrated": ["channel", "Followed a chat to its new id", ...CHANNEL_FIELDS, "chatId"],
  "channel_link.confirmed": ["channel", "Linked a chat account", ...LINK_FIELDS],
  "channel_link.removed": ["channel", "Unlinked a chat account", ...LINK_FIELDS],
  "channel.removed": ["channel", "Removed a channel", ...CHANNEL_FIELDS],

  "rule.made": ["rule", "Created a rule", ...RULE_FIELDS],
  "rule.remade": ["rule", "Created a rule", ...RULE_FIELDS],
  "rule.revoked": ["rule", "Revoked a rule", ...RULE_FIELDS],
  "policy.applied": ["policy", "Applied a policy file", "fileName", "fileChecksum", "addedCount", "changedCount", "removedCount", "addedOverrides", "removedOverrides"],
  "policy.lowering_revoked": ["policy", "Removed the severity overrides below 5"],
  "exemption.created": ["policy", "Stopped asking for severity 5", ...EXEMPTION_FIELDS],
  "exemption.recreated": ["policy", "Stopped asking for severity 5", ...EXEMPTION_FIELDS],
  "exemption.revoked": ["policy", "Resumed asking for severity 5", ...EXEMPTION_FIELDS],

  "tombstone.placed": ["deletion", "Deleted a session and its audit entries"],
};

/**
 * The event types that the trail omits. `kind.*` is only for a kind that is stored outside the
 * account's aggregate, so that each new event type of an account needs a decision.
 */
// oxfmt-ignore
export const UNAUDITED_EVENTS: readonly string[] = [
  // The progress of a call, an erasure or a sign-in.
  "checkpoint.opened", "checkpoint.steered", "checkpoint.claimed", "checkpoint.outcome_recorded", "checkpoint.state_released",
  "tombstone.erased", "tombstone.sweep_due", "tombstone.swept",
  "credential.renewed", "mint.announced", "passkey.used", "passkey.announced", "recovery_code.unlocked", "pairing.*",
  "channel_link.requested", "channel_link.claimed",
  // How and where a member is alerted.
  "device.registered", "device.checked", "preferences.set", "push_preferences.set", "push_keys.*",
  "whereabouts.first_left", "whereabouts.left", "whereabouts.returned",
  "subscription.saved", "subscription.tested", "subscription.confirmed", "subscription.used", "subscription.ended",
  "alert.*", "channel_delivery.*", "channel_line.*", "channel_receipt.*",
  // The content of sessions.
  "attachment.*", "attempt.*", "disposal.*", "message.*", "notification.*", "park.*", "presence.*", "question.*", "reservation.*",
  "segment.*", "session.*", "task.*", "transcript.*", "transcript_entry.*", "transcript_key.*", "turn.*", "upload.*",
];
