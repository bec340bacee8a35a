import { getStreamsDirectory } from "@holdpoint/testkit/damage/streamFiles";
import { createTempDirectory } from "@holdpoint/testkit/system/cli";
import { findFilesContaining } from "@holdpoint/testkit/system/findFilesContaining";
import { mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { prepareStreamFiles } from "./prepareStreamFiles.ts";

function writeStreamFile(storeDirectory, name, text, modifiedAtSeconds = 0) {
  const path = join(getStreamsDirectory(storeDirectory), "HOLDPOINT_0", name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  utimesSync(path, modifiedAtSeconds, modifiedAtSeconds);
  return path;
}

it("deletes staged batches", async () => {
  const directory = createTempDirectory();
  const blockPath = writeStreamFile(directory, "msgs/1.blk", "commit");
  writeStreamFile(directory, "batches/id/msgs/1.blk", "commit");
  await prepareStreamFiles(directory);
  expect(findFilesContaining(directory, "commit")).toEqual([blockPath]);
});

it.each([
  ["\0\0", [false, false, false]],
  ["\0entry", [false, true, true]],
])(
  "rewrites the recent blocks only if the journal has entries (%j)",
  async (journalText, expected) => {
    const directory = createTempDirectory();
    const paths = [0, 990, 1000].map((seconds, index) =>
      writeStreamFile(directory, `msgs/${index}.blk`, "commit", seconds),
    );
    writeFileSync(join(directory, "journal-1"), journalText);
    await prepareStreamFiles(directory);
    expect(paths.map((path) => statSync(path).mtimeMs > 1_000_000)).toEqual(expected);
    expect(paths.map((path) => readFileSync(path, "utf8"))).toEqual(Array(3).fill("commit"));
  },
);
