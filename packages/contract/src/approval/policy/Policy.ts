import { Schema } from "effect";
import { Principal } from "../../core/access.ts";
import { requirementFields } from "../quorum/Requirement.ts";
import { FilePath, Identifier, createIntegerSchema, createTextSchema } from "../../core/fields.ts";
import { RuleMatcher, RuleScope } from "../rule/Rule.ts";

export const MAX_EXEMPTIONS = 1000;

export const PolicyRule = Schema.Struct({
  ruleId: Schema.String,
  effect: Schema.Literals(["deny", "ask"]),
  matcher: RuleMatcher,
  scope: RuleScope,
  ...requirementFields,
}).annotate({ identifier: "PolicyRule" });
export type PolicyRule = typeof PolicyRule.Type;

/** Replaces the assessed severity of the calls that `matcher` selects, on every machine. */
export const SeverityOverride = Schema.Struct({
  severity: createIntegerSchema(1, 5),
  matcher: RuleMatcher,
}).annotate({ identifier: "SeverityOverride" });
export type SeverityOverride = typeof SeverityOverride.Type;

/** What a machine needs to evaluate a tool call without a request. */
export const MachinePolicy = Schema.Struct({
  /** A hash of the other fields, so it is valid on every replica. */
  version: Schema.String,
  /** The rules that can apply to the machine, which narrows project and session scopes itself. */
  rules: Schema.Array(PolicyRule),
  /** The projects in which severity 5 does not ask. A call on a protected path still asks. */
  severityExemptions: Schema.Array(
    Schema.Struct({ project: Schema.String, root: Schema.optionalKey(Schema.String) }),
  ),
  /** Absent if the account has none. */
  severityOverrides: Schema.optionalKey(Schema.Array(SeverityOverride)),
  /** The server's data directory, before and after resolving symbolic links. */
  protectedDirectories: Schema.Array(Schema.String),
}).annotate({ identifier: "MachinePolicy" });
export type MachinePolicy = typeof MachinePolicy.Type;

/** A project in which a machine has had a session. */
export const KnownProject = Schema.Struct({
  machineId: Schema.String,
  machineName: Schema.String,
  project: Schema.String,
  /** Absent if the sessions reported no `projectRoot`. */
  root: Schema.optionalKey(Schema.String),
}).annotate({ identifier: "KnownProject" });
export type KnownProject = typeof KnownProject.Type;

export const SeverityExemptionRequest = Schema.Struct({
  machineId: Identifier,
  /** The project's `projectRoot`. A name alone would also exempt unrelated repositories. */
  root: FilePath,
  /** The display name. Defaults to the last component of `root`. */
  project: Schema.optionalKey(createTextSchema(1, 256)),
});
export type SeverityExemptionRequest = typeof SeverityExemptionRequest.Type;

/** Turns off the built-in ask for severity 5 in one project on one machine. */
export const SeverityExemption = Schema.Struct({
  exemptionId: Schema.String,
  ...KnownProject.fields,
  root: Schema.String,
  createdBy: Principal,
  createdAt: Schema.Number,
}).annotate({ identifier: "SeverityExemption" });
export type SeverityExemption = typeof SeverityExemption.Type;
