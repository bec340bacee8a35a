import { Schema } from "effect";
import { Principal } from "../../core/access.ts";
import { FilePath, Identifier, SessionId, createTextSchema } from "../../core/fields.ts";
import { requirementFields } from "../quorum/Requirement.ts";

export const MAX_PATTERN_LENGTH = 1000;
export const MAX_BATCH_RULES = 8;
export const MAX_RULES = 5000;

const Pattern = createTextSchema(1, MAX_PATTERN_LENGTH);

/** The worst effect that an allow rule covers, in increasing order. */
export const MaxEffect = Schema.Literals(["read", "write", "execute", "network", "remoteWrite"]);
export type MaxEffect = typeof MaxEffect.Type;

/**
 * Selects the tool calls that a rule applies to.
 *
 * - `exact` matches a whole shell command, and `prefix` a command's leading words.
 * - `readOnly` matches the shell commands that only read files in the project.
 * - `writes` lets otherwise allowed shell commands write files under an absolute directory.
 * - `folder` matches a file tool's paths under an absolute directory.
 * - `host` matches a call whose URL has this host.
 * - `tool` matches every call of `toolName`, and `toolPrefix` of each tool whose name starts with it.
 */
export const RuleMatcher = Schema.Union([
  Schema.Struct({
    toolName: Identifier,
    match: Schema.Literals(["exact", "prefix"]),
    pattern: Pattern,
    /** The directory under which an allowed command may run. Defaults to the call's project. */
    directory: Schema.optionalKey(Pattern),
    /** The only host that an allowed command's URLs may name. */
    host: Schema.optionalKey(Identifier),
    /** Defaults to the effect of `pattern` as a command. */
    maxEffect: Schema.optionalKey(MaxEffect),
  }),
  Schema.Struct({
    toolName: Identifier,
    match: Schema.Literals(["folder", "writes", "host"]),
    pattern: Pattern,
  }),
  Schema.Struct({
    toolName: Identifier,
    match: Schema.Literals(["tool", "toolPrefix"]),
    /** Limits the SQL in an allowed call's input. By default, only destructive SQL is excluded. */
    maxEffect: Schema.optionalKey(Schema.Literals(["read", "execute"])),
  }),
  Schema.Struct({
    toolName: Identifier,
    match: Schema.Literal("readOnly"),
    /** Defaults to the call's project. */
    directory: Schema.optionalKey(Pattern),
  }),
]).annotate({ identifier: "Matcher" });
export type RuleMatcher = typeof RuleMatcher.Type;

/** An "always allow" option of an approval request. Clients select it by `id`, never by index. */
export const RuleOffer = Schema.Struct({
  id: Schema.String,
  kind: Schema.Literals(["single", "batch"]),
  /** The text that follows "Always allow". */
  label: Schema.String,
  rules: Schema.Array(RuleMatcher),
}).annotate({ identifier: "RuleOffer" });
export type RuleOffer = typeof RuleOffer.Type;

/**
 * A rule's scope, relative to the approval request: its session, its project on its machine, or all
 * machines of that machine's owner.
 */
export const OfferScope = Schema.Literals(["session", "project", "member"]);
export type OfferScope = typeof OfferScope.Type;

export const RuleOfferSelection = Schema.Struct({ offerId: Identifier, scope: OfferScope });
export type RuleOfferSelection = typeof RuleOfferSelection.Type;

export const RuleScope = Schema.Union([
  Schema.Struct({ type: Schema.Literal("session"), sessionId: SessionId }),
  Schema.Struct({
    type: Schema.Literal("project"),
    machineId: Identifier,
    project: createTextSchema(1, 4096),
    /**
     * If set, the scope is the sessions with this `projectRoot`. Otherwise a deny or ask rule
     * matches by name, and an allow rule matches by name only sessions that report no root.
     */
    root: Schema.optionalKey(FilePath),
  }),
  /** Without `memberId`, the scope is the machines that have no owner. */
  Schema.Struct({ type: Schema.Literal("member"), memberId: Schema.optionalKey(Identifier) }),
  Schema.Struct({ type: Schema.Literal("account") }),
]).annotate({ identifier: "RuleScope" });
export type RuleScope = typeof RuleScope.Type;

/** Precedence: deny, ask, allow. */
export const RuleEffect = Schema.Literals(["allow", "deny", "ask"]);
export type RuleEffect = typeof RuleEffect.Type;

export const RuleDefinition = Schema.Struct({
  effect: RuleEffect,
  matcher: RuleMatcher,
  scope: RuleScope,
  ...requirementFields,
});
export type RuleDefinition = typeof RuleDefinition.Type;

export const Rule = Schema.Struct({
  ruleId: Schema.String,
  ...RuleDefinition.fields,
  label: Schema.String,
  createdBy: Principal,
  createdAt: Schema.Number,
  /**
   * Set on a project allow rule whose repository is unknown. It does not apply to sessions that
   * report a root, so the user must create it again.
   */
  needsProjectRoot: Schema.optionalKey(Schema.Literal(true)),
  /** Set if `holdpoint policy apply` made the rule. */
  managedBy: Schema.optionalKey(Schema.Literal("policyFile")),
  /** Why the rule may never match, such as an unknown tool name. */
  warning: Schema.optionalKey(Schema.String),
}).annotate({ identifier: "Rule" });
export type Rule = typeof Rule.Type;

/** A rule with its use on the calls in the history that the caller may see. */
export const RuleWithUsage = Schema.Struct({
  ...Rule.fields,
  /** Absent while the projection `rule_uses` is not live. */
  useCount: Schema.optionalKey(Schema.Natural),
  lastUsedAt: Schema.optionalKey(Schema.Number),
}).annotate({ identifier: "RuleWithUsage" });
export type RuleWithUsage = typeof RuleWithUsage.Type;

/** How many pending calls the new rules decided. */
export const ReleaseCounts = Schema.Struct({
  approvedCount: Schema.Natural,
  deniedCount: Schema.Natural,
}).annotate({ identifier: "ReleaseCounts" });
export type ReleaseCounts = typeof ReleaseCounts.Type;
