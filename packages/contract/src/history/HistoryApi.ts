import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api";
import { AllowedRoles, AuthMiddleware, MEMBER_ROLES, Principal } from "../core/access.ts";
import { ExecutionStatus } from "../approval/ApprovalView.ts";
import { SecretReveal } from "../approval/SecretReveal.ts";
import { ExpiryReason, GateKind, Verdict } from "../approval/checkpoint/Checkpoint.ts";
import { nextPageFields, pageQuery, createTextSchema } from "../core/fields.ts";
import { SessionSummary } from "../session/SessionSummary.ts";
import { entryFilterFields } from "./entryFilterFields.ts";

const HistoryResult = Schema.Literals([...Verdict.literals, "answered", "expired"]);

export const HistoryEntry = Schema.Struct({
  /** A checkpoint's id, or the request id of a `question`. */
  id: Schema.String,
  kind: Schema.Literals([...GateKind.literals, "question"]),
  session: Schema.optionalKey(SessionSummary),
  toolName: Schema.optionalKey(Schema.String),
  /** Links the decision to its transcript entry. */
  toolCallId: Schema.optionalKey(Schema.String),
  /** Describes the edited call if the call was edited. */
  summary: Schema.String,
  /** Describes the call that the agent requested, if it was edited. */
  originalSummary: Schema.optionalKey(Schema.String),
  severity: Schema.optionalKey(Schema.Number),
  askedAt: Schema.Number,
  result: HistoryResult,
  decidedBy: Schema.optionalKey(Principal),
  decidedAt: Schema.optionalKey(Schema.Number),
  /** The members who voted to approve the call, oldest first, whatever its result. */
  approvers: Schema.optionalKey(Schema.Array(Principal)),
  /** The decision's reason, or a question's answer. */
  reason: Schema.optionalKey(Schema.String),
  edited: Schema.optionalKey(Schema.Literal(true)),
  /** Why policy refused the edit. Neither version of the call ran. */
  veto: Schema.optionalKey(Schema.String),
  expiryReason: Schema.optionalKey(ExpiryReason),
  execution: Schema.optionalKey(ExecutionStatus),
  /** Why policy required the approval. */
  askReason: Schema.optionalKey(Schema.String),
  /** Set if the machine enforced a deny rule itself, without requesting an approval. */
  deniedLocally: Schema.optionalKey(Schema.Literal(true)),
  reveals: Schema.optionalKey(Schema.Array(SecretReveal)),
}).annotate({ identifier: "HistoryEntry" });
export type HistoryEntry = typeof HistoryEntry.Type;

const ExportedHistoryEntry = Schema.Struct({
  ...HistoryEntry.fields,
  /** The redacted input that the agent requested. */
  input: Schema.optionalKey(Schema.Unknown),
  /** The redacted input that replaced `input`. */
  updatedInput: Schema.optionalKey(Schema.Unknown),
  /** Set if the inputs are previews, because a stored input was erased or damaged. */
  inputTruncated: Schema.optionalKey(Schema.Literal(true)),
}).annotate({ identifier: "ExportedHistoryEntry" });

const HistoryFilter = Schema.Struct({
  /**
   * A case-insensitive search of the call, the reason, and the names of the session and the
   * decider.
   */
  q: Schema.optionalKey(createTextSchema(1, 256)),
  /** `edit` also matches a tool call that was approved with an edited input. */
  result: Schema.optionalKey(HistoryResult),
  execution: Schema.optionalKey(ExecutionStatus),
  /** A member id, a rule id, or a principal type: `member`, `rule` or `system`. */
  decidedBy: Schema.optionalKey(createTextSchema(1, 128)),
  ...entryFilterFields,
});
export type HistoryFilter = typeof HistoryFilter.Type;

export class HistoryApi extends HttpApiGroup.make("history")
  .add(
    HttpApiEndpoint.get("list", "/v1/history", {
      query: { ...HistoryFilter.fields, ...pageQuery },
      success: Schema.Struct({
        entries: Schema.Array(HistoryEntry),
        ...nextPageFields,
      }),
    }),
    // Downloads all matching entries, as a JSON array unless `format` is `csv`.
    HttpApiEndpoint.get("export", "/v1/history/export", {
      query: {
        ...HistoryFilter.fields,
        format: Schema.optionalKey(Schema.Literals(["json", "csv"])),
      },
      success: Schema.Array(ExportedHistoryEntry),
    }),
  )
  .annotateEndpoints(AllowedRoles, MEMBER_ROLES)
  .middleware(AuthMiddleware) {}
