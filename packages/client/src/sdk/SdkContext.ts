import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import { type ClientFetch, createClient } from "../http/createClient.ts";
import { fetchWithProxy } from "@holdpoint/proxy/fetchWithProxy";
import { resolveMachineConnection } from "../http/resolveMachineConnection.ts";
import { type RetryOptions, withRetry } from "../http/withRetry.ts";
import type { ConnectOptions } from "./types.ts";

/** The maximum time to retry a request that does not wait for a human response. */
export const RETRY_TIMEOUT_MS = 30_000;

/** The timeout for cleanup requests: withdrawals, delivery reports and the session's end. */
export const CLEANUP_TIMEOUT_MS = 3000;

export const noop = () => {};

export interface SdkContextOptions extends ConnectOptions {
  /** The kind of program that runs the session. */
  readonly harness?: string;
  /** The default uses the global `fetch`, which the SDK's user may have configured. */
  readonly clientFetch?: ClientFetch;
}

/**
 * Creates the state that a session's methods share. With `isSessionless`, no session is registered,
 * and the context supports only questions and notifications.
 */
export function createSdkContext(options: SdkContextOptions, isSessionless = false) {
  const { sessionId = randomUUID(), label, project, onUnreachable, onReachable } = options;
  const connection = resolveMachineConnection(options);
  const client = createClient({ ...connection, fetch: options.clientFetch ?? fetchWithProxy });
  const outageCallbacks = { onUnreachable, onReachable };
  let isRegistered = isSessionless;
  return {
    client,
    url: connection.url,
    sessionId,
    outageCallbacks,
    isSessionless,
    isReceivingMessages: false,
    /** Undefined until the first turn starts. */
    runningTurnCount: undefined as number | undefined,
    /** The turn of the current async context. */
    turnStorage: new AsyncLocalStorage<{ readonly turnId: string; readonly signal: AbortSignal }>(),

    /** Registers the session with its `label` and `project`, unless it is already registered. */
    async registerSession(retryOptions: RetryOptions) {
      if (isRegistered) return;
      await withRetry(client, { ...outageCallbacks, ...retryOptions })(
        "PUT /v1/sessions/:sessionId",
        {
          params: { sessionId },
          body: { label, project, harness: options.harness },
        },
      );
      isRegistered = true;
    },
  };
}

export type SdkContext = ReturnType<typeof createSdkContext>;
