import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import {
  type MachineConnection,
  readStoredConnection,
  storeConnection,
} from "@holdpoint/client/http/resolveMachineConnection";
import { isPermanentError } from "@holdpoint/client/http/HoldpointError";
import { withRetry } from "@holdpoint/client/http/withRetry";
import { hash, randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import {
  createRequestErrorHandler,
  createRequestTimeoutSignal,
  requireMachineToken,
} from "./requests.ts";

const generateSecret = () => randomBytes(32).toString("base64url");

/**
 * Starts a pairing, waits until a member approves it, and returns the machine token. The server
 * receives only a hash of the token's secret. The pairing has no confirmation secret, so that its
 * typed code is sufficient.
 */
export async function requestPairing(
  url: string,
  name: string,
  onPairingCode: (code: string, link: string) => void,
) {
  const [secret, verifier] = [generateSecret(), generateSecret()];
  const client = createNodeClient({ url });
  const pairing = await client
    .call("POST /api/v1/pairings", {
      body: {
        machine_name: name,
        credential_hash: hash("sha256", secret),
        poll_verifier_hash: hash("sha256", verifier),
      },
      signal: createRequestTimeoutSignal(),
    })
    .catch(createRequestErrorHandler(url));
  onPairingCode(pairing.code, pairing.approve_url);

  const callWithRetry = withRetry(client, { retryTimeoutMs: 600_000 });
  for (;;) {
    await sleep(1000 * pairing.poll_interval_seconds);
    const { status, machine_id } = await callWithRetry("POST /api/v1/pairings/:id/poll", {
      params: { id: pairing.pairing_id },
      body: { poll_verifier: verifier },
    }).catch(createRequestErrorHandler(url));
    if (status === "approved") return `nfm_${machine_id}.${secret}`;
    if (status === "denied") throw new Error(`The pairing with ${url} was denied.`);
    if (status === "expired")
      throw new Error(`The pairing with ${url} expired before it was approved. Try again.`);
  }
}

/** Returns undefined for an unreadable connection file, which a new pairing replaces. */
export const findStoredConnection = () => Promise.try(readStoredConnection).catch(() => undefined);

export async function verifyAndStoreConnection(connection: MachineConnection) {
  await requireMachineToken(connection);
  if (!isDeepStrictEqual(await findStoredConnection(), connection)) storeConnection(connection);
}

/** Returns this machine's name on the server at `url`, if that server accepts its stored token. */
export async function findRegisteredName(url: string) {
  const connection = await findStoredConnection();
  if (connection?.url !== url || !connection.token) return undefined;
  const profile = await createNodeClient({ url, token: connection.token })
    .call("GET /v1/me", { signal: createRequestTimeoutSignal() })
    .catch((error) =>
      isPermanentError(error) ? undefined : createRequestErrorHandler(url)(error),
    );
  return profile?.role === "machine" ? profile.name : undefined;
}
