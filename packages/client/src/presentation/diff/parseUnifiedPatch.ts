import { parsePatch } from "diff";
import { type DiffLine, type FileDiff, parseHunkLine, splitLines } from "./FileDiff.ts";

const NULL_PATH = "/dev/null";
const HUNK_HEADER_PATTERN = /^@@ -(\d{1,9})(?:,(\d+))? \+(\d{1,9})(?:,(\d+))? @@/;
const GIT_HEADER_PATTERN =
  /^(index |(old|new|new file|deleted file) mode |(dis)?similarity index |(rename|copy) (from|to) |Binary files )/;
/** Matches the header lines that add nothing to a file's paths and status. */
const ROUTINE_HEADER_PATTERN =
  /^(index [\da-f]+\.\.[\da-f]+( 100644| 100755)?|(new|deleted) file mode 100644|similarity index \d+%|=+)$/;

function parseFileHeader(headerLines: readonly string[]): FileDiff {
  const [header] = parsePatch(headerLines.join("\n"));
  const { oldFileName = NULL_PATH, newFileName = NULL_PATH } = header ?? {};
  const hasPrefixes =
    /^(a\/|\/dev\/null$)/.test(oldFileName) && /^(b\/|\/dev\/null$)/.test(newFileName);
  const toPath = (name: string) => (hasPrefixes ? name.replace(/^[ab]\//, "") : name);
  const [oldPath, newPath] = [toPath(oldFileName), toPath(newFileName)];
  const [gitOldPath, gitNewPath] = [
    oldPath === NULL_PATH ? newPath : oldPath,
    newPath === NULL_PATH ? oldPath : newPath,
  ];
  const redundantLines = [
    `diff --git a/${gitOldPath} b/${gitNewPath}`,
    `Index: ${gitNewPath}`,
    `--- ${oldFileName}`,
    `+++ ${newFileName}`,
    ...["rename", "copy"].flatMap((verb) => [`${verb} from ${oldPath}`, `${verb} to ${newPath}`]),
  ];
  const lines = headerLines
    .filter((text) => !redundantLines.includes(text) && !ROUTINE_HEADER_PATTERN.test(text))
    .map((text): DiffLine => ({ kind: "note", text }));
  if (oldPath === NULL_PATH && newPath === NULL_PATH) return { status: "modified", lines };
  if (gitOldPath !== gitNewPath) {
    const status = header?.isCopy ? "copied" : header?.isGit ? "moved" : "modified";
    return { path: newPath, oldPath, status, lines };
  }
  if (header?.isDelete || newPath === NULL_PATH) return { path: oldPath, status: "deleted", lines };
  const isAdded = header?.isCreate || oldPath === NULL_PATH;
  return { path: newPath, status: isAdded ? "added" : "modified", lines };
}

/** The next line number on one side of a hunk, and how many lines its header still promises. */
const createHunkSide = (start?: string, count = "1") => ({
  nextNumber: Number(start),
  remainingCount: start === undefined ? 0 : Number(count),
});

function takeLineNumber(side: ReturnType<typeof createHunkSide>) {
  if (side.remainingCount === 0) return undefined;
  side.remainingCount--;
  return side.nextNumber++;
}

/**
 * Parses a unified or Git patch. jsdiff's `parsePatch` reads only the file headers, because it drops
 * the lines that it does not recognize and rejects a hunk with wrong counts, as models write them.
 */
export function parseUnifiedPatch(patch: string) {
  const sourceLines = splitLines(patch);
  const files: FileDiff[] = [];
  let [oldSide, newSide] = [createHunkSide(), createHunkSide()];
  const startsWith = (index: number, prefix: string) => sourceLines[index]?.startsWith(prefix);
  const hasPathPair = (index: number) => startsWith(index, "--- ") && startsWith(index + 1, "+++ ");

  /** Returns the index after the file header that starts at `start`, or `start` if none does. */
  function findHeaderEnd(start: number) {
    if (startsWith(start, "diff --git ")) {
      let end = start + 1;
      while (GIT_HEADER_PATTERN.test(sourceLines[end] ?? "")) end++;
      return hasPathPair(end) ? end + 2 : end;
    }
    let pairStart = startsWith(start, "Index: ") ? start + 1 : start;
    if (startsWith(pairStart, "====")) pairStart++;
    // A removed `-- a` and an added `++ b` at the end of a hunk also look like a header.
    const completesHunk = oldSide.remainingCount === 1 && newSide.remainingCount === 1;
    const isHeader = start === 0 || (startsWith(pairStart + 2, "@@") && !completesHunk);
    return isHeader && hasPathPair(pairStart) ? pairStart + 2 : start;
  }

  function parseBodyLine(sourceLine: string): DiffLine {
    if (sourceLine.startsWith("@@")) {
      const [, oldStart, oldCount, newStart, newCount] = HUNK_HEADER_PATTERN.exec(sourceLine) ?? [];
      [oldSide, newSide] = [createHunkSide(oldStart, oldCount), createHunkSide(newStart, newCount)];
    }
    const { kind, text } = parseHunkLine(sourceLine);
    if (kind === "note") return { kind, text };
    const oldNumber = kind === "added" ? undefined : takeLineNumber(oldSide);
    const newNumber = kind === "removed" ? undefined : takeLineNumber(newSide);
    return { kind, text, oldNumber, newNumber };
  }

  for (let index = 0; index < sourceLines.length;) {
    const headerEnd = findHeaderEnd(index);
    if (headerEnd > index) {
      files.push(parseFileHeader(sourceLines.slice(index, headerEnd)));
      [oldSide, newSide, index] = [createHunkSide(), createHunkSide(), headerEnd];
    } else {
      if (files.length === 0) files.push({ status: "modified", lines: [] });
      files.at(-1)?.lines.push(parseBodyLine(sourceLines[index++] ?? ""));
    }
  }
  return files;
}
