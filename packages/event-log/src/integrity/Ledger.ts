import type { Commit } from "@holdpoint/domain/core/commit";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { LogRecord } from "../log/EventLogService.ts";
import { LedgerFile } from "./LedgerFile.ts";
import { summarizeEvents } from "./LogDamage.ts";

const SYNC_INTERVAL_MS = 5000;

/**
 * One replica's record of every commit that it has read from the log: the durable high-water marks
 * against which the log is checked. The log delivers only synced commits, so a crash can leave the
 * ledger behind the log, but never ahead of it. The ledger therefore needs no fsync before a reply.
 */
export class Ledger {
  /** Indexed by stream. */
  readonly files: readonly LedgerFile[];
  readonly #logIdPath: string;
  readonly #syncTimer: NodeJS.Timeout;
  readonly #sealPath: string;
  #isRecording = false;
  #isFlushQueued = false;

  constructor(directory: string, streams: readonly number[]) {
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    this.#logIdPath = join(directory, "log-id");
    this.#sealPath = join(directory, "sealed");
    this.files = streams.map((stream) => new LedgerFile(join(directory, `stream-${stream}`)));
    this.#syncTimer = setInterval(() => {
      for (const file of this.files) file.startSync();
    }, SYNC_INTERVAL_MS).unref();
  }

  /** The id of the log that last passed a check against this ledger. */
  readLogId() {
    if (!existsSync(this.#logIdPath)) return undefined;
    // A partial or corrupt id must not make this ledger appear to belong to another log.
    const [logId = "", checksum] = readFileSync(this.#logIdPath, "utf8").split(" ");
    return logId && checksum === String(crc32(logId)) ? logId : undefined;
  }

  /** Whether the last replica that recorded here stopped cleanly, so that no entry is missing. */
  get isSealed() {
    if (!existsSync(this.#sealPath)) return false;
    return readFileSync(this.#sealPath, "utf8") === this.#formatSeal();
  }

  /** Binds this ledger to the log `logId`, which has passed a check, and removes the seal. */
  startRecording(logId: string) {
    this.#isRecording = true;
    rmSync(this.#sealPath, { force: true });
    if (this.readLogId() === logId) return;
    writeFileSync(this.#logIdPath, `${logId} ${crc32(logId)}`, { mode: 0o600, flush: true });
  }

  /**
   * Appends an entry for `record`. It is written in a microtask, so it precedes the reply to the
   * commit's command, and the commits of one socket read share a system call.
   */
  append({ stream, seq, key, text }: LogRecord, commit: Pick<Commit, "account" | "events">) {
    if (key === undefined) return;
    const events = summarizeEvents(key, commit.events);
    this.files[stream]?.append({
      seq,
      checksum: crc32(text),
      key,
      account: commit.account,
      events,
    });
    if (this.#isFlushQueued) return;
    this.#isFlushQueued = true;
    queueMicrotask(() => {
      this.#isFlushQueued = false;
      for (const file of this.files) file.flush();
    });
  }

  close() {
    clearInterval(this.#syncTimer);
    const areFilesComplete = this.files.map((file) => file.close()).every(Boolean);
    if (this.#isRecording && areFilesComplete)
      writeFileSync(this.#sealPath, this.#formatSeal(), { mode: 0o600 });
  }

  #formatSeal() {
    return this.files.map(({ lastSeq }) => lastSeq).join();
  }
}
