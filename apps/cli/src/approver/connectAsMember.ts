import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import { HoldpointError } from "@holdpoint/client/http/HoldpointError";
import { createRequestErrorHandler, createRequestTimeoutSignal } from "../machine/requests.ts";
import { discardExposedLogin, readStoredLogin } from "./loginStore.ts";

interface LoginFlags {
  readonly url?: string;
  readonly token?: string;
}

const getServerUrl = ({ url = process.env.HOLDPOINT_URL ?? "" }: LoginFlags) =>
  url.replace(/\/+$/, "");

/**
 * Resolves the server URL and a member's token. `flags`, then HOLDPOINT_URL and HOLDPOINT_TOKEN, take
 * precedence over the file that `holdpoint login` wrote, whose token is used only with its own URL.
 */
export async function findMemberLogin(flags: LoginFlags) {
  let url = getServerUrl(flags);
  let token = flags.token ?? process.env.HOLDPOINT_TOKEN;
  await discardExposedLogin();
  const storedLogin = url && token ? undefined : readStoredLogin();
  url ||= storedLogin?.url ?? "";
  if (url === storedLogin?.url) token ||= storedLogin.token;
  return url && token ? { url, token } : undefined;
}

export async function resolveMemberLogin(flags: LoginFlags = {}) {
  const login = await findMemberLogin(flags);
  if (login) return login;
  const url = getServerUrl(flags);
  throw new Error(
    `You are not logged in${url && ` to ${url}`}. Run \`holdpoint login URL\`, or set HOLDPOINT_URL and HOLDPOINT_TOKEN to a member's token.`,
  );
}

/**
 * Authenticates a member, and rejects a machine's token. The result's `call` is `client.call` with
 * a timeout. It throws a `HoldpointError` for an error response other than 401, and otherwise an
 * error that names the server.
 */
export async function connectAsMember(login?: { url: string; token: string }) {
  const { url, token } = login ?? (await resolveMemberLogin());
  const client = createNodeClient({ url, token });

  function rethrowRequestError(error: unknown) {
    if (!(error instanceof HoldpointError)) return createRequestErrorHandler(url)(error);
    if (error.status !== 401) throw error;
    throw new Error(
      `${url} does not accept your credential: it is invalid, expired or revoked. Run \`holdpoint login ${url}\`.`,
    );
  }

  const sendRequest = client.call as (route: string, request: object) => Promise<unknown>;
  const call = ((route: string, request?: object) =>
    sendRequest(route, { signal: createRequestTimeoutSignal(), ...request }).catch(
      rethrowRequestError,
    )) as typeof client.call;

  const profile = await call("GET /v1/me");
  if (profile.role === "machine")
    throw new Error(
      `This is the token of the machine "${profile.name}", and the command needs a member's. Unset HOLDPOINT_TOKEN, and run \`holdpoint login ${url}\`.`,
    );
  return { url, profile, call, streamQueue: client.streamQueue, rethrowRequestError };
}

export type MemberConnection = Awaited<ReturnType<typeof connectAsMember>>;
