import { Runtime } from "@holdpoint/actors/Runtime";
import {
  AllowedRoles,
  AnonymousMiddleware,
  AuthMiddleware,
  Caller,
  type Role,
} from "@holdpoint/contract/core/access";
import { createApiError } from "@holdpoint/contract/core/ApiError";
import { Context, Effect, Layer } from "effect";
import { HttpServerRequest } from "effect/http";
import { createReadScopeOptions } from "./createReadScopeOptions.ts";
import { Credentials } from "./Credentials.ts";
import { SignInCookie } from "./SignInCookie.ts";
import { withRequestSpan } from "../../http/withRequestSpan.ts";
import { Settings } from "../../core/Settings.ts";
import { enforceAnonymousBodyLimits, enforceBodyLimits } from "../../http/enforceBodyLimits.ts";
import { Budgets } from "../../http/Budgets.ts";
import { createRequestRateCheck } from "../../http/createRequestRateCheck.ts";

type ServerRequest = HttpServerRequest.HttpServerRequest;

const BEARER_PATTERN = /^bearer +(.+)/i;

const checkRole = (allowedRoles: readonly Role[], role: Role) =>
  allowedRoles.includes(role)
    ? undefined
    : createApiError(
        "forbidden",
        `This route requires the role ${allowedRoles.join(" or ")}; your role is ${role}.`,
      );

/**
 * The routes that a terminal's token may write to. Others could create a credential that outlives
 * it, such as a browser sign-in or a linked chat.
 */
const TERMINAL_WRITE_PATH = /^\/v1\/(?:approvals|rules|policy|sign-out)\b/;

const checkTerminalRoute = ({ method, path }: { method: string; path: string }) =>
  method === "GET" || TERMINAL_WRITE_PATH.test(path)
    ? undefined
    : createApiError(
        "forbidden",
        "A terminal's credential can only read, decide approvals and change rules or policy. Use the app.",
      );

const anonymousGuardLayer = Layer.effect(
  AnonymousMiddleware,
  Runtime.useSync(
    (runtime) =>
      (handler, { endpoint }) =>
        HttpServerRequest.HttpServerRequest.use((request) => {
          // Sign-in, pairing and media read state without a read scope. A restart cannot fix damage, so
          // the liveness probe still succeeds.
          const damageReason = runtime.getLogDamageReason();
          return damageReason && endpoint.path !== "/healthz"
            ? Effect.fail(createApiError("unavailable", damageReason))
            : enforceAnonymousBodyLimits(handler, request, endpoint);
        }),
  ),
);

// Runs on every authenticated request. The eager combinators continue synchronously when an effect
// is already resolved.
const authenticatedGuardLayer = Layer.effect(
  AuthMiddleware,
  Effect.gen(function* () {
    const runtime = yield* Runtime;
    const credentials = yield* Credentials;
    const cookie = yield* SignInCookie;
    const budgets = yield* Budgets;
    const { rateLimit, otlpEndpoint } = yield* Settings;
    const checkRequestRate = createRequestRateCheck(rateLimit);

    function readToken(request: ServerRequest) {
      const bearerToken = BEARER_PATTERN.exec(request.headers.authorization ?? "")?.[1];
      return bearerToken ? Effect.succeed(bearerToken) : cookie.readToken(request);
    }

    return (handler, { endpoint }) => {
      const allowedRoles = Context.get(endpoint.annotations, AllowedRoles);
      return Effect.withFiber(({ context }) => {
        const request = Context.getUnsafe(context, HttpServerRequest.HttpServerRequest);
        return Effect.flatMapEager(readToken(request), (token) =>
          // Writes also need the read scope: compare-and-set does not cover the rules or access
          // rights stored in other aggregates.
          runtime.withReadScope(
            (reader) =>
              Effect.flatMapEager(credentials.authenticate(reader, token), (caller) => {
                const apiError =
                  checkRole(allowedRoles, caller.role) ??
                  (caller.isTerminal && checkTerminalRoute(endpoint)) ??
                  checkRequestRate(caller.credentialId);
                if (apiError) return Effect.fail(apiError);
                const bodyCheckedHandler = enforceBodyLimits(handler, request, endpoint, budgets);
                const handlerWithCaller = Effect.provideService(bodyCheckedHandler, Caller, caller);
                return otlpEndpoint
                  ? withRequestSpan(handlerWithCaller, request, endpoint)
                  : handlerWithCaller;
              }),
            createReadScopeOptions(context, endpoint, token),
          ),
        );
      });
    };
  }),
);

export const guardsLayer = Layer.merge(anonymousGuardLayer, authenticatedGuardLayer);
