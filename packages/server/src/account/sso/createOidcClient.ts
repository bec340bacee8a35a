import { LRUCache } from "lru-cache";
import * as oidc from "openid-client";
import type { OidcSettings } from "../../core/Settings.ts";
import { findVerificationClaim, toProviderIdentity } from "./toProviderIdentity.ts";

const REQUEST_TIMEOUT_SECONDS = 8;
const METADATA_TTL_MS = 3_600_000;

/** The secrets that bind an authorization response to its request. */
export interface AuthorizationChecks {
  readonly state: string;
  readonly nonce: string;
  readonly codeVerifier: string;
}

const createClientAuthentication =
  (secret: string): oidc.ClientAuth =>
  (server, ...request) => {
    const supportsPost =
      server.token_endpoint_auth_methods_supported?.includes("client_secret_post");
    return (supportsPost ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(
      server,
      ...request,
    );
  };

async function discoverProvider({ issuer, clientId, clientSecret }: OidcSettings) {
  const url = new URL(issuer);
  const authentication = clientSecret ? createClientAuthentication(clientSecret) : oidc.None();
  const configuration = await oidc.discovery(url, clientId, undefined, authentication, {
    timeout: REQUEST_TIMEOUT_SECONDS,
    // The CLI accepts an `http:` issuer only on loopback.
    execute: [
      oidc.enableNonRepudiationChecks,
      ...(url.protocol === "http:" ? [oidc.allowInsecureRequests] : []),
    ],
  });
  // The library exempts Entra ID's multi-tenant issuers, with which any tenant could assert a group.
  const actualIssuer = configuration.serverMetadata().issuer;
  if (new URL(actualIssuer).href !== issuer)
    throw new Error(`its issuer is ${actualIssuer}, but --oidc-issuer is ${issuer}`);
  return configuration;
}

/**
 * Creates a client that discovers the provider on first use, and again after a failure. It uses the
 * global `fetch`, which follows the proxy variables.
 */
export function createOidcClient(settings: OidcSettings, redirectUri: string) {
  const configurations = new LRUCache<string, oidc.Configuration>({
    max: 1,
    ttl: METADATA_TTL_MS,
    fetchMethod: () => discoverProvider(settings),
  });
  const getConfiguration = () => configurations.forceFetch(settings.issuer);

  return {
    async createAuthorizationRequest() {
      const checks: AuthorizationChecks = {
        state: oidc.randomState(),
        nonce: oidc.randomNonce(),
        codeVerifier: oidc.randomPKCECodeVerifier(),
      };
      const { href } = oidc.buildAuthorizationUrl(await getConfiguration(), {
        redirect_uri: redirectUri,
        scope: settings.scopes,
        state: checks.state,
        nonce: checks.nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(checks.codeVerifier),
        code_challenge_method: "S256",
      });
      return { authorizationUrl: href, checks };
    },

    /** Validates the authorization response `query`, and redeems its code. */
    async fetchIdentity(query: URLSearchParams, checks: AuthorizationChecks) {
      const configuration = await getConfiguration();
      const callbackUrl = new URL(`${redirectUri}?${query}`);
      const tokens = await oidc.authorizationCodeGrant(configuration, callbackUrl, {
        expectedState: checks.state,
        expectedNonce: checks.nonce,
        pkceCodeVerifier: checks.codeVerifier,
      });
      const idToken = tokens.claims();
      if (!idToken) throw new Error("the token response has no ID token");
      const hasAllClaims =
        findVerificationClaim(idToken) !== undefined && settings.groupsClaim in idToken;
      const userInfo =
        hasAllClaims || !configuration.serverMetadata().userinfo_endpoint
          ? undefined
          : await oidc.fetchUserInfo(configuration, tokens.access_token, idToken.sub);
      return toProviderIdentity(settings, idToken, userInfo);
    },
  };
}
