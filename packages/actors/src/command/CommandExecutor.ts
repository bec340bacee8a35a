import type { Principal } from "@holdpoint/contract/core/access";
import { isApiError, type ApiError, createApiError } from "@holdpoint/contract/core/ApiError";
import { type AggregateAddress, type Commit, COMMIT_FORMAT } from "@holdpoint/domain/core/commit";
import type { AcceptedResult, Command } from "@holdpoint/domain/core/entity";
import { requireApplicableCommit } from "@holdpoint/domain/core/requireApplicableCommit";
import type { EventLog } from "@holdpoint/event-log/log/EventLog";
import { Context } from "effect";
import { randomUUID } from "node:crypto";
import type { ReadBarrier } from "./ReadBarrier.ts";
import {
  commitDurationHistogram,
  commitConflictCounter,
  commitFailureCounter,
} from "./commitMetrics.ts";
import { Mailboxes } from "./Mailboxes.ts";
import type { LogFollower } from "../state/LogFollower.ts";

const COMMIT_TIMEOUT_MS = 8000;
const RESEND_INTERVAL_MS = 250;
const DEFAULT_REGISTRY = Context.empty();

export const LOG_UNREACHABLE_ERROR = createApiError(
  "unavailable",
  "The event log is unreachable. Retry the request.",
);

const OUTCOME_UNKNOWN_ERROR = createApiError(
  "outcome_unknown",
  `The event log did not confirm the commit within ${COMMIT_TIMEOUT_MS} ms, so it may have been stored. The request is safe to retry.`,
);

/**
 * Runs a command on the current state and commits its events by compare-and-set. After a conflict,
 * it runs the command again on the new state.
 */
export class CommandExecutor {
  readonly #log: EventLog["Service"];
  readonly #follower: LogFollower;
  readonly #barrier: ReadBarrier;
  readonly #mailboxes = new Mailboxes();
  #lastCommitAt = 0;

  constructor(log: EventLog["Service"], follower: LogFollower, barrier: ReadBarrier) {
    this.#log = log;
    this.#follower = follower;
    this.#barrier = barrier;
  }

  /** A result without events is confirmed by a barrier since `since`, by default a new one. */
  execute<Reply>(
    address: AggregateAddress,
    by: Principal,
    command: Command<Reply>,
    since?: number,
  ) {
    const postedAt = performance.now();
    return this.#mailboxes.post(address.key, () =>
      // The deadline is COMMIT_TIMEOUT_MS after max(postedAt, lastCommitAt), so queued commands
      // time out together during an outage.
      this.#runCommand(
        address,
        by,
        command,
        Math.max(postedAt, this.#lastCommitAt) + COMMIT_TIMEOUT_MS,
        since,
      ),
    );
  }

  async #runCommand<Reply>(
    address: AggregateAddress,
    by: Principal,
    command: Command<Reply>,
    deadline: number,
    since: number | undefined,
  ): Promise<AcceptedResult<Reply> | ApiError> {
    const { account, key } = address;
    const stream = this.#log.getStreamIndex(key);
    let isUpToDate =
      this.#log.isSoleWriter || (since !== undefined && this.#barrier.hasPassed(stream, since));
    while (performance.now() < deadline) {
      const { entities, unavailableReason } = this.#follower;
      if (unavailableReason) return createApiError("unavailable", unavailableReason);
      const at = Date.now();
      const aggregate = entities.getAggregate(address);
      const commandResult = command(aggregate, { at, by });

      // An append detects stale state as a conflict. A result without events is not appended, so it
      // requires the read barrier.
      if (isApiError(commandResult) || commandResult.events.length === 0) {
        if (isUpToDate) return commandResult;
        isUpToDate = await this.#barrier.waitForStream(stream, since);
        if (!isUpToDate) break;
        continue;
      }

      if (!this.#log.isConnected()) break;
      const { events } = commandResult;
      const commit = { format: COMMIT_FORMAT, commandId: randomUUID(), at, by, account, events };
      requireApplicableCommit(aggregate, commit);
      const sentAt = performance.now();
      const publishResult = await this.#publishCommit(
        key,
        commit,
        entities.getHeadSeq(key),
        deadline,
      );
      if (publishResult === true) {
        this.#lastCommitAt = performance.now();
        commitDurationHistogram.updateUnsafe(
          (this.#lastCommitAt - sentAt) / 1000,
          DEFAULT_REGISTRY,
        );
        return commandResult;
      }
      (publishResult === false ? commitConflictCounter : commitFailureCounter).updateUnsafe(
        1,
        DEFAULT_REGISTRY,
      );
      if (publishResult !== false) return publishResult;
    }
    return LOG_UNREACHABLE_ERROR;
  }

  /**
   * Publishes `commit` at `expectedSeq`, and resends it until `deadline`. The next commit that the
   * follower applies for `key` is the winner of the compare-and-set. Resolves with true if `commit`
   * won, false on a conflict, or an `ApiError`.
   */
  async #publishCommit(key: string, commit: Commit, expectedSeq: number, deadline: number) {
    const text = JSON.stringify(commit);
    const byteCount = Buffer.byteLength(text);
    const { maxCommitBytes } = this.#log;
    if (byteCount > maxCommitBytes) {
      return createApiError(
        "payload_too_large",
        `The commit has ${byteCount} bytes; the maximum is ${maxCommitBytes}.`,
      );
    }
    const { commits } = this.#follower;
    this.#log.appendWithoutAck(key, text, expectedSeq);
    let winner = await commits.waitForMessage(key, RESEND_INTERVAL_MS);

    // Resends request an acknowledgement, because only an acknowledgement reports a rejected write.
    while (!winner && performance.now() < deadline) {
      const unsubscribe = commits.on(key, (appliedCommit) => (winner ??= appliedCommit));
      const result = await this.#log.append(key, text, expectedSeq);
      if (!winner) await commits.waitForMessage(key, RESEND_INTERVAL_MS);
      unsubscribe();
      if (!winner && result.outcome === "rejected") {
        return createApiError(
          "outcome_unknown",
          `The event log rejected the write: ${result.cause}.`,
        );
      }
    }
    // If the log has lost the last commit of `key`, every append conflicts and none is delivered.
    if (!winner) this.#log.damageHints.requestCheck();
    return winner ? winner.commandId === commit.commandId : OUTCOME_UNKNOWN_ERROR;
  }
}
