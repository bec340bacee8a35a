import { Schema } from "effect";
import { Requirement } from "../quorum/Requirement.ts";
import { CallEvaluation } from "../rule/RuleEvaluation.ts";
import { POLICY_ENTRY_SCHEMAS, POLICY_SECTIONS } from "./PolicyFile.ts";

const Section = Schema.Literals(POLICY_SECTIONS);

/** An error or a warning. `path` holds the keys and indexes that lead to the value in the file. */
export const PolicyIssue = Schema.Struct({
  path: Schema.Array(Schema.Union([Schema.String, Schema.Natural])),
  message: Schema.String,
}).annotate({ identifier: "PolicyIssue" });
export type PolicyIssue = typeof PolicyIssue.Type;

/** `before` and `after` are entries of `section`, as an export writes them. */
export const PolicyChange = Schema.Struct({
  section: Section,
  action: Schema.Literals(["add", "change", "remove"]),
  before: Schema.optionalKey(Schema.Unknown),
  after: Schema.optionalKey(Schema.Unknown),
  note: Schema.optionalKey(Schema.String),
}).annotate({ identifier: "PolicyChange" });
export type PolicyChange = typeof PolicyChange.Type;

/** The difference between the account's policy and a file. */
export const PolicyPlan = Schema.Struct({
  /** Identifies `changes`. Applying fails if the difference no longer has this hash. */
  planHash: Schema.String,
  changes: Schema.Array(PolicyChange),
  /** The sections that the file lacks, which stay unchanged. */
  omittedSections: Schema.Array(Section),
  /** The rules made in Settings or through the API that the file lacks. They stay in effect. */
  keptRules: Schema.Array(POLICY_ENTRY_SCHEMAS.rules),
  /** The number of allow rules of a project or a member that no file made. They stay in effect. */
  cardRuleCount: Schema.Natural,
  warnings: Schema.Array(PolicyIssue),
}).annotate({ identifier: "PolicyPlan" });
export type PolicyPlan = typeof PolicyPlan.Type;

const CallOutcome = Schema.Struct({
  result: CallEvaluation.fields.result,
  severity: Schema.Natural,
  /** The requirements of the matching ask rules. */
  requirements: Schema.Array(Requirement),
});
export type CallOutcome = typeof CallOutcome.Type;

/** The recent tool calls whose outcome under a file differs from that under the current policy. */
export const PolicyTestResult = Schema.Struct({
  callCount: Schema.Natural,
  /** The number of calls that were not evaluated, because their input is too large. */
  skippedCount: Schema.Natural,
  /** Newest first. */
  changedCalls: Schema.Array(
    Schema.Struct({
      checkpointId: Schema.String,
      summary: Schema.String,
      askedAt: Schema.Number,
      before: CallOutcome,
      after: CallOutcome,
    }),
  ),
  warnings: Schema.Array(PolicyIssue),
}).annotate({ identifier: "PolicyTestResult" });
export type PolicyTestResult = typeof PolicyTestResult.Type;
