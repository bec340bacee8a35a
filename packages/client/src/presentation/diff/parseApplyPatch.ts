import { type FileDiff, parseHunkLine, splitLines } from "./FileDiff.ts";

const STATUS_BY_ACTION: Record<string, FileDiff["status"]> = {
  "Add File": "added",
  "Update File": "modified",
  "Delete File": "deleted",
};
const HEADER_PATTERN = /^\s*\*\*\* ((?:Add|Update|Delete) File|Move to):(.*)$/s;
const ENVELOPE_PATTERN = /^\*\*\* (Begin|End) Patch\s*$/;

export const isApplyPatch = (patch: string) =>
  /^\s*\*\*\* Begin Patch|(^|\n)\*\*\* (Add|Update|Delete) File:/.test(patch);

/**
 * Parses the `*** Begin Patch` format of Codex and OpenCode. Its hunks state no positions, so only
 * the lines of an added file have numbers. An unrecognized line becomes a note.
 */
export function parseApplyPatch(patch: string) {
  const files: FileDiff[] = [];
  let addedLineCount = 0;
  for (const sourceLine of splitLines(patch)) {
    const file = files.at(-1);
    const isUpdate = file?.path !== undefined && ["modified", "moved"].includes(file.status);
    const [, action = "", path = ""] = HEADER_PATTERN.exec(sourceLine) ?? [];
    // Within an update, agents read an indented header either as context or as a header.
    const isHeader = action !== "" && !(isUpdate && /^\s/.test(sourceLine));
    const status = isHeader && STATUS_BY_ACTION[action];
    if (status) {
      files.push({ path: path.trim(), status, lines: [] });
      addedLineCount = 0;
    } else if (isHeader && isUpdate && file.status === "modified") {
      Object.assign(file, { status: "moved", oldPath: file.path, path: path.trim() });
    } else if (!ENVELOPE_PATTERN.test(sourceLine) && (isUpdate || sourceLine !== "")) {
      const line = action
        ? ({ kind: "note", text: sourceLine } as const)
        : parseHunkLine(sourceLine);
      if (!file) files.push({ status: "modified", lines: [line] });
      else if (file.status === "added" && line.kind === "added")
        file.lines.push({ ...line, newNumber: ++addedLineCount });
      else if (sourceLine !== "@@" || file.lines.length > 0) file.lines.push(line);
    }
  }
  return files;
}
