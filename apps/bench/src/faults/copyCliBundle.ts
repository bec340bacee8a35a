import { CLI_PATH, createTempDirectory } from "@holdpoint/testkit/system/cli";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** A string that must occur exactly once in the bundle's chunks, and its replacement. */
export type BundlePatch = readonly [text: string, replacement: string];

const PROJECTION_LIST = "const allProjections = [...projections, ...eventProjections];";

/** Creates the patch that runs `statements` for each `projection` when the bundle is loaded. */
export const createProjectionPatch = (statements: string): BundlePatch => [
  PROJECTION_LIST,
  `${PROJECTION_LIST} for (const projection of allProjections) { ${statements} }`,
];

/**
 * Copies the built CLI to a temporary directory, applies `patches`, and returns the command that
 * runs the copy. A concurrent build does not affect the copy.
 */
export function copyCliBundle(patches: readonly BundlePatch[] = []) {
  const directory = createTempDirectory();
  cpSync(dirname(CLI_PATH), directory, { recursive: true });
  writeFileSync(join(directory, "package.json"), JSON.stringify({ type: "module" }));
  // The server does not load the CommonJS chunks, which repeat some of its modules.
  const chunkPaths = readdirSync(join(directory, "chunks"))
    .filter((name) => name.endsWith(".js"))
    .map((name) => join(directory, "chunks", name));
  for (const [text, replacement] of patches) {
    // Has one element for each occurrence of `text`.
    const matchPaths = chunkPaths.flatMap((path) =>
      readFileSync(path, "utf8")
        .split(text)
        .slice(1)
        .map(() => path),
    );
    const [chunkPath] = matchPaths;
    if (!chunkPath || matchPaths.length > 1)
      throw new Error(`Expected one occurrence in the bundle, found ${matchPaths.length}: ${text}`);
    writeFileSync(
      chunkPath,
      readFileSync(chunkPath, "utf8").replace(text, () => replacement),
    );
  }
  return [process.execPath, join(directory, basename(CLI_PATH))];
}
