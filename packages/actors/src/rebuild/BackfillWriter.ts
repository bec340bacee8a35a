import { getEventKind } from "@holdpoint/domain/core/entityKinds";
import { parseCommit } from "@holdpoint/domain/core/parseCommit";
import { TombstoneKind } from "@holdpoint/domain/session/erasure/tombstoneMachine";
import type { LogRecord } from "@holdpoint/event-log/log/EventLogService";
import { eventProjections, projections } from "@holdpoint/projections/projections";
import * as backfillSteps from "@holdpoint/projections/store/backfillSteps";
import { connectToCache, deleteCache } from "@holdpoint/projections/store/openCache";
import { findBackfill } from "@holdpoint/projections/store/ProjectionCatalog";
import { deleteDroppedRows } from "@holdpoint/projections/store/shadowTables";
import { scanSnapshots } from "@holdpoint/projections/store/snapshots";
import type { Sql } from "@holdpoint/projections/store/Sql";
import { EntityStore } from "../state/EntityStore.ts";

export interface BackfillWriterOptions {
  readonly cachePath: string;
  readonly logId: string;
  readonly streams: readonly number[];
}

export type BackfillStep =
  | { readonly type: "checkpoint" | "deleteDroppedRows" | "purgeReplay" }
  | { readonly type: "projectSnapshots" | "openReplay"; readonly name: string }
  | { readonly type: "replayRecords"; readonly name: string; readonly records: LogRecord[] };

export interface BackfillStepResult {
  /** Set by `projectSnapshots`. */
  readonly hasMore?: boolean;
  /** Set by `openReplay`: the replay needs the records after these positions. */
  readonly positions?: readonly number[];
}

/**
 * The replay file holds the entities' states at an event backfill's position. It only saves work
 * after a restart, so it can be deleted at any time.
 */
export const getReplayPath = (cachePath: string) => `${cachePath}.replay`;

/** Runs the steps of backfills, on its own connection to the cache. */
export class BackfillWriter {
  readonly #options: BackfillWriterOptions;
  readonly #sql: Sql;
  #replay: EntityStore | undefined;
  /** The projection of the last `openReplay`. */
  #replayedName: string | undefined;

  constructor(options: BackfillWriterOptions) {
    this.#options = options;
    this.#sql = connectToCache(options.cachePath);
  }

  runStep(step: BackfillStep): BackfillStepResult {
    const sql = this.#sql;
    try {
      if (step.type === "openReplay") return { positions: this.#seekReplay(step.name) };
      if (step.type === "projectSnapshots") {
        const projection = projections.find(({ name }) => name === step.name);
        return { hasMore: projection && backfillSteps.backfillSnapshots(sql, projection) };
      }
      if (step.type === "replayRecords") this.#replayRecords(step.name, step.records);
      else if (step.type === "purgeReplay") this.#purgeReplay();
      else if (step.type === "checkpoint") sql.exec("PRAGMA wal_checkpoint(PASSIVE)");
      else sql.transaction(() => deleteDroppedRows(sql));
      return {};
    } finally {
      sql.endReadTransaction();
    }
  }

  close() {
    this.#replay?.close();
    this.#sql.close();
  }

  #openReplay() {
    const { cachePath, logId, streams } = this.#options;
    const path = getReplayPath(cachePath);
    const options = { path, logId, onCorruption() {}, omitsProjections: true };
    return (this.#replay ??= new EntityStore(options, streams));
  }

  /** A replay that is ahead of the backfill's cursor would skip events, so it starts again. */
  #seekReplay(name: string) {
    const cursor: number[] = JSON.parse(findBackfill(this.#sql, name)?.cursor ?? "[]");
    const replay = this.#openReplay();
    if (backfillSteps.isBeyondCursor(replay.positions, cursor)) {
      replay.close();
      this.#replay = undefined;
      deleteCache(getReplayPath(this.#options.cachePath));
    }
    this.#replayedName = name;
    return [...this.#openReplay().positions];
  }

  /** Whether a later deletion of its aggregate has purged the commit in `record`. */
  #isPurged({ key, text }: LogRecord) {
    return (
      key !== undefined &&
      backfillSteps.isAggregateDeleted(this.#sql, key) &&
      !parseCommit(text).events.some((event) => getEventKind(event).purgesAggregate)
    );
  }

  #replayRecords(name: string, records: readonly LogRecord[]) {
    // The records continue the replay of a thread that has been closed, so they would leave a gap.
    if (name !== this.#replayedName) return;
    const replay = this.#openReplay();
    const startPositions = [...replay.positions];
    for (const record of records)
      replay.applyRecord(this.#isPurged(record) ? { ...record, key: undefined } : record);
    const step = {
      events: replay.takeUnsavedEvents(),
      startPositions,
      endPositions: replay.positions,
    };
    // The other backfills share the replay. One that throws falls behind, and fails in its own turn.
    for (const projection of eventProjections) {
      try {
        backfillSteps.backfillEvents(this.#sql, projection, step);
      } catch (cause) {
        if (projection.name === name) throw cause;
      }
    }
    if (replay.isBatchFull) replay.flush();
  }

  #purgeReplay() {
    const replay = this.#openReplay();
    for (const { key, account } of scanSnapshots(this.#sql, TombstoneKind.name)) {
      if (
        replay.getHeadSeq(key) > 0 &&
        !replay.getAggregate({ key, account }).get(TombstoneKind, key)
      )
        replay.purgeAggregate(key);
    }
    // A crash may have occurred between an earlier purge and its truncation.
    replay.sql.truncateWriteAheadLog();
  }
}
