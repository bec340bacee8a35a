import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup, HttpApiSchema } from "effect/http-api";
import { GateKind } from "../approval/checkpoint/Checkpoint.ts";
import { AllowedRoles, AuthMiddleware, OWNER_ROLES, Principal } from "../core/access.ts";
import { createTextSchema, nextPageFields, pageQuery } from "../core/fields.ts";
import { AUDIT_KINDS } from "./auditLabels.ts";
import { entryFilterFields } from "./entryFilterFields.ts";

export const AuditEntry = Schema.Struct({
  id: Schema.String,
  /** The time of the commit. */
  at: Schema.Number,
  kind: Schema.Literals(AUDIT_KINDS),
  /** The event type, such as `member.removed`. */
  type: Schema.String,
  /** What happened, such as "Removed a member". */
  action: Schema.String,
  by: Principal,
  /** The id of the checkpoint, member, rule or other entity that changed. */
  subjectId: Schema.String,
  /** The entity's name, a rule's label or a call's summary. */
  subject: Schema.optionalKey(Schema.String),
  /** Redacted fields that depend on `type`. */
  details: Schema.Record(Schema.String, Schema.Unknown),
  machineId: Schema.optionalKey(Schema.String),
  machineName: Schema.optionalKey(Schema.String),
  sessionId: Schema.optionalKey(Schema.String),
  sessionLabel: Schema.optionalKey(Schema.String),
  /** Set if the subject is a checkpoint. */
  call: Schema.optionalKey(
    Schema.Struct({
      gateKind: GateKind,
      toolName: Schema.optionalKey(Schema.String),
      askedAt: Schema.Number,
    }),
  ),
  /** The redacted input that the agent requested. */
  input: Schema.optionalKey(Schema.Unknown),
  /** The redacted input that replaced `input`. */
  updatedInput: Schema.optionalKey(Schema.Unknown),
  /** Set if an input is a preview. The export has the complete inputs, unless one is damaged. */
  inputTruncated: Schema.optionalKey(Schema.Literal(true)),
}).annotate({ identifier: "AuditEntry" });
export type AuditEntry = typeof AuditEntry.Type;

const AuditFilter = Schema.Struct({
  kind: Schema.optionalKey(AuditEntry.fields.kind),
  /** A member id, or a principal type: `member`, `machine`, `rule`, `operator` or `system`. */
  actor: Schema.optionalKey(createTextSchema(1, 128)),
  ...entryFilterFields,
});
export type AuditFilter = typeof AuditFilter.Type;

export class AuditApi extends HttpApiGroup.make("audit")
  .add(
    HttpApiEndpoint.get("list", "/v1/audit", {
      query: { ...AuditFilter.fields, ...pageQuery },
      success: Schema.Struct({ entries: Schema.Array(AuditEntry), ...nextPageFields }),
    }),
    // Downloads all matching entries, as JSON Lines unless `format` is `csv`.
    HttpApiEndpoint.get("export", "/v1/audit/export", {
      query: {
        ...AuditFilter.fields,
        format: Schema.optionalKey(Schema.Literals(["jsonl", "csv"])),
      },
      success: Schema.String.pipe(HttpApiSchema.asText({ contentType: "application/jsonl" })),
    }),
  )
  .annotateEndpoints(AllowedRoles, OWNER_ROLES)
  .middleware(AuthMiddleware) {}
