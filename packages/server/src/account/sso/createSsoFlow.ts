import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { type ApiError, createApiError } from "@holdpoint/contract/core/ApiError";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { Effect } from "effect";
import type { HttpServerRequest } from "effect/http";
import { SecretCipher } from "../../core/SecretCipher.ts";
import type { OidcSettings } from "../../core/Settings.ts";
import { appendCookie } from "../../http/appendCookie.ts";
import { createRateLimiter } from "../../http/rateLimit.ts";
import { ServerUrls } from "../../http/ServerUrls.ts";
import type { AuthorizationChecks, createOidcClient } from "./createOidcClient.ts";

type ServerRequest = HttpServerRequest.HttpServerRequest;
type OidcClient = ReturnType<typeof createOidcClient>;

/** A page of the web app, which posts its query to the server with the origin's cookies. */
const REDIRECT_PATH = "/sign-in/sso";
const COOKIE_NAME = "holdpoint_sso";
const ATTEMPT_TIMEOUT_MS = 10 * 60_000;
// Keeps the cookie below the browsers' limit of 4,096 bytes.
const MAX_RETURN_URL_LENGTH = 1500;
const MAX_REASON_LENGTH = 300;
const MAX_LOGGED_FAILURES_PER_MINUTE = 60;

/** A sign-in in progress. It is stored only in the browser, as an encrypted cookie. */
interface Attempt extends AuthorizationChecks {
  readonly returnUrl: string;
  readonly expiresAt: number;
  /** The member who links an identity, if this is not a sign-in. */
  readonly linkingCaller?: CallerIdentity;
}

const unknownAttemptError = createApiError(
  "forbidden",
  `This browser has no matching sign-in in progress. It was started in another browser or tab, is already complete, or took more than ${ATTEMPT_TIMEOUT_MS / 60_000} minutes. Start again.`,
);

const unreadableAttemptError = createApiError(
  "forbidden",
  "The server cannot decrypt this sign-in's cookie. Start again. If that fails, the operator must give every replica the same secret key and --oidc-* flags.",
);

/** Returns the provider's OAuth error if `error` has one, and else the innermost error's message. */
function getFailureReason(error: Error & { error?: string; error_description?: string }): string {
  if (error.error) return [error.error, error.error_description].filter(Boolean).join(": ");
  if (error.cause instanceof Response) return `HTTP ${error.cause.status} from ${error.cause.url}`;
  return (error.cause instanceof Error && getFailureReason(error.cause)) || error.message;
}

/** Creates the two halves of the authorization code flow. It keeps no state for an attempt. */
export const createSsoFlow = Effect.fnUntraced(function* (settings: OidcSettings) {
  const { publicUrl } = yield* ServerUrls;
  const cipher = yield* SecretCipher;
  const logLimiter = createRateLimiter("failed sign-ins", MAX_LOGGED_FAILURES_PER_MINUTE);
  const cipherPurpose = `sso-attempt ${settings.issuer} ${settings.account}`;
  let client: OidcClient | undefined;

  async function loadClient() {
    const module = await import("./createOidcClient.ts");
    return (client ??= module.createOidcClient(settings, publicUrl + REDIRECT_PATH));
  }

  function formatFailure(error: unknown) {
    const reason = getFailureReason(error as Error);
    const { clientSecret, label } = settings;
    const redactedReason = clientSecret ? reason.replaceAll(clientSecret, "[redacted]") : reason;
    return `Sign-in with ${label} failed: ${escapeHiddenCharacters(redactedReason.slice(0, MAX_REASON_LENGTH))}`;
  }

  // Only the log is rate-limited. Clients behind a proxy share an address, so a limit on failed
  // attempts would let an anonymous client block everybody's sign-in.
  const logFailure = ({ error }: ApiError) =>
    Effect.ignore(Effect.andThen(logLimiter.consume(""), Effect.logWarning(error.message)));

  const callProvider = <Result>(
    errorCode: "unavailable" | "forbidden",
    operation: (client: OidcClient) => Promise<Result>,
  ) =>
    Effect.tryPromise({
      try: () => loadClient().then(operation),
      catch: (error) => createApiError(errorCode, formatFailure(error)),
    }).pipe(Effect.tapError(logFailure));

  const writeCookie = (value: string, maxAgeMs: number) =>
    appendCookie(COOKIE_NAME, value, {
      path: "/v1/sso",
      maxAgeMs,
      isSecure: () => publicUrl.startsWith("https:"),
    });

  // The provider redirects to `publicUrl`, which would not receive another host's cookie.
  const requirePublicOrigin = ({ headers }: ServerRequest) =>
    headers.origin === publicUrl
      ? Effect.void
      : Effect.fail(
          createApiError("forbidden", `Single sign-on works only at ${publicUrl}. Open that URL.`),
        );

  function toReturnUrl(returnPath: string) {
    const url = URL.parse(returnPath, publicUrl)?.href ?? "";
    const isAllowed = url.startsWith(`${publicUrl}/`) && url.length <= MAX_RETURN_URL_LENGTH;
    return isAllowed ? url : `${publicUrl}/`;
  }

  return {
    startAttempt: Effect.fnUntraced(function* (
      request: ServerRequest,
      returnPath: string,
      linkingCaller?: CallerIdentity,
    ) {
      yield* requirePublicOrigin(request);
      const { authorizationUrl, checks } = yield* callProvider("unavailable", (client) =>
        client.createAuthorizationRequest(),
      );
      const attempt: Attempt = {
        ...checks,
        returnUrl: toReturnUrl(returnPath),
        expiresAt: Date.now() + ATTEMPT_TIMEOUT_MS,
        linkingCaller,
      };
      const ciphertext = yield* cipher.encrypt(cipherPurpose, JSON.stringify(attempt));
      yield* writeCookie(ciphertext, ATTEMPT_TIMEOUT_MS);
      return { authorizationUrl };
    }),

    /** Returns the browser's attempt and deletes its cookie. Fails unless `query` has its state. */
    takeAttempt: Effect.fnUntraced(function* (request: ServerRequest, query: URLSearchParams) {
      yield* requirePublicOrigin(request);
      const ciphertext = request.cookies[COOKIE_NAME];
      if (!ciphertext) return yield* Effect.fail(unknownAttemptError);
      const json = yield* cipher.decrypt(cipherPurpose, ciphertext).pipe(
        Effect.tapError(logFailure),
        Effect.mapError(() => unreadableAttemptError),
      );
      const attempt: Attempt = JSON.parse(json);
      if (attempt.state !== query.get("state") || attempt.expiresAt <= Date.now())
        return yield* Effect.fail(unknownAttemptError);
      yield* writeCookie("", 0);
      return attempt;
    }),

    fetchIdentity: (query: URLSearchParams, attempt: Attempt) =>
      callProvider("forbidden", (client) => client.fetchIdentity(query, attempt)),
  };
});
