import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import { HoldpointError } from "@holdpoint/client/http/HoldpointError";
import {
  type MachineConnection,
  resolveMachineConnection,
} from "@holdpoint/client/http/resolveMachineConnection";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";

export const createRequestTimeoutSignal = () => AbortSignal.timeout(20_000);

/** Returns a handler that rethrows a request error with a message that names `url`. */
export const createRequestErrorHandler = (url: string) => (error: unknown) => {
  if (!(error instanceof HoldpointError)) {
    const cause = getErrorMessage((error as Error).cause ?? error);
    throw new Error(`Cannot reach a Holdpoint server at ${url} (${cause}).`);
  }
  if (error.status === 401) throw new Error(`${url} does not accept this machine's token.`);
  throw new Error(`${url} rejected the request: ${error.message}`);
};

/**
 * Rejects unless `token` is a machine token. Agents can read the stored token, so it must not be
 * able to approve their calls.
 */
export const requireMachineToken = ({ url, token }: MachineConnection) =>
  createNodeClient({ url, token })
    .call("GET /v1/stops", { signal: createRequestTimeoutSignal() })
    .catch((error) => {
      if (error.code !== "forbidden") return createRequestErrorHandler(url)(error);
      throw new Error(`${url} does not accept this token as a machine token: ${error.message}`);
    });

export function sendAwayStatus(away: boolean) {
  const connection = resolveMachineConnection();
  return createNodeClient(connection)
    .call("PUT /v1/machines/:machineId/whereabouts", {
      params: { machineId: "self" },
      body: { away },
      signal: createRequestTimeoutSignal(),
    })
    .catch(createRequestErrorHandler(connection.url));
}
