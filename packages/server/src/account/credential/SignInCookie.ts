import { type ApiError, createApiError } from "@holdpoint/contract/core/ApiError";
import { SIGN_IN_LIFETIME_MS } from "@holdpoint/domain/account/credential/credentialCommands";
import { EventLog } from "@holdpoint/event-log/log/EventLog";
import { Context, Effect, Layer } from "effect";
import type { HttpServerRequest } from "effect/http";
import { appendCookie } from "../../http/appendCookie.ts";
import { ServerUrls } from "../../http/ServerUrls.ts";

type ServerRequest = HttpServerRequest.HttpServerRequest;

/** The length of the prefix of the log's id that is part of the cookie's name. */
export const COOKIE_LOG_ID_LENGTH = 8;

const crossOriginError = createApiError(
  "forbidden",
  "Cross-origin browser requests are not allowed on this route.",
);

const make = Effect.gen(function* () {
  const serverUrls = yield* ServerUrls;
  // Cookies are not scoped by port, so the name includes the log id. Otherwise two servers on one
  // host would overwrite each other's cookie.
  const cookieName = `holdpoint_${(yield* EventLog).id.slice(0, COOKIE_LOG_ID_LENGTH)}`;

  const isSameOrigin = ({ headers: { origin, host } }: ServerRequest) =>
    origin === serverUrls.publicUrl || origin === `http://${host}` || origin === `https://${host}`;

  const isHttpsRequest = ({ headers }: ServerRequest) =>
    headers.origin?.startsWith("https:") ??
    (serverUrls.publicUrl.startsWith("https:") &&
      !serverUrls.localUrl.endsWith(`//${headers.host}`));

  const writeCookie = (token: string, maxAgeMs: number) =>
    appendCookie(cookieName, token, { path: "/", maxAgeMs, isSecure: isHttpsRequest });

  return {
    /**
     * Returns the cookie's token, or "" if there is no cookie. Fails for a cross-origin request. A
     * missing Origin header is accepted only for GET, where browsers omit it on same-origin
     * requests.
     */
    readToken(request: ServerRequest): Effect.Effect<string, ApiError> {
      const token = request.cookies[cookieName];
      if (token === undefined) return Effect.succeed("");
      const isSameOriginGet = request.method === "GET" && request.headers.origin === undefined;
      return isSameOriginGet || isSameOrigin(request)
        ? Effect.succeed(token)
        : Effect.fail(crossOriginError);
    },
    /** Fails for a cross-origin request, which prevents login CSRF. */
    requireSameOrigin: (request: ServerRequest): Effect.Effect<void, ApiError> =>
      request.headers.origin === undefined || isSameOrigin(request)
        ? Effect.void
        : Effect.fail(crossOriginError),
    set: (token: string) => writeCookie(token, SIGN_IN_LIFETIME_MS),
    clear: writeCookie("", 0),
  };
});

export class SignInCookie extends Context.Service<SignInCookie, Effect.Success<typeof make>>()(
  "holdpoint/SignInCookie",
) {
  static readonly layer = Layer.effect(SignInCookie, make);
}
