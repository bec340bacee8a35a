import { DEFAULT_ACCOUNT } from "@holdpoint/contract/core/defaultAccount";
import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import { isLoopbackUrl } from "@holdpoint/proxy/proxySettings";
import type { OidcSettings } from "@holdpoint/server/core/Settings";
import { Effect, Schema } from "effect";
import {
  createIntegerFlagSchema,
  defineFlagWithDefault,
  defineOptionalFlag,
  HttpUrlArgument,
} from "../flags.ts";

const IssuerArgument = HttpUrlArgument.check(
  Schema.makeFilter(
    (url) =>
      url.protocol === "https:" || isLoopbackUrl(url) || "Expected https, except on loopback",
  ),
).annotate({ title: "url" });

const defineTextFlag = (name: string, defaultValue: string, description: string) =>
  defineFlagWithDefault(name, Schema.NonEmptyString, defaultValue, description);

export const oidcFlags = {
  issuer: defineOptionalFlag(
    "oidc-issuer",
    IssuerArgument,
    "The OpenID Connect provider for single sign-on",
  ),
  clientId: defineOptionalFlag(
    "oidc-client-id",
    Schema.NonEmptyString,
    "The client id at that provider; set its secret in HOLDPOINT_OIDC_CLIENT_SECRET",
  ),
  label: defineTextFlag("oidc-label", "SSO", "The provider's name on the sign-in button"),
  account: defineTextFlag("oidc-account", DEFAULT_ACCOUNT, "The account that it signs in to"),
  scopes: defineTextFlag("oidc-scopes", "openid email profile", "The scopes to request"),
  groupsClaim: defineTextFlag("oidc-groups-claim", "groups", "The claim that lists groups"),
  sessionHours: defineFlagWithDefault(
    "oidc-session-hours",
    createIntegerFlagSchema(1, 720),
    24,
    "How long a member stays signed in after the provider authenticated them",
  ),
};

export type OidcFlagValues = Omit<OidcSettings, "issuer" | "clientId"> & {
  readonly issuer?: URL;
  readonly clientId?: string;
};

/**
 * Returns undefined if no provider is configured. The client secret has no flag, because every user
 * of a host can read a process's arguments.
 */
export const resolveOidcSettings = Effect.fnUntraced(function* (flags: OidcFlagValues) {
  const { issuer, clientId } = flags;
  if (!issuer && !clientId) return undefined;
  if (!issuer || !clientId)
    return yield* new UserFacingError({
      message: "Single sign-on needs both --oidc-issuer and --oidc-client-id.",
    });
  const clientSecret = process.env.HOLDPOINT_OIDC_CLIENT_SECRET?.trim();
  const scopes = [...new Set(`openid ${flags.scopes}`.match(/[^\s,]+/g))].join(" ");
  return { ...flags, issuer: issuer.href, clientId, clientSecret, scopes } satisfies OidcSettings;
});
