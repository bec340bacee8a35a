import { type Client, type ClientFetch, createClient } from "@holdpoint/client/http/createClient";
import { fetchWithNodeHttp } from "@holdpoint/client/http/fetchWithNodeHttp";
import { HoldpointError, isProjectionUnavailable } from "@holdpoint/client/http/HoldpointError";
import { resolveMachineConnection } from "@holdpoint/client/http/resolveMachineConnection";
import { withRetry } from "@holdpoint/client/http/withRetry";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { version } from "../../../../package.json";
import { withOlderServerFallback } from "./withOlderServerFallback.ts";

export interface ServerOutage {
  readonly startedAt: number;
  readonly warning: string;
}

const fetchWithVersion: ClientFetch = (url, init) =>
  fetchWithNodeHttp(url, { ...init, headers: [...init.headers, ["x-holdpoint-version", version]] });

function loadConnectionConfig() {
  try {
    return resolveMachineConnection();
  } catch (error) {
    throw new HoldpointError(401, { code: "auth_required", message: getErrorMessage(error) });
  }
}

/**
 * The daemon's HTTP client, which also tracks outages. It reloads its configuration for each
 * request, so `holdpoint connect` takes effect without a restart.
 */
export class ServerConnection {
  outage: ServerOutage | undefined;

  /** Sends a request without retries. A failure, as of a slow upload, does not set `outage`. */
  readonly callInBackground = (async (...request: Parameters<Client["call"]>) =>
    createClient({ ...loadConnectionConfig(), fetch: fetchWithVersion }).call(
      ...request,
    )) as Client["call"];

  /** Sends a request without retries, and updates `outage`. */
  readonly callOnce = (async (...request: Parameters<Client["call"]>) => {
    let url = "";
    try {
      const config = loadConnectionConfig();
      url = config.url;
      const response = await withOlderServerFallback(
        createClient({ ...config, fetch: fetchWithVersion }).call,
      )(...request);
      this.outage = undefined;
      return response;
    } catch (error) {
      this.#recordFailure(error, url);
      throw error;
    }
  }) as Client["call"];

  /**
   * Retries until the server responds. Use it for small requests only, because of the short
   * `responseTimeoutMs`.
   */
  readonly call = withRetry({ call: this.callOnce }, { responseTimeoutMs: 5000 });

  /** Resolves immediately if there is no outage, and otherwise when the server responds again. */
  async waitUntilReachable(signal: AbortSignal) {
    if (this.outage) await this.call("GET /v1/stops", { signal });
  }

  #recordFailure(error: unknown, url: string) {
    if (error instanceof Error && error.name === "AbortError") return;
    if (isProjectionUnavailable(error)) return;
    const status = error instanceof HoldpointError ? error.status : 503;
    if (status !== 401 && status !== 403 && status < 500) return;
    const description =
      status >= 500
        ? `${url} is unreachable. Answer here until it is back.`
        : url
          ? `${url} does not accept this machine. Run \`holdpoint connect ${url}\`.`
          : getErrorMessage(error);
    this.outage = {
      startedAt: this.outage?.startedAt ?? Date.now(),
      warning: `Holdpoint: ${description}`,
    };
  }
}
