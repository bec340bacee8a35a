import {
  type DiffLine,
  type FileChange,
  type FileDiff,
  splitLines,
  type TextEdit,
} from "./FileDiff.ts";
import { createDiffDeadline, matchLines } from "./matchLines.ts";
import { isApplyPatch, parseApplyPatch } from "./parseApplyPatch.ts";
import { parseUnifiedPatch } from "./parseUnifiedPatch.ts";

/** An edit does not state its position in the file, so its lines have no numbers. */
function diffEdit({ oldText, newText }: TextEdit, deadline: number) {
  // A final line feed on only one side is a change, which is displayed as an empty line.
  const hasWholeLines = [oldText, newText].every((text) => text === "" || text.endsWith("\n"));
  const splitSide = (text: string) =>
    hasWholeLines || text === "" ? splitLines(text) : text.split("\n");
  const [oldLines, newLines] = [splitSide(oldText), splitSide(newText)];
  const lines: DiffLine[] = [];
  let [oldStart, newStart] = [0, 0];
  function addChangedLines(oldEnd?: number, newEnd?: number) {
    for (const text of oldLines.slice(oldStart, oldEnd)) lines.push({ kind: "removed", text });
    for (const text of newLines.slice(newStart, newEnd)) lines.push({ kind: "added", text });
  }
  for (const [oldIndex, newIndex] of matchLines(oldLines, newLines, deadline)) {
    addChangedLines(oldIndex, newIndex);
    lines.push({ kind: "context", text: newLines[newIndex] ?? "" });
    [oldStart, newStart] = [oldIndex + 1, newIndex + 1];
  }
  addChangedLines();
  return lines;
}

const diffEdits = (edits: readonly TextEdit[], deadline: number) =>
  edits.flatMap((edit, index): DiffLine[] => {
    const heading = edits.length > 1 && `Edit ${index + 1} of ${edits.length}`;
    const text = [heading, edit.note].filter(Boolean).join(" · ");
    return [...(text ? [{ kind: "note", text } as const] : []), ...diffEdit(edit, deadline)];
  });

/** `path` names the file of the hunks that have no file header. It is displayed in any case. */
function parsePatchFiles(patch: string, path: string | undefined): FileDiff[] {
  const files = isApplyPatch(patch) ? parseApplyPatch(patch) : parseUnifiedPatch(patch);
  if (files[0] && files[0].path === undefined) return files.with(0, { ...files[0], path });
  const isPathListed = files.some((file) => path === undefined || file.path === path);
  return isPathListed ? files : [{ path, status: "modified", lines: [] }, ...files];
}

export function toFileDiffs(changes: readonly FileChange[]) {
  const deadline = createDiffDeadline();
  return changes.flatMap((change): FileDiff[] => {
    const { path } = change;
    if ("patch" in change) return parsePatchFiles(change.patch, path);
    if ("edits" in change)
      return [{ path, status: "modified", lines: diffEdits(change.edits, deadline) }];
    const lines = splitLines(change.content).map((text, index): DiffLine => ({
      kind: "added",
      text,
      newNumber: index + 1,
    }));
    return [{ path, status: "written", lines }];
  });
}
