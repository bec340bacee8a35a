import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api";
import {
  AllowedRoles,
  APPROVER_ROLES,
  AuthMiddleware,
  MACHINE_ROLES,
  MEMBER_ROLES,
} from "../../core/access.ts";
import { createTextSchema, SessionId } from "../../core/fields.ts";
import {
  NullableString,
  createNonBlankTextSchema,
  Rfc3339Time,
  wirePageQuery,
} from "../../core/wireFields.ts";
import { SESSION_STATE_FILTERS, SESSION_STATES } from "../sessionState.ts";
import { Enforcement } from "../SessionSummary.ts";
import { SessionActivity, TokenCounts } from "../transcript/TranscriptEntry.ts";
import { PresenceView } from "./heartbeat.ts";

const LabelView = Schema.Struct({
  session_id: Schema.String,
  label: Schema.String,
  renamed_by: Schema.Literals(["user", "agent"]),
  updated_at: Rfc3339Time,
  harness: Schema.optionalKey(Schema.String),
});

export const AgentSession = Schema.Struct({
  ...LabelView.fields,
  presence: PresenceView,
  state: Schema.Literals(SESSION_STATES),
  /** Whether a member can stop the current turn. */
  can_stop: Schema.Boolean,
  project: NullableString,
  project_root: Schema.optionalKey(Schema.String),
  permission_mode: Schema.optionalKey(Schema.String),
  enforcement: Schema.optionalKey(Enforcement),
  machine_id: Schema.String,
  machine_name: Schema.String,
  /** The agent's capabilities, or null if it has not reported them. */
  capabilities: Schema.NullOr(Schema.Array(Schema.String)),
  archived: Schema.Boolean,
  created_at: Rfc3339Time,
  /** Absent while the projection `session_list` is not live. */
  last_activity_at: Schema.optionalKey(Rfc3339Time),
  successor_session_id: NullableString,
  /** Absent if the transcript has no message or tool call. */
  activity: Schema.optionalKey(SessionActivity),
  /** The sum of the transcript's `usage` entries. */
  token_usage: Schema.optionalKey(TokenCounts),
}).annotate({ identifier: "AgentSession" });
export type AgentSession = typeof AgentSession.Type;

export const SessionListQuery = Schema.Struct({
  ...wirePageQuery,
  archived: Schema.optionalKey(Schema.Boolean),
  /** If set, current sessions are listed first, ordered by state. */
  state: Schema.optionalKey(Schema.Literals(SESSION_STATE_FILTERS)),
  /** Words that must all occur in the label, project, harness, id or machine name. */
  q: Schema.optionalKey(createTextSchema(0, 256)),
});
export type SessionListQuery = typeof SessionListQuery.Type;

const labelEndpointOptions = {
  payload: Schema.Struct({ session_id: SessionId, label: createNonBlankTextSchema(64) }),
  success: LabelView,
};

export class AgentSessionsApi extends HttpApiGroup.make("agentSessions")
  .add(
    HttpApiEndpoint.get("list", "/agent-sessions", {
      query: SessionListQuery.fields,
      success: Schema.Struct({
        agent_sessions: Schema.Array(AgentSession),
        next_cursor: NullableString,
        has_more: Schema.Boolean,
      }),
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.get("get", "/agent-sessions/:session_id", {
      params: { session_id: SessionId },
      success: AgentSession,
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.put("rename", "/agent-sessions/label", labelEndpointOptions).annotate(
      AllowedRoles,
      [...APPROVER_ROLES, ...MACHINE_ROLES],
    ),
    HttpApiEndpoint.post(
      "upgradeLabel",
      "/agent-sessions/label/upgrade",
      labelEndpointOptions,
    ).annotate(AllowedRoles, MACHINE_ROLES),
  )
  .middleware(AuthMiddleware)
  .prefix("/api/v1") {}
