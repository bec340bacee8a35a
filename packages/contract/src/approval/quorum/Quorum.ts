import { Schema } from "effect";

const countFields = { requiredApprovalCount: Schema.Natural, approvalCount: Schema.Natural };
const voterFields = { memberId: Schema.String, name: Schema.String };

/** The state of a checkpoint's requirements, as its agent receives it. */
export const QuorumProgress = Schema.Struct({
  /** The largest count of `conditions`, and the number of votes that count. */
  ...countFields,
  /** Every condition must be met. One member's vote can count toward several. */
  conditions: Schema.Array(
    Schema.Struct({ group: Schema.optionalKey(Schema.String), ...countFields }),
  ),
  /** The approvals that count, oldest first. */
  votes: Schema.Array(
    Schema.Struct({ ...voterFields, at: Schema.Number, reason: Schema.optionalKey(Schema.String) }),
  ),
  /** False if the requirements only forbid edits or set a deadline. */
  needsVotes: Schema.Boolean,
  allowEdits: Schema.Boolean,
  allowSelfApproval: Schema.Boolean,
  requirePasskey: Schema.Boolean,
  /** The groups that the call has escalated to, each with the time at which its step was due. */
  escalations: Schema.optionalKey(
    Schema.Array(Schema.Struct({ group: Schema.String, at: Schema.Number })),
  ),
  /** Why the current members cannot meet the requirements. The call stays pending. */
  unsatisfiableReason: Schema.optionalKey(Schema.String),
}).annotate({ identifier: "QuorumProgress" });
export type QuorumProgress = typeof QuorumProgress.Type;

export const VoteRefusal = Schema.Struct({
  code: Schema.Literals(["already_voted", "not_approver", "not_in_group", "self_approval"]),
  message: Schema.String,
});
export type VoteRefusal = typeof VoteRefusal.Type;

/** The state of a checkpoint's requirements, as one member receives it. */
export const Quorum = Schema.Struct({
  ...QuorumProgress.fields,
  /** The members whose vote would count toward a condition that is not yet met. */
  awaitedMembers: Schema.Array(Schema.Struct(voterFields)),
  /** Whether the caller may approve. Every approver who can read the call may deny it. */
  canVote: Schema.Boolean,
  /** Why `canVote` is false for a pending call. */
  voteRefusal: Schema.optionalKey(VoteRefusal),
  /**
   * Set if the caller can read this call only as a member of its group. The session's routes then
   * respond with 404, and `steer` and `reveal` with 403.
   */
  isSessionHidden: Schema.optionalKey(Schema.Literal(true)),
}).annotate({ identifier: "Quorum" });
export type Quorum = typeof Quorum.Type;
