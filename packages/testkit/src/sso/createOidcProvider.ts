import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { Provider } from "oidc-provider";
import { listenOnLoopback } from "../network/listenOnLoopback.ts";
import { reservePort } from "../network/reservePort.ts";

type Claims = Record<string, unknown>;

const CLIENT_ID = "holdpoint";
const CLIENT_SECRET = "the client's secret: +/%&";

/**
 * Reserves a loopback URL for a certified OpenID provider, which `listen` starts. Its login page
 * takes a subject as the login, with any password.
 */
export async function createOidcProvider() {
  const port = await reservePort();
  const issuer = `http://127.0.0.1:${port}`;
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const claimsBySubject = new Map<string, Claims>();
  const overridesBySubject = new Map<string, Claims>();
  const server = createServer();

  function overrideClaims(idToken: string) {
    const [header, payload = ""] = idToken.split(".");
    const claims = JSON.parse(Buffer.from(payload, "base64url").toString());
    const json = JSON.stringify({ ...claims, ...overridesBySubject.get(claims.sub) });
    const content = `${header}.${Buffer.from(json).toString("base64url")}`;
    return `${content}.${sign("sha256", Buffer.from(content), privateKey).toString("base64url")}`;
  }

  return {
    issuer,
    clientSecret: CLIENT_SECRET,
    /** The environment with which `holdpoint serve` uses this provider. */
    serverEnv: {
      HOLDPOINT_OIDC_ISSUER: issuer,
      HOLDPOINT_OIDC_CLIENT_ID: CLIENT_ID,
      HOLDPOINT_OIDC_CLIENT_SECRET: CLIENT_SECRET,
      HOLDPOINT_OIDC_LABEL: "Example ID",
    },
    claimsBySubject,
    /** Claims that replace those of a subject's ID token, which is then signed again. */
    overridesBySubject,

    /** Adds a person, by default with a unique verified address at example.com. */
    addPerson(claims: Claims = {}) {
      const subject = randomUUID();
      const allClaims = { email: `${subject}@example.com`, email_verified: true, ...claims };
      claimsBySubject.set(subject, allClaims);
      return { subject, email: allClaims.email };
    },

    async listen(holdpointUrl: string) {
      const redirectUri = `${holdpointUrl}/sign-in/sso`;
      const provider = new Provider(issuer, {
        clients: [
          { client_id: CLIENT_ID, client_secret: CLIENT_SECRET, redirect_uris: [redirectUri] },
        ],
        jwks: { keys: [privateKey.export({ format: "jwk" })] },
        cookies: { keys: [randomUUID()] },
        pkce: { required: () => true },
        claims: { email: ["email", "email_verified"], profile: ["name", "groups"] },
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
        findAccount: (_, sub) => ({
          accountId: sub,
          claims: () => ({ ...claimsBySubject.get(sub), sub }),
        }),
      });
      provider.use(async (context, next) => {
        await next();
        const body = context.body as string | { id_token?: string } | undefined;
        // The built-in pages import a font from the internet.
        if (typeof body === "string") context.body = body.replaceAll(/@import url\(.*?\);/g, "");
        else if (body?.id_token) body.id_token = overrideClaims(body.id_token);
      });
      await listenOnLoopback(server.on("request", provider.callback()), port);
    },

    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}
