import {
  type FileChange,
  splitLines,
  type TextEdit,
} from "@holdpoint/client/presentation/diff/FileDiff";

const MAX_SHORT_LINE_COUNT = 18;
const MAX_SHORT_LENGTH = 4000;

/** Returns an upper bound on the line count of the edit's diff, without computing the diff. */
function estimateLineCount({ oldText, newText }: TextEdit) {
  const [oldLines, newLines] = [splitLines(oldText), splitLines(newText)];
  let sharedCount = 0;
  for (const index of [0, -1]) {
    for (; oldLines.length > 0 && oldLines.at(index) === newLines.at(index); sharedCount++) {
      oldLines.splice(index, 1);
      newLines.splice(index, 1);
    }
  }
  return sharedCount + oldLines.length + newLines.length;
}

/** Returns whether `change` is too long to display before the member expands it. */
export function isLongChange(change: FileChange) {
  const edits =
    "edits" in change
      ? change.edits
      : [{ oldText: "", newText: "patch" in change ? change.patch : change.content }];
  const sumEdits = (getValue: (edit: TextEdit) => number) =>
    edits.reduce((sum, edit) => sum + getValue(edit), 0);
  return (
    sumEdits(({ oldText, newText }) => oldText.length + newText.length) > MAX_SHORT_LENGTH ||
    sumEdits(estimateLineCount) > MAX_SHORT_LINE_COUNT
  );
}
