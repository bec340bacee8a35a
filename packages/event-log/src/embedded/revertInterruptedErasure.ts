import { isTranscriptKey } from "@holdpoint/domain/session/transcript/transcriptMachine";
import { globSync } from "node:fs";
import { readFile, rm, truncate } from "node:fs/promises";
import { basename, join } from "node:path";
import { BLOB_PREFIX, IDENTITY_SUBJECT, LEDGER_PREFIX, MARKER_KEY } from "../log/layout.ts";

// nats-server's record: length (4 bytes), sequence (8), time (8), subject length (2), subject,
// content, checksum (8). The top bit of the length and the top two of the sequence are flags.
const HEADER_BYTES = 22;
const EMPTY_RECORD_BYTES = 30;
const DELETION_FLAG = 1n << 62n;
const ERASED_FLAG = 1n << 63n;

/** Returns no record if the block at `path` is malformed. */
async function readRecords(path: string) {
  const bytes = await readFile(path);
  const records = [];
  for (let offset = 0, length; offset < bytes.length; offset += length) {
    if (offset + EMPTY_RECORD_BYTES > bytes.length) return [];
    length = bytes.readUInt32LE(offset) & 0x7f_ff_ff_ff;
    if (length < EMPTY_RECORD_BYTES || offset + length > bytes.length) return [];
    records.push({ bytes, offset, flaggedSeq: bytes.readBigUInt64LE(offset + 4) });
  }
  return records;
}

/** `paths` are the stream's blocks, newest first. Returns undefined if `seq` has been overwritten. */
async function findSubject(paths: readonly string[], seq: bigint) {
  for (const path of paths) {
    const record = (await readRecords(path)).findLast(
      ({ flaggedSeq }) => (flaggedSeq & ~ERASED_FLAG) <= seq,
    );
    if (!record) continue;
    const { bytes, offset, flaggedSeq } = record;
    const start = offset + HEADER_BYTES;
    if (flaggedSeq !== seq) return undefined;
    return bytes.toString("utf8", start, start + bytes.readUInt16LE(start - 2));
  }
  return undefined;
}

/** Whether a message of `subject` is only ever deleted by overwriting it. */
function requiresOverwrite(subject: string) {
  if (subject.startsWith(BLOB_PREFIX))
    return subject !== IDENTITY_SUBJECT && !subject.startsWith(LEDGER_PREFIX);
  const key = subject.split(".").slice(2).join(".");
  return key !== MARKER_KEY && !isTranscriptKey(key);
}

/**
 * nats-server erases a message by appending a deletion record and then overwriting the message. If a
 * crash or a full disk comes between them, no request can reach the text again. Removing that record
 * restores the message, which the unfinished erasure then finds. No nats-server may be running.
 */
export async function revertInterruptedErasure(streamDirectory: string) {
  const paths = globSync("msgs/*.blk", { cwd: streamDirectory })
    .toSorted((a, b) => Number.parseInt(basename(b)) - Number.parseInt(basename(a)))
    .map((name) => join(streamDirectory, name));
  const [lastPath] = paths;
  const lastRecord = lastPath && (await readRecords(lastPath)).at(-1);
  if (!lastRecord || !(lastRecord.flaggedSeq & DELETION_FLAG)) return;
  const subject = await findSubject(paths, lastRecord.flaggedSeq & ~DELETION_FLAG);
  if (subject === undefined || !requiresOverwrite(subject)) return;
  // The index may list the message as deleted. nats-server rebuilds it from the blocks.
  await rm(join(streamDirectory, "msgs/index.db"), { force: true });
  await truncate(lastPath, lastRecord.offset);
}
