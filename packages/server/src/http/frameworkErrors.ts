import { ProjectionUnavailableError } from "@holdpoint/actors/ProjectionStatus";
import { type ApiError, createApiError } from "@holdpoint/contract/core/ApiError";
import { formatMebibytes, MAX_BODY_BYTES, MAX_INPUT_BYTES } from "@holdpoint/contract/core/limits";
import { type Schema, SchemaIssue } from "effect";
import { HttpServerError } from "effect/http";
import { HttpApiError } from "effect/http-api";

const MAX_ISSUES = 5;
const formatIssues = SchemaIssue.makeFormatterStandardSchemaV1();

export function createInvalidRequestError({ issue }: Schema.SchemaError) {
  const details = formatIssues(issue)
    .issues.slice(0, MAX_ISSUES)
    .map(({ path = [], message }) => ({ path: path.map(String).join(".").slice(0, 256), message }));
  const summary = details.map(({ path, message }) => `${path || "body"}: ${message}`).join("; ");
  return createApiError("invalid_request", summary, details);
}

/**
 * Converts a failure of the HTTP framework or of a query to an API error. Returns undefined for a
 * server-side fault.
 */
export function translateFrameworkError(failure: unknown): ApiError | undefined {
  if (failure instanceof ProjectionUnavailableError)
    return createApiError("unavailable", failure.message, failure.details);
  if (HttpApiError.HttpApiSchemaError.is(failure)) {
    const isResponseEncodingError = failure.kind === "Body" || failure.kind === "ResponseHeaders";
    return isResponseEncodingError ? undefined : createInvalidRequestError(failure.cause);
  }
  if (!HttpServerError.isHttpServerError(failure)) return undefined;
  const { reason } = failure;
  if (reason._tag === "RouteNotFound") return createApiError("not_found", "No such route.");
  if (reason._tag !== "RequestParseError") return undefined;
  return reason.reason === "BodyTooLarge"
    ? createApiError(
        "payload_too_large",
        `The request body exceeds its limit: ${formatMebibytes(MAX_INPUT_BYTES)} for each tool input, and ${formatMebibytes(MAX_BODY_BYTES)} otherwise.`,
      )
    : createApiError("invalid_request", "The request could not be read.");
}
