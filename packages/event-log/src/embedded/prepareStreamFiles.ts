import { globSync, statSync } from "node:fs";
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { hasJournalEntries } from "../journal/journalPaths.ts";
import { BLOB_STREAM } from "../log/layout.ts";
import { revertInterruptedErasure } from "./revertInterruptedErasure.ts";

/** An interrupted flush wrote only to blocks that are at most this much older than the newest one. */
const MAX_FLUSH_DURATION_MS = 60_000;

function listRecentBlocks(streamDirectory: string) {
  const blocks = globSync("msgs/*.blk", { cwd: streamDirectory })
    .map((name) => join(streamDirectory, name))
    .map((path) => ({ path, modifiedAt: statSync(path).mtimeMs }));
  const lastModifiedAt = Math.max(...blocks.map(({ modifiedAt }) => modifiedAt));
  return blocks.filter(({ modifiedAt }) => modifiedAt >= lastModifiedAt - MAX_FLUSH_DURATION_MS);
}

/**
 * Ensures that every message that the next nats-server finds in `storeDirectory` is on disk, so that
 * the journal may discard it, and that an erasure can resume. No nats-server may be running.
 */
export async function prepareStreamFiles(storeDirectory: string) {
  const hasUnflushedCommits = hasJournalEntries(storeDirectory);
  for (const name of globSync("jetstream/*/streams/HOLDPOINT_*", { cwd: storeDirectory })) {
    const streamDirectory = join(storeDirectory, name);
    // nats-server would complete a staged batch without checking its sequences, and 2.10 would keep
    // its text forever. The journal still holds the batch's commits.
    await rm(join(streamDirectory, "batches"), { recursive: true, force: true });
    const recentBlocks = listRecentBlocks(streamDirectory);
    await revertInterruptedErasure(streamDirectory);
    for (const { path } of recentBlocks) {
      await using block = await open(path, "r+");
      // After a failed sync, the kernel treats the unwritten pages as clean until they are rewritten.
      if (hasUnflushedCommits && !name.endsWith(BLOB_STREAM))
        await block.writev([await block.readFile()], 0);
      await block.datasync();
    }
  }
}
