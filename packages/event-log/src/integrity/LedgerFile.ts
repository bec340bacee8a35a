import {
  appendFileSync,
  closeSync,
  fdatasync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { open } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { formatChecksummedLine, parseChecksummedLine } from "./checksummedLine.ts";
import type { ExpectedCommit } from "./LogDamage.ts";

const CHUNK_BYTES = 64 * 1024;
const BATCH_ENTRY_COUNT = 1000;
const NEWLINE = 0x0a;

/** Returns undefined for a line that is incomplete or corrupt. */
function parseLine(line: string): ExpectedCommit | undefined {
  const json = parseChecksummedLine(line);
  if (!json) return undefined;
  const [seq, checksum, key, account, events] = JSON.parse(json);
  return { seq, checksum, key, account, events };
}

function formatLine({ seq, checksum, key, account, events }: ExpectedCommit) {
  const fields = [seq, checksum, key, account];
  return formatChecksummedLine(JSON.stringify(events?.length ? [...fields, events] : fields));
}

/**
 * An append-only file with one line for each commit of one stream, in sequence order. Each line has
 * its own CRC, so damage to this file removes entries and never invents one.
 */
export class LedgerFile {
  /** The sequence of the last entry, or 0. */
  lastSeq = 0;
  readonly #path: string;
  #fd: number;
  /** Incremented when the file is replaced, which invalidates the offsets of its readers. */
  #generation = 0;
  #unwrittenText = "";
  #isSynced = true;
  #isClosed = false;
  #syncPromise: Promise<unknown> = Promise.resolve();

  constructor(path: string) {
    this.#path = path;
    this.#fd = openSync(path, "a+", 0o600);
    this.#loadLastSeq();
  }

  get byteCount() {
    return fstatSync(this.#fd).size;
  }

  /** Buffers `entry` until `flush`. An entry at or before `lastSeq` is ignored. */
  append(entry: ExpectedCommit) {
    if (entry.seq <= this.lastSeq) return;
    this.lastSeq = entry.seq;
    this.#unwrittenText += formatLine(entry);
    if (this.#unwrittenText.length >= CHUNK_BYTES) this.flush();
  }

  /** Writes the buffered entries without syncing. After a failure they stay buffered. */
  flush() {
    if (!this.#unwrittenText || this.#isClosed) return;
    try {
      writeFileSync(this.#fd, this.#unwrittenText);
      this.#unwrittenText = "";
      this.#isSynced = false;
    } catch {
      // The disk is full, which the cache and the log report. `readEntries` skips repeated lines.
    }
  }

  /** Flushes, and syncs the file on the thread pool. */
  startSync() {
    this.flush();
    if (this.#isSynced) return;
    this.#isSynced = true;
    const syncPromise = new Promise((resolve) => fdatasync(this.#fd, resolve));
    this.#syncPromise = Promise.all([this.#syncPromise, syncPromise]).then(() => undefined);
  }

  truncate(byteCount: number) {
    this.#unwrittenText = "";
    ftruncateSync(this.#fd, byteCount);
    this.#loadLastSeq();
  }

  /** Yields the entries with `afterSeq < seq <= upToSeq`. */
  *readEntries(afterSeq: number, upToSeq: number): Generator<ExpectedCommit> {
    this.flush();
    let previousSeq = afterSeq;
    const generation = this.#generation;
    const startOffset = afterSeq === 0 ? 0 : this.#findOffsetBefore(afterSeq);
    for (const entry of this.#readFrom(startOffset)) {
      if (entry.seq > upToSeq) return;
      if (entry.seq <= previousSeq) continue;
      previousSeq = entry.seq;
      yield entry;
      if (generation !== this.#generation) return yield* this.readEntries(previousSeq, upToSeq);
    }
  }

  /** Yields every entry up to `upToSeq` in batches, and lets the event loop run between them. */
  async *readBatches(upToSeq: number, signal: AbortSignal) {
    const entries = this.readEntries(0, upToSeq);
    for (;;) {
      await setImmediate(undefined, { signal });
      const batch = Array.from({ length: BATCH_ENTRY_COUNT }, () => entries.next().value).filter(
        Boolean,
      );
      if (batch.length === 0) return;
      yield batch as ExpectedCommit[];
    }
  }

  /** Atomically replaces the file with one that lacks the obsolete entries. Appends may continue. */
  async removeEntries(isObsolete: (entry: ExpectedCommit) => boolean, signal: AbortSignal) {
    const [temporaryPath, { lastSeq }] = [`${this.#path}.partial`, this];
    try {
      await using output = await open(temporaryPath, "w", 0o600);
      for await (const batch of this.readBatches(lastSeq, signal))
        await output.appendFile(
          batch
            .filter((entry) => !isObsolete(entry))
            .map(formatLine)
            .join(""),
        );
      await output.datasync();
      signal.throwIfAborted();
      appendFileSync(
        output.fd,
        Array.from(this.readEntries(lastSeq, Infinity), formatLine).join(""),
      );
      const [oldFd, newFd] = [this.#fd, openSync(temporaryPath, "a+")];
      renameSync(temporaryPath, this.#path);
      [this.#fd, this.#isSynced] = [newFd, false];
      this.#generation++;
      void this.#syncPromise.then(() => closeSync(oldFd));
    } finally {
      rmSync(temporaryPath, { force: true });
    }
  }

  /** Returns whether every entry is on disk. */
  close() {
    this.flush();
    this.#isClosed = true;
    void this.#syncPromise.then(() => closeSync(this.#fd));
    fdatasyncSync(this.#fd);
    return this.#unwrittenText === "";
  }

  #loadLastSeq() {
    this.lastSeq = this.#readFrom(this.#findOffsetBefore(Infinity)).reduce(
      (lastSeq, { seq }) => Math.max(lastSeq, seq),
      0,
    );
  }

  /** Searches from the end for an offset whose next entry is at or before `seq`. Defaults to 0. */
  #findOffsetBefore(seq: number) {
    const { byteCount } = this;
    for (let distance = CHUNK_BYTES; distance < byteCount; distance *= 2) {
      const [entry] = this.#readFrom(byteCount - distance);
      if (entry && entry.seq <= seq) return byteCount - distance;
    }
    return 0;
  }

  *#readFrom(startOffset: number): Generator<ExpectedCommit> {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let remainder = Buffer.alloc(0);
    for (let offset = startOffset, readCount = CHUNK_BYTES; readCount > 0; offset += readCount) {
      // A check that outlives the replica must not read a descriptor that was reused.
      if (this.#isClosed) throw new Error("The ledger file is closed.");
      readCount = readSync(this.#fd, chunk, 0, CHUNK_BYTES, offset);
      const bytes = Buffer.concat([remainder, chunk.subarray(0, readCount)]);
      const end = readCount === 0 ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
      remainder = bytes.subarray(end);
      for (const line of bytes.toString("utf8", 0, end).split("\n")) {
        const entry = parseLine(line);
        if (entry) yield entry;
      }
    }
  }
}
