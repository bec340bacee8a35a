import type { ApiRoute } from "@holdpoint/client/http/routes";

/** A repetition of each of these is deduplicated, or replaces the result of the lost one. */
const IDEMPOTENT_POST_ROUTES = new Set<ApiRoute>([
  "POST /v1/approvals/:id/decide",
  "POST /v1/approvals/:id/plan_review",
  "POST /v1/approvals/:id/resume",
  "POST /v1/approvals/:id/wake",
  "POST /v1/approvals/:id/steer",
  "POST /v1/sessions/:sessionId/turns/:turnId/abort",
  "POST /v1/tasks",
  "POST /v1/tasks/:sessionId/pause",
  "POST /v1/rules",
  "POST /v1/rules/preview",
  "POST /v1/rules/evaluate",
  "POST /v1/severity-exemptions",
  "POST /v1/channels/:channelId/pairing",
  "POST /v1/channels/:channelId/link",
  "POST /v1/channels/:channelId/link/confirmation",
  "POST /v1/members/:memberId/link",
  "POST /v1/recovery-code",
  "POST /api/v1/notifications/:request_id/replies",
  "POST /api/v1/notifications/:request_id/answer-edits",
  "POST /api/v1/notifications/:request_id/dismiss",
  "POST /api/v1/session-messages/:message_id/withdraw",
]);

export const isIdempotentWrite = (route: ApiRoute) =>
  /^(PUT|PATCH|DELETE) /.test(route) || IDEMPOTENT_POST_ROUTES.has(route);
