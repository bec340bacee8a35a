import type { EventLog } from "@holdpoint/event-log/log/EventLog";
import type { LogRecord } from "@holdpoint/event-log/log/EventLogService";
import { sumPositions } from "@holdpoint/projections/store/backfillSteps";
import { deleteCache } from "@holdpoint/projections/store/openCache";
import { EntityStore } from "../state/EntityStore.ts";

/**
 * A second SQLite cache, built from the start of the log next to the live cache. It emits no change
 * events.
 */
export class StagingCache {
  readonly path: string;
  readonly #log: EventLog["Service"];
  readonly #store: EntityStore;

  static getStagingPath = (cachePath: string) => `${cachePath}.next`;

  constructor(log: EventLog["Service"], cachePath: string) {
    this.#log = log;
    this.path = StagingCache.getStagingPath(cachePath);
    deleteCache(this.path);
    const cacheOptions = { path: this.path, logId: log.id, onCorruption() {}, isTemporary: true };
    this.#store = new EntityStore(cacheOptions, log.streams);
  }

  getLag(positions: readonly number[]) {
    return sumPositions(positions) - sumPositions(this.#store.positions);
  }

  /** Applies the log records up to and including `positions`, and no later record. */
  async advanceTo(positions: readonly number[], onProgress: (progress: number) => void) {
    for (const [stream, targetSeq] of positions.entries()) {
      for await (const record of this.#log.scanRecords(
        stream,
        this.#store.positions[stream],
        targetSeq,
      )) {
        this.applyRecord(record);
        onProgress(1 - this.getLag(positions) / sumPositions(positions));
      }
      this.#store.positions[stream] = targetSeq;
    }
  }

  applyRecord(record: LogRecord) {
    this.#store.applyRecord(record);
    if (this.#store.isBatchFull) this.#store.flush();
  }

  /** Flushes the last batch and closes the file. */
  finish() {
    this.#store.flush();
    this.#store.close();
  }

  discard() {
    this.#store.close();
    deleteCache(this.path);
  }
}
