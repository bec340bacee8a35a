import { type JournalEntry, JournalFile } from "./JournalFile.ts";
import { getJournalPaths } from "./journalPaths.ts";

const FLUSH_DELAY_MS = 250;
const SYNC_RETRY_DELAY_MS = 200;
/** A backlog of this fraction of `maxBacklogEntryCount` is flushed without the delay. */
const EAGER_FLUSH_FRACTION = 0.25;
export const MAX_BACKLOG_ENTRY_COUNT = 8192;
const MAX_BACKLOG_LENGTH = 32 * 1024 * 1024;

export interface JournalOptions {
  readonly directory: string;
  readonly logId: string;
  /** Indexed by stream: the last sequence that the stream has on disk. */
  readonly streamEndSeqs: readonly number[];
  /** At most `MAX_BACKLOG_ENTRY_COUNT`. */
  readonly maxBacklogEntryCount: number;
  /**
   * Stores those of `entries` that `stream` lacks, each at its own sequence, and resolves once they
   * are on disk. Resolves with false if the stream lacks none.
   */
  storeEntries(stream: number, entries: readonly JournalEntry[]): Promise<boolean>;
}

/**
 * A write-ahead log for the streams of a sole writer. It assigns sequences, makes concurrent entries
 * durable with one sync, and later flushes them to their streams in batches. Of its two files, one
 * receives entries while the other is flushed and cleared.
 */
export class Journal {
  /** The error of the last attempt to sync new entries, if it failed. */
  syncError: unknown;
  /** The error of the last flush, if it failed. */
  flushError: unknown;
  /** Indexed by stream: the sequence of the last synced entry. */
  readonly syncedSeqs: number[];
  readonly #assignedSeqs: number[];
  /** Indexed by stream: the last sequence that the stream is known to have on disk. */
  readonly #storedSeqs: number[];
  readonly #maxBacklogEntryCount: number;
  readonly #storeEntries: JournalOptions["storeEntries"];
  readonly #listeners = new Set<(entry: JournalEntry) => void>();
  #activeFile: JournalFile;
  #inactiveFile: JournalFile;
  #isInactiveFileClear = true;
  #unsyncedEntries: JournalEntry[] = [];
  /** The synced entries that have not been flushed, in sequence order within each stream. */
  readonly #backlog: JournalEntry[];
  /** How many entries at the start of the backlog must be stored before the inactive file is cleared. */
  #inactiveEntryCount = 0;
  #unflushedLength = 0;
  #flushedEntryCount = 0;
  #isSyncScheduled = false;
  #syncPromise: Promise<void> | undefined;
  #flushPromise: Promise<void> | undefined;
  #flushTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  private constructor(
    files: readonly [JournalFile, JournalFile],
    entries: JournalEntry[],
    { streamEndSeqs, maxBacklogEntryCount, storeEntries }: JournalOptions,
  ) {
    [this.#activeFile, this.#inactiveFile] = files;
    this.#backlog = entries;
    this.#storeEntries = storeEntries;
    this.#maxBacklogEntryCount = maxBacklogEntryCount;
    this.#storedSeqs = [...streamEndSeqs];
    this.syncedSeqs = [...streamEndSeqs];
    for (const { stream, seq, text } of entries) {
      this.syncedSeqs[stream] = seq;
      this.#unflushedLength += text.length;
    }
    this.#assignedSeqs = [...this.syncedSeqs];
    this.#scheduleFlush();
  }

  /** Opens the journal in `directory`. The entries that the streams lack are its first backlog. */
  static async open(options: JournalOptions) {
    const [firstPath, secondPath] = getJournalPaths(options.directory);
    const [first, second] = await Promise.all([
      JournalFile.open(firstPath, options.logId),
      JournalFile.open(secondPath, options.logId),
    ]);
    // A write that failed is repeated, possibly in the other file.
    const entriesByPosition = new Map(
      [...first.entries, ...second.entries].map((entry) => [`${entry.stream} ${entry.seq}`, entry]),
    );
    // An interrupted `clear` leaves an arbitrary subset of the stored entries.
    const entries = [...entriesByPosition.values()]
      .filter(({ stream, seq }) => seq > (options.streamEndSeqs[stream] ?? 0))
      .sort((a, b) => a.seq - b.seq);
    if (entries.length === 0) await first.file.clear();
    else if (second.entries.length > 0) await first.file.append(second.entries);
    await second.file.clear();
    return new Journal([first.file, second.file], entries, options);
  }

  /** Whether the caller must not append a commit until a flush has shortened the backlog. */
  get isFull() {
    return (
      this.#backlog.length + this.#unsyncedEntries.length >= this.#maxBacklogEntryCount ||
      this.#unflushedLength >= MAX_BACKLOG_LENGTH
    );
  }

  /** Assigns the next sequence of `stream`, and returns the entry. Without `key`, it is a marker. */
  append(stream: number, key?: string, text = "", previousSeq = 0): JournalEntry {
    const seq = (this.#assignedSeqs[stream] ?? 0) + 1;
    const entry = { stream, seq, key, text, previousSeq };
    this.#assignedSeqs[stream] = seq;
    this.#unflushedLength += text.length;
    this.#unsyncedEntries.push(entry);
    if (!this.#isSyncScheduled && !this.#syncPromise) this.#scheduleSync();
    return entry;
  }

  /** Calls `listener`, which must not throw, with each entry that is synced until `signal` aborts. */
  subscribe(listener: (entry: JournalEntry) => void, signal: AbortSignal) {
    if (signal.aborted) return;
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** Resolves once `entry` is on disk. Rejects if a write fails, although a later one may succeed. */
  async waitForSync({ stream, seq }: JournalEntry) {
    while ((this.syncedSeqs[stream] ?? 0) < seq) {
      await (this.#syncPromise ?? this.#startSync());
      if (this.syncError) throw this.syncError;
    }
  }

  listBacklog(stream: number) {
    return this.#backlog.filter((entry) => entry.stream === stream);
  }

  /** Resolves once each entry that was synced before the call is in its stream and in no file. */
  async flush() {
    const entryCount = this.#flushedEntryCount + this.#backlog.length;
    while (this.#flushedEntryCount < entryCount) {
      await (this.#flushPromise ??= this.#flushInactiveFile().finally(() => {
        this.#flushPromise = undefined;
        this.#scheduleFlush();
      }));
    }
  }

  /** Closes the files. An entry that has not been flushed is recovered by the next `open`. */
  async close() {
    this.#isClosed = true;
    clearTimeout(this.#flushTimer);
    await Promise.all([this.#activeFile.close(), this.#inactiveFile.close()]);
  }

  /** The entries that are appended before the microtask queue is empty share a sync. */
  #scheduleSync() {
    this.#isSyncScheduled = true;
    const startSync = () => {
      this.#isSyncScheduled = false;
      if (!this.#syncPromise && this.#unsyncedEntries.length > 0) void this.#startSync();
    };
    if (!this.syncError) process.nextTick(startSync);
    else if (!this.#isClosed) setTimeout(startSync, SYNC_RETRY_DELAY_MS);
  }

  #startSync() {
    const entries = this.#unsyncedEntries;
    this.#unsyncedEntries = [];
    return (this.#syncPromise = this.#activeFile.append(entries).then(
      () => {
        this.#syncPromise = this.syncError = undefined;
        if (this.#unsyncedEntries.length > 0) void this.#startSync();
        for (const entry of entries) {
          this.#backlog.push(entry);
          this.syncedSeqs[entry.stream] = entry.seq;
          for (const listener of this.#listeners) listener(entry);
        }
        this.#scheduleFlush();
      },
      (cause: unknown) => {
        // A failed sync may have discarded the written pages, so the retry writes them again.
        this.#unsyncedEntries = entries.concat(this.#unsyncedEntries);
        this.#syncPromise = undefined;
        this.syncError = cause;
        if (!this.#isSyncScheduled) this.#scheduleSync();
      },
    ));
  }

  #scheduleFlush() {
    if (this.#backlog.length === 0 || this.#flushPromise || this.#isClosed) return;
    const startFlush = () => {
      clearTimeout(this.#flushTimer);
      this.#flushTimer = undefined;
      // `flushError` holds the cause, and the flush is scheduled again.
      this.flush().catch(() => undefined);
    };
    const isEager = this.#backlog.length >= EAGER_FLUSH_FRACTION * this.#maxBacklogEntryCount;
    if (isEager && !this.flushError) queueMicrotask(startFlush);
    else this.#flushTimer ??= setTimeout(startFlush, FLUSH_DELAY_MS);
  }

  async #flushInactiveFile() {
    if (this.#isInactiveFileClear) {
      [this.#activeFile, this.#inactiveFile] = [this.#inactiveFile, this.#activeFile];
      this.#isInactiveFileClear = false;
      await this.#syncPromise;
      this.#inactiveEntryCount = this.#backlog.length;
    }
    const entries = this.#backlog.slice(0, this.#inactiveEntryCount);
    try {
      // A retry must not overlap with this attempt on the streams that have not failed.
      const results = await Promise.allSettled(
        Map.groupBy(entries, ({ stream }) => stream)
          .entries()
          .map(([stream, streamEntries]) => this.#flushStream(stream, streamEntries)),
      );
      for (const result of results) if (result.status === "rejected") throw result.reason;
      await this.#inactiveFile.clear();
    } catch (cause) {
      this.flushError = cause;
      throw cause;
    }
    this.flushError = undefined;
    this.#isInactiveFileClear = true;
    this.#flushedEntryCount += entries.length;
    for (const { text } of this.#backlog.splice(0, entries.length))
      this.#unflushedLength -= text.length;
  }

  async #flushStream(stream: number, entries: readonly JournalEntry[]) {
    const lastSeq = entries.at(-1)?.seq ?? 0;
    if (lastSeq <= (this.#storedSeqs[stream] ?? 0)) return;
    if (await this.#storeEntries(stream, entries)) {
      this.#storedSeqs[stream] = lastSeq;
      return;
    }
    // An unacknowledged attempt wrote the entries, and its sync may have failed. The stream then
    // rejects writes, so only a write of a later entry confirms them.
    if (this.syncedSeqs[stream] === lastSeq) await this.waitForSync(this.append(stream));
    await this.#flushStream(stream, this.listBacklog(stream));
  }
}
