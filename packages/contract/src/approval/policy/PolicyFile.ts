import { JsonSchema, Schema } from "effect";
import { GroupName, MAX_GROUP_SIZE, MAX_GROUPS } from "../../account/group/Group.ts";
import { createTextSchema, FilePath, Identifier } from "../../core/fields.ts";
import { requirementFields } from "../quorum/Requirement.ts";
import { MAX_RULES, RuleEffect, RuleMatcher } from "../rule/Rule.ts";
import { MAX_EXEMPTIONS, SeverityOverride } from "./Policy.ts";

export const POLICY_SCHEMA_PATH = "/policy.schema.json";

const MAX_SEVERITY_OVERRIDES = 1000;

export const PolicyReference = Schema.Union([
  Identifier,
  Schema.Struct({ name: Identifier, id: Identifier }),
]).annotate({
  identifier: "PolicyReference",
  description: "A member or a machine: its unique name, or its name together with its id.",
});
export type PolicyReference = typeof PolicyReference.Type;

export const PolicyScope = Schema.Union([
  Schema.Struct({ type: Schema.Literal("account") }),
  Schema.Struct({ type: Schema.Literal("member"), member: Schema.optionalKey(PolicyReference) }),
  Schema.Struct({
    type: Schema.Literal("project"),
    machine: PolicyReference,
    project: createTextSchema(1, 4096),
    root: Schema.optionalKey(FilePath),
  }),
]).annotate({ identifier: "PolicyScope", description: "Defaults to the account." });
export type PolicyScope = typeof PolicyScope.Type;

/** The schema of one entry of each section, in the order of an exported file. */
export const POLICY_ENTRY_SCHEMAS = {
  groups: Schema.Struct({
    name: GroupName,
    members: Schema.Array(PolicyReference).check(Schema.isMaxLength(MAX_GROUP_SIZE)),
  }),
  severityOverrides: SeverityOverride,
  severityExemptions: Schema.Struct({ machine: PolicyReference, root: FilePath }),
  rules: Schema.Struct({
    effect: RuleEffect,
    scope: Schema.optionalKey(PolicyScope),
    ...requirementFields,
    matcher: RuleMatcher,
  }),
};

export type PolicySection = keyof typeof POLICY_ENTRY_SCHEMAS;
export type PolicyEntry<Section extends PolicySection> =
  (typeof POLICY_ENTRY_SCHEMAS)[Section]["Type"];

export const POLICY_SECTIONS = Object.keys(POLICY_ENTRY_SCHEMAS) as PolicySection[];

const createSectionSchema = <Entry extends Schema.Top>(
  entry: Entry,
  maxLength: number,
  description: string,
) =>
  Schema.optionalKey(
    Schema.Array(entry).annotate({ description }).check(Schema.isMaxLength(maxLength)),
  );

export const PolicyFile = Schema.Struct({
  groups: createSectionSchema(
    POLICY_ENTRY_SCHEMAS.groups,
    MAX_GROUPS,
    "The approver groups that ask rules can name.",
  ),
  severityOverrides: createSectionSchema(
    POLICY_ENTRY_SCHEMAS.severityOverrides,
    MAX_SEVERITY_OVERRIDES,
    "Replaces the assessed severity of the matching calls.",
  ),
  severityExemptions: createSectionSchema(
    POLICY_ENTRY_SCHEMAS.severityExemptions,
    MAX_EXEMPTIONS,
    "The projects in which severity 5 does not ask.",
  ),
  rules: createSectionSchema(
    POLICY_ENTRY_SCHEMAS.rules,
    MAX_RULES,
    "The precedence is deny, ask, allow.",
  ),
}).annotate({
  title: "Holdpoint policy file",
  description: "A section that is omitted is left unchanged.",
});
export type PolicyFile = typeof PolicyFile.Type;

/** Generates the JSON Schema in draft 7, which editors' YAML language server supports in full. */
export function createPolicyJsonSchema(): JsonSchema.JsonSchema {
  const { schema, definitions } = JsonSchema.toDocumentDraft07(
    Schema.toJsonSchemaDocument(PolicyFile, { onExcessProperty: "error" }),
  );
  return { $schema: JsonSchema.META_SCHEMA_URI_DRAFT_07, ...schema, minProperties: 1, definitions };
}
