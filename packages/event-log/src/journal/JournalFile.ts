import { constants, writeSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { formatChecksummedLine, parseChecksummedLine } from "../integrity/checksummedLine.ts";
import type { LogRecord } from "../log/EventLogService.ts";

/** Overwriting allocated blocks syncs twice as fast as appending, so `clear` keeps this many bytes. */
const MAX_RETAINED_BYTES = 2 * 1024 * 1024;

const LINE_PATTERN = /^(\d+) (\d+) (\d+) (\S*) (.*)$/s;

export type JournalEntry = Required<LogRecord>;

/** A file with one line for each entry. The checksums bind the entries to one log. */
export class JournalFile {
  readonly #handle: FileHandle;
  readonly #checksumSeed: number;
  /** The end of the last synced write. */
  #offset = 0;
  /** The end of the last attempted write. Every later byte is zero. */
  #dirtyByteCount = 0;

  private constructor(handle: FileHandle, logId: string) {
    this.#handle = handle;
    this.#checksumSeed = crc32(logId);
  }

  /** Opens or creates the file at `path`, and returns it with its intact entries of `logId`. */
  static async open(path: string, logId: string) {
    const file = new JournalFile(
      await open(path, constants.O_RDWR | constants.O_CREAT, 0o600),
      logId,
    );
    await using directory = await open(dirname(path));
    await Promise.all([file.#handle.datasync(), directory.sync()]);
    return { file, entries: await file.#readEntries() };
  }

  /** Resolves once `entries` are on disk. After a failure, the next call overwrites them. */
  async append(entries: readonly JournalEntry[]) {
    let lines = "";
    for (const { stream, seq, previousSeq, key = "", text } of entries)
      lines += formatChecksummedLine(
        `${stream} ${seq} ${previousSeq} ${key} ${text}`,
        this.#checksumSeed,
      );
    const bytes = Buffer.from(`${lines}\n`);
    this.#dirtyByteCount = Math.max(this.#dirtyByteCount, this.#offset + bytes.length);
    await this.#writeAndSync(bytes, this.#offset);
    this.#offset += bytes.length;
  }

  /** Overwrites every entry with zeros. */
  async clear() {
    if (this.#dirtyByteCount === 0) return;
    if (this.#dirtyByteCount > MAX_RETAINED_BYTES) await this.#handle.truncate(MAX_RETAINED_BYTES);
    const { size } = await this.#handle.stat();
    await this.#writeAndSync(Buffer.alloc(Math.min(size, this.#dirtyByteCount)), 0);
    this.#offset = this.#dirtyByteCount = 0;
  }

  close() {
    return this.#handle.close();
  }

  /** The write only copies to the page cache, which costs less than a second thread pool task. */
  #writeAndSync(bytes: Buffer, offset: number) {
    for (let index = 0; index < bytes.length;)
      index += writeSync(this.#handle.fd, bytes, index, bytes.length - index, offset + index);
    return this.#handle.datasync();
  }

  async #readEntries() {
    const bytes = await this.#handle.readFile();
    this.#offset = this.#dirtyByteCount = bytes.findLastIndex((byte) => byte !== 0) + 1;
    return bytes
      .toString("utf8", 0, this.#offset)
      .split("\n")
      .flatMap((line): JournalEntry | [] => {
        const match = LINE_PATTERN.exec(parseChecksummedLine(line, this.#checksumSeed) ?? "");
        if (!match) return [];
        const [, stream, seq, previousSeq, key, text = ""] = match;
        return {
          stream: Number(stream),
          seq: Number(seq),
          previousSeq: Number(previousSeq),
          key: key || undefined,
          text,
        };
      });
  }
}
