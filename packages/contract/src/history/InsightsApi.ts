import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api";
import { ReleaseCounts, RuleOfferSelection } from "../approval/rule/Rule.ts";
import { AllowedRoles, APPROVER_ROLES, AuthMiddleware, MEMBER_ROLES } from "../core/access.ts";
import { createIntegerSchema, createTextSchema, Identifier } from "../core/fields.ts";

/** How many tool calls were settled in each way, and the figures that follow from that. */
const CallFigures = Schema.Struct({
  counts: Schema.Struct({
    approved: Schema.Natural,
    denied: Schema.Natural,
    unanswered: Schema.Natural,
    ruleApproved: Schema.Natural,
    ruleDenied: Schema.Natural,
  }),
  /** The calls that no rule decided. */
  promptCount: Schema.Natural,
  /** The share of members' decisions that were denials. Null if there was none. */
  denialRate: Schema.NullOr(Schema.Number),
  /** The share of all calls that a rule decided. Null if there was none. */
  ruleShare: Schema.NullOr(Schema.Number),
});
export type CallFigures = typeof CallFigures.Type;

const RepeatedPrompt = Schema.Struct({
  count: Schema.Natural,
  toolName: Schema.String,
  summary: Schema.String,
  /** The latest occurrence. */
  checkpointId: Schema.String,
  /**
   * `offered` if an allow rule can be created from the approval's `ruleOffers`. `allowed`, `denied`
   * and `ask` are the result of the current policy. `secret` if the input contains one.
   */
  ruleStatus: Schema.Literals(["offered", "allowed", "denied", "ask", "secret", "unavailable"]),
});
export type RepeatedPrompt = typeof RepeatedPrompt.Type;

export const Insights = Schema.Struct({
  /** The bounds of the period: `from` is inclusive and `to` is exclusive. */
  from: Schema.Number,
  to: Schema.Number,
  ...CallFigures.fields,
  /** Oldest first. `date` is `YYYY-MM-DD` in the requested time zone. */
  days: Schema.Array(Schema.Struct({ date: Schema.String, ...CallFigures.fields })),
  /** Each duration is rounded up to the upper bound of its bucket. */
  timeToDecision: Schema.Struct({
    medianSeconds: Schema.NullOr(Schema.Number),
    p90Seconds: Schema.NullOr(Schema.Number),
    /** The buckets that are not empty, in ascending order. */
    buckets: Schema.Array(Schema.Struct({ maxSeconds: Schema.Number, count: Schema.Natural })),
  }),
  repeatedPrompts: Schema.Array(RepeatedPrompt),
}).annotate({ identifier: "Insights" });
export type Insights = typeof Insights.Type;

export class InsightsApi extends HttpApiGroup.make("insights")
  .add(
    HttpApiEndpoint.get("get", "/v1/insights", {
      query: {
        /** The number of calendar days, including today. Defaults to 30. */
        days: Schema.optionalKey(createIntegerSchema(1, 366)),
        /** An IANA name. Defaults to UTC. */
        timeZone: Schema.optionalKey(createTextSchema(1, 64)),
      },
      success: Insights,
    }).annotate(AllowedRoles, MEMBER_ROLES),
    // Creates the allow rules of one of a settled call's offers.
    HttpApiEndpoint.post("createRule", "/v1/insights/rules", {
      payload: Schema.Struct({ checkpointId: Identifier, ...RuleOfferSelection.fields }),
      success: Schema.Struct({ ruleIds: Schema.Array(Schema.String), released: ReleaseCounts }),
    }).annotate(AllowedRoles, APPROVER_ROLES),
  )
  .middleware(AuthMiddleware) {}
