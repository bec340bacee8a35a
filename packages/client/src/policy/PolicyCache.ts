import { MachinePolicy } from "@holdpoint/contract/approval/policy/Policy";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { MAX_WAIT_SECONDS } from "@holdpoint/contract/core/limits";
import { writeFileSync } from "atomically";
import { Schema } from "effect";
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../http/createClient.ts";
import { HoldpointError } from "../http/HoldpointError.ts";
import type { MachineConnection } from "../http/resolveMachineConnection.ts";
import { waitUnlessAborted } from "../waitUnlessAborted.ts";
import { withDeadline } from "../withDeadline.ts";

export interface PolicyCacheOptions {
  /** The file that holds the stored copy. Without it, the policy is kept in memory only. */
  readonly filePath?: string;
  /** A copy that was stored for another URL or token is ignored. */
  readonly connection: MachineConnection;
  /** Sends one request over `connection`, without retries. */
  readonly call: Client["call"];
  readonly onError?: (error: unknown) => void;
  readonly onChange?: () => void;
}

/** Stored format. Do not rename fields. */
const StoredPolicy = Schema.Struct({ connectionHash: Schema.String, policy: MachinePolicy });

const decodeStoredPolicy = Schema.decodeUnknownSync(Schema.fromJsonString(StoredPolicy));
const decodePolicy = Schema.decodeUnknownSync(MachinePolicy);

/** The policy of a server that predates `GET /v1/policy`. Only the built-in asks apply. */
const BUILT_IN_POLICY: MachinePolicy = {
  version: "",
  rules: [],
  severityExemptions: [],
  protectedDirectories: [],
};

/** How long a start or a refresh waits for the server, before the stored copy is used. */
const REFRESH_TIMEOUT_MS = 1500;
const RESPONSE_TIMEOUT_MS = 10_000;
const RETRY_DELAY_MS = 1000;
/** Prevents a busy loop when the server answers a long poll immediately. */
const MIN_REQUEST_INTERVAL_MS = 50;

/** Follows the machine's policy on the server, and keeps a copy on disk for outages. */
export class PolicyCache {
  readonly #options: PolicyCacheOptions;
  readonly #connectionHash: string;
  readonly #closeController = new AbortController();
  readonly #firstAttempt = Promise.withResolvers<void>();
  readonly #startup: Promise<unknown>;
  #policy: MachinePolicy | undefined;
  #lastError: unknown;

  /** Starts following the policy, until `close` is called. */
  constructor(options: PolicyCacheOptions) {
    const { url, token } = options.connection;
    this.#options = options;
    this.#connectionHash = hash("sha256", JSON.stringify([url.replace(/\/+$/, ""), token]));
    this.#policy = this.#readStoredPolicy();
    this.#startup = Promise.race([
      this.#firstAttempt.promise,
      waitUnlessAborted(REFRESH_TIMEOUT_MS, this.#closeController.signal),
    ]);
    void this.#followPolicy();
  }

  /** True if the server predates `GET /v1/policy`, so that its rules are unknown. */
  get isServerOutdated() {
    return this.#policy === BUILT_IN_POLICY;
  }

  /**
   * Returns the same object until the policy changes. Waits only for the first response after the
   * start. Rejects if there is neither a response nor a stored copy.
   */
  async getPolicy() {
    await (this.#policy ? this.#startup : this.#firstAttempt.promise);
    if (this.#policy) return this.#policy;
    throw new Error(`This machine has no copy of its rules, and ${this.#describeFailure()}`);
  }

  /**
   * Fetches the policy now, because a long poll can be disconnected without an error. Returns false
   * if the server did not respond within REFRESH_TIMEOUT_MS.
   */
  refresh() {
    return Promise.race([
      this.#fetchPolicy(0, true).then(
        () => true,
        () => false,
      ),
      sleep(REFRESH_TIMEOUT_MS, false, { ref: false }),
    ]);
  }

  close() {
    this.#closeController.abort();
  }

  #describeFailure() {
    const { url } = this.#options.connection;
    const error = this.#lastError;
    return error instanceof HoldpointError && [401, 403].includes(error.status)
      ? `${url} does not accept its token. Run \`holdpoint connect ${url}\`.`
      : `cannot fetch them from ${url} (${getErrorMessage(error)}). Calls resume when that server responds.`;
  }

  #readStoredPolicy() {
    const { filePath, onError } = this.#options;
    if (filePath === undefined) return undefined;
    try {
      const { connectionHash, policy } = decodeStoredPolicy(readFileSync(filePath, "utf8"));
      return connectionHash === this.#connectionHash ? policy : undefined;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT")
        onError?.(new Error(`Cannot load the policy in ${filePath}: ${getErrorMessage(error)}`));
      return undefined;
    }
  }

  #storePolicy(policy: MachinePolicy) {
    this.#policy = policy;
    this.#options.onChange?.();
    if (this.#options.filePath === undefined) return;
    const json = JSON.stringify({ connectionHash: this.#connectionHash, policy });
    try {
      writeFileSync(this.#options.filePath, json, { mode: 0o600 });
    } catch (error) {
      this.#options.onError?.(error);
    }
  }

  async #followPolicy() {
    const { signal } = this.#closeController;
    for (let canLongPoll = false; !signal.aborted;) {
      try {
        await this.#fetchPolicy(canLongPoll ? MAX_WAIT_SECONDS : 0);
        canLongPoll = true;
      } catch (error) {
        canLongPoll = false;
        this.#lastError = error;
        // A proxy's 404 page has another code. A stored copy is kept in either case.
        if (error instanceof HoldpointError && error.code === "not_found")
          this.#policy ??= BUILT_IN_POLICY;
      }
      this.#firstAttempt.resolve();
      await waitUnlessAborted(canLongPoll ? MIN_REQUEST_INTERVAL_MS : RETRY_DELAY_MS, signal);
    }
  }

  async #fetchPolicy(waitSeconds: number, isRefresh = false) {
    const previousVersion = this.#policy?.version;
    const after = waitSeconds > 0 ? previousVersion : undefined;
    const response = await withDeadline(
      1000 * waitSeconds + RESPONSE_TIMEOUT_MS,
      [this.#closeController.signal],
      (signal) => this.#options.call("GET /v1/policy", { query: { after, waitSeconds }, signal }),
    );
    // A poll may have stored a newer policy meanwhile, and would not fetch that version again.
    if (isRefresh && this.#policy?.version !== previousVersion) return;
    if (response.version !== previousVersion || (!after && !isRefresh))
      this.#storePolicy(decodePolicy(response));
  }
}
