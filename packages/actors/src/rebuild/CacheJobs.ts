import type { EventLog } from "@holdpoint/event-log/log/EventLog";
import type { LogRecord } from "@holdpoint/event-log/log/EventLogService";
import { computeTableDigests } from "@holdpoint/projections/store/computeTableDigests";
import { StagingCache } from "./StagingCache.ts";
import type { LogFollower } from "../state/LogFollower.ts";

type ProgressListener = (progress: number) => void;

/** The maximum lag, in log records, at which a rebuild starts to buffer new records in memory. */
const MAX_FINAL_LAG = 5000;

/** Rebuilds and verifies this replica's SQLite cache while the replica keeps serving from it. */
export class CacheJobs {
  readonly #log: EventLog["Service"];
  readonly #follower: LogFollower;
  #isJobRunning = false;

  constructor(log: EventLog["Service"], follower: LogFollower) {
    this.#log = log;
    this.#follower = follower;
  }

  rebuild(onProgress: ProgressListener) {
    const follower = this.#follower;
    return this.#withStagingCache(async (stagingCache) => {
      await this.#replayCheckedLog(stagingCache, [...follower.entities.positions], onProgress);
      while (stagingCache.getLag(follower.entities.positions) > MAX_FINAL_LAG) {
        await stagingCache.advanceTo([...follower.entities.positions], onProgress);
      }
      const bufferedRecords: LogRecord[] = [];
      const unsubscribe = follower.onRecord((record) => bufferedRecords.push(record));
      try {
        await stagingCache.advanceTo([...follower.entities.positions], onProgress);
        // The callback is synchronous, so both caches are at the same position at the swap.
        await follower.backfiller.queue.withThreadClosed(() => {
          for (const record of bufferedRecords) stagingCache.applyRecord(record);
          stagingCache.finish();
          follower.replaceCache(stagingCache.path);
        });
      } finally {
        unsubscribe();
      }
    });
  }

  /** Resolves with the names of the live tables that differ from a replay of the log. */
  async verify(onProgress: ProgressListener): Promise<string[]> {
    const { entities, cachePath } = this.#follower;
    const { purgeCount } = entities;
    const mismatchedTables = await this.#withStagingCache(async (stagingCache) => {
      entities.flush();
      const positions = [...entities.positions];
      const liveDigests = await computeTableDigests(cachePath);
      await this.#replayCheckedLog(stagingCache, positions, onProgress);
      stagingCache.finish();
      const replayedDigests = await computeTableDigests(stagingCache.path);
      return [...liveDigests.keys()].filter(
        (table) => liveDigests.get(table) !== replayedDigests.get(table),
      );
    });
    // A concurrent session deletion erases commits that the live cache had applied, which can cause
    // a false mismatch.
    const shouldRetry = mismatchedTables.length > 0 && entities.purgeCount !== purgeCount;
    return shouldRetry ? this.verify(onProgress) : mismatchedTables;
  }

  /**
   * A replay skips damaged commits without an error, so the log is checked afterwards. Damage
   * replaces the error of a replay that failed, because it is then the cause.
   */
  #replayCheckedLog(
    stagingCache: StagingCache,
    positions: readonly number[],
    onProgress: ProgressListener,
  ) {
    return stagingCache
      .advanceTo(positions, onProgress)
      .finally(() => this.#follower.requireIntactLog());
  }

  async #withStagingCache<A>(runJob: (stagingCache: StagingCache) => Promise<A>) {
    if (this.#follower.unavailableReason) throw new Error(this.#follower.unavailableReason);
    if (this.#isJobRunning) throw new Error("A cache rebuild or verification is already running.");
    const stagingCache = new StagingCache(this.#log, this.#follower.cachePath);
    this.#isJobRunning = true;
    try {
      return await runJob(stagingCache);
    } finally {
      this.#isJobRunning = false;
      stagingCache.discard();
    }
  }
}
