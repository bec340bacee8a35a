import { closeSync, existsSync, fstatSync, ftruncateSync, openSync, writeSync } from "node:fs";

/** The strace options whose output `discardUnsyncedBytes` reads. */
export const WRITE_TRACE_OPTIONS = [
  "--trace=pwrite64,fsync,fdatasync",
  "--decode-fds=path",
  "--string-limit=0",
];

/** The files that hold commits and blobs. They are written only with `pwrite64`. */
const LOG_FILE_PATTERN = /(\.blk|\/journal-\d)$/;

interface SystemCall {
  readonly text: string;
  /** The indexes of the trace lines at which the call was entered and at which it returned. */
  readonly startIndex: number;
  readonly endIndex: number;
}

interface Write {
  readonly endIndex: number;
  readonly path: string;
  readonly offset: number;
  readonly length: number;
}

/** Joins the two lines of a call that another thread interrupted. A killed call has only the first. */
function* parseSystemCalls(trace: string): Generator<SystemCall> {
  const unfinishedCalls = new Map<string, SystemCall>();
  for (const [index, line] of trace.split("\n").entries()) {
    const [, threadId = "", text = ""] = /^(\d+) +(.*)/.exec(line) ?? [];
    const call = { text, startIndex: index, endIndex: index };
    const unfinishedCall = text.startsWith("<...") && unfinishedCalls.get(threadId);
    if (unfinishedCall) {
      unfinishedCalls.delete(threadId);
      yield { ...unfinishedCall, text: unfinishedCall.text + text, endIndex: index };
    } else if (text.endsWith("<unfinished ...>")) unfinishedCalls.set(threadId, call);
    else yield call;
  }
  yield* unfinishedCalls.values();
}

/** A sync covers the writes that returned before it was entered. */
function listUnsyncedWrites(trace: string) {
  let writes: Write[] = [];
  for (const { text, startIndex, endIndex } of parseSystemCalls(trace)) {
    // A sync that strace replaced with a result ends in "(INJECTED)".
    const syncedPath = /^f(?:data)?sync\(\d+<(.*?)>.*= 0$/.exec(text)?.[1];
    if (syncedPath)
      writes = writes.filter((write) => write.path !== syncedPath || write.endIndex > startIndex);
    const [, path = "", length, offset] =
      /^pwrite64\(\d+<(.*?)>.*, (\d+), (\d+)\D/.exec(text) ?? [];
    if (LOG_FILE_PATTERN.test(path))
      writes.push({ endIndex, path, offset: Number(offset), length: Number(length) });
  }
  return writes;
}

/**
 * Simulates a power cut on the log of the killed server that produced `trace`. Each unsynced write is
 * truncated if it ends its file, and zeroed otherwise.
 */
export function discardUnsyncedBytes(trace: string) {
  for (const { path, offset, length } of listUnsyncedWrites(trace).toReversed()) {
    if (!existsSync(path)) continue;
    const fd = openSync(path, "r+");
    const { size } = fstatSync(fd);
    if (offset + length >= size) ftruncateSync(fd, Math.min(size, offset));
    else writeSync(fd, Buffer.alloc(length), 0, length, offset);
    closeSync(fd);
  }
}
