export const STATUS_BY_CODE = {
  auth_required: 401,
  machine_revoked: 401,
  forbidden: 403,
  not_eligible: 403,
  passkey_refused: 403,
  passkey_required: 403,
  not_found: 404,
  pairing_not_found: 404,
  request_timeout: 408,
  already_exists: 409,
  already_resolved: 409,
  answer_changed: 409,
  answer_not_editable: 409,
  approval_stale: 409,
  claim_refused: 409,
  conflict: 409,
  duplicate_input_id: 409,
  edit_not_allowed: 409,
  expired: 409,
  group_in_use: 409,
  idempotency_conflict: 409,
  last_owner: 409,
  machine_offline: 409,
  machine_outdated: 409,
  not_pending: 409,
  operation_failed: 409,
  outcome_conflict: 409,
  pairing_already_used: 409,
  pairing_not_pending: 409,
  queue_full: 409,
  reopen_revote: 409,
  reply_not_enabled: 409,
  reply_window_closed: 409,
  session_not_accepting_messages: 409,
  session_suspended: 409,
  wrong_gate: 409,
  pairing_expired: 410,
  pairing_too_old: 410,
  payload_too_large: 413,
  unsupported_media_type: 415,
  acknowledgement_text_required: 422,
  edit_vetoed: 422,
  invalid_content: 422,
  invalid_cursor: 422,
  invalid_request: 422,
  unknown_choice: 422,
  unknown_device: 422,
  rate_limited: 429,
  internal_error: 500,
  outcome_unknown: 503,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUS_BY_CODE;

/** An expected failure. It is also the response body, so it needs no conversion for HTTP. */
export interface ApiError {
  readonly error: {
    readonly code: ErrorCode;
    readonly message: string;
    readonly details?: unknown;
  };
}

export const createApiError = (code: ErrorCode, message: string, details?: unknown): ApiError => ({
  error: details === undefined ? { code, message } : { code, message, details },
});

/**
 * Used for both a missing resource and an inaccessible one, so that a caller cannot distinguish
 * them. `requestedId` must be the id that the caller sent: never one found by a lookup, or a secret.
 */
export const createNotFoundError = (resourceName: string, requestedId?: string) =>
  createApiError(
    "not_found",
    requestedId === undefined
      ? `No such ${resourceName}.`
      : `No such ${resourceName}: ${JSON.stringify(requestedId)}.`,
  );

export const createInvalidFieldError = (path: string, message: string) =>
  createApiError("invalid_request", `${path}: ${message}`, [{ path, message }]);

export const isApiError = (value: object): value is ApiError => "error" in value;
