import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { QueryName } from "@holdpoint/projections/queries";
import { CURRENT_CLIENT_SUPPORT } from "@holdpoint/contract/operations/ClientSupport";
import { Effect } from "effect";
import { defineHandlers } from "../http/handlerGroups.ts";

/** The queries without which an app cannot offer each feature. */
const QUERIES_BY_FEATURE: Record<string, readonly QueryName[]> = {
  session_notes: ["selectMessagePage"],
  answer_edits: ["selectMessagePage", "selectInboxPage"],
  // Pairings are read from snapshots.
  machine_approval: [],
  session_stopped_hold: ["selectMessagePage"],
  question_dismiss: ["selectInboxPage"],
  notification_content_batch: ["selectInboxPage"],
};

const FEATURES = Object.keys(QUERIES_BY_FEATURE);

const listAvailableFeatures = (reader: StateReader) =>
  FEATURES.filter((feature) =>
    QUERIES_BY_FEATURE[feature]?.every((query) => reader.canQuery(query)),
  );

const CAPABILITIES = [
  ...FEATURES,
  "agent_acknowledgement",
  "answer",
  "harness_answers",
  "read_sync",
  "session_attendance",
  "session_attendance_batch",
  "session_confirmed_end",
  "session_continued_successor",
];

const PUSH_PAYLOAD_BYTES = 4096;

export const compatibilityHandlers = defineHandlers(
  "compatibility",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    return handlers.handleAll({
      features: () =>
        Effect.map(runtime.getReader, (reader) => ({ features: listAvailableFeatures(reader) })),
      compatibility: () =>
        Effect.succeed({
          cli: CURRENT_CLIENT_SUPPORT,
          platforms: [],
          server_capabilities: CAPABILITIES,
        }),
      access: () =>
        Effect.succeed({
          status: "active",
          reason: "payment_exemption",
          expires_at: null,
          email: null,
          public_v1_cutover: false,
        }),
      accessRequest: () => Effect.succeed({ public_v1_cutover: false, request: null }),
      sounds: () => Effect.succeed({ sounds: [] }),
      // The server accepts both notification draft formats, so it echoes the caller's contract
      // fingerprint.
      capabilities: ({ params, headers: { "x-notifai-notification-contract": contract } }) =>
        Effect.succeed({
          schema_version: 1,
          platform: params.platform,
          payload_limit_bytes: PUSH_PAYLOAD_BYTES,
          sounds: [],
          interruption_levels: [],
          fields: [],
          ...(contract && { notification_contract_fingerprint: contract }),
        }),
    });
  }),
);
