import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const getJournalPaths = (directory: string) =>
  [join(directory, "journal-0"), join(directory, "journal-1")] as const;

/** Whether a journal file in `directory` holds data that a flush has not yet cleared. */
export const hasJournalEntries = (directory: string) =>
  getJournalPaths(directory).some(
    (path) => existsSync(path) && readFileSync(path).some((byte) => byte !== 0),
  );
