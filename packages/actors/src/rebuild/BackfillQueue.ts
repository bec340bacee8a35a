import { deleteCache } from "@holdpoint/projections/store/openCache";
import { findDroppedTable } from "@holdpoint/projections/store/shadowTables";
import { existsSync } from "node:fs";
import type { EntityStore } from "../state/EntityStore.ts";
import { type BackfillStep, getReplayPath } from "./BackfillWriter.ts";
import type { BackfillThread } from "./startBackfillThread.ts";

const STEPS_PER_CHECKPOINT = 16;

/**
 * Sends steps to the backfill thread one at a time, and starts the thread on demand. The main thread
 * sends no step while it waits for the write lock, so it waits for at most one step.
 */
export class BackfillQueue {
  /** Counts the threads that have been closed. A thread's replay does not outlive it. */
  closeCount = 0;
  readonly #getStore: () => EntityStore;
  readonly #startThread: () => BackfillThread;
  readonly #replayPath: string;
  #thread: BackfillThread | undefined;
  #lastTask: Promise<unknown> = Promise.resolve();
  #stepCount = 0;

  constructor(cachePath: string, getStore: () => EntityStore, startThread: () => BackfillThread) {
    this.#replayPath = getReplayPath(cachePath);
    this.#getStore = getStore;
    this.#startThread = startThread;
  }

  runStep(step: BackfillStep, signal: AbortSignal) {
    return this.#enqueue(async () => {
      signal.throwIfAborted();
      const thread = (this.#thread ??= this.#startThread());
      const sendStep = async (nextStep: BackfillStep) => {
        const result = await thread.runStep(nextStep);
        signal.throwIfAborted();
        this.#getStore().savedSql.endReadTransaction();
        return result;
      };
      try {
        const result = await sendStep(step);
        if (++this.#stepCount % STEPS_PER_CHECKPOINT > 0) return result;
        // The thread copies the pages. The write-ahead log is reused only after a checkpoint that
        // no read of the main thread overlaps.
        await sendStep({ type: "checkpoint" });
        this.#getStore().savedSql.exec("PRAGMA wal_checkpoint(PASSIVE)");
        return result;
      } catch (cause) {
        await this.#closeThread();
        throw cause;
      }
    });
  }

  async purgeReplay(signal: AbortSignal) {
    if (!existsSync(this.#replayPath)) return;
    this.#getStore().flush();
    await this.runStep({ type: "purgeReplay" }, signal);
  }

  /** Removes the purged aggregates from the dropped tables, the replay file and the write-ahead log. */
  async erasePurgedData(signal: AbortSignal) {
    await this.purgeReplay(signal);
    while (findDroppedTable(this.#getStore().savedSql))
      await this.runStep({ type: "deleteDroppedRows" }, signal);
    await this.#enqueue(() => this.#getStore().savedSql.truncateWriteAheadLog());
  }

  /** Closes the thread, and then calls `callback` before any other step can start. */
  withThreadClosed(callback?: () => void) {
    return this.#enqueue(async () => {
      await this.#closeThread();
      callback?.();
    });
  }

  deleteReplay(signal: AbortSignal) {
    return this.withThreadClosed(() => signal.aborted || deleteCache(this.#replayPath));
  }

  async #closeThread() {
    const thread = this.#thread;
    if (!thread) return;
    this.#thread = undefined;
    this.closeCount++;
    await thread.close();
  }

  #enqueue<A>(task: () => A | Promise<A>) {
    const result = this.#lastTask.then(task);
    this.#lastTask = result.catch(() => undefined);
    return result;
  }
}
