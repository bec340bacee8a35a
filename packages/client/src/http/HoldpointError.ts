import type { ErrorCode, ApiError } from "@holdpoint/contract/core/ApiError";

/** An HTTP error response. A network failure throws the transport's own error instead. */
export class HoldpointError extends Error {
  override readonly name = "HoldpointError";
  readonly status: number;
  readonly code: ErrorCode;
  readonly details: unknown;
  /** The `Retry-After` of a 429, after which the request is safe to repeat. */
  readonly retryAfterMs: number | undefined;

  constructor(
    status: number,
    { code, message, details }: ApiError["error"],
    retryAfterMs?: number,
  ) {
    super(message);
    this.status = status;
    this.code = code;
    this.details = details;
    this.retryAfterMs = retryAfterMs;
  }
}

/** Whether the server would reject the same request again. */
export const isPermanentError = (error: unknown): error is HoldpointError =>
  error instanceof HoldpointError && error.status < 500 && ![408, 429].includes(error.status);

/** Whether the server is available, and refused only the reads of one projection. */
export const isProjectionUnavailable = (error: unknown) =>
  error instanceof HoldpointError && error.status === 503 && "projection" in Object(error.details);

/** Returns how long to wait before retrying, if `error` is a refusal by a rate limit. */
export const findRetryDelayMs = (error: unknown) =>
  error instanceof HoldpointError ? error.retryAfterMs : undefined;
