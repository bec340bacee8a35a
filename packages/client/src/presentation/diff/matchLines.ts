import { diffArrays } from "diff";

const MAX_EDIT_LENGTH = 2000;
const TIMEOUT_MS = 500;

export const createDiffDeadline = () => Date.now() + TIMEOUT_MS;

function listSharedIndexes(lines: readonly string[], otherLines: readonly string[]) {
  const otherLineSet = new Set(otherLines);
  return lines.flatMap((line, index) => (otherLineSet.has(line) ? [index] : []));
}

/**
 * Returns the ascending index pairs of a longest common subsequence of `oldLines` and `newLines`.
 * It returns no pairs after `deadline`, or if the edit distance exceeds MAX_EDIT_LENGTH.
 */
export function matchLines(
  oldLines: readonly string[],
  newLines: readonly string[],
  deadline = createDiffDeadline(),
) {
  // The search is quadratic in the edit distance, so lines that cannot match are excluded.
  const changes = diffArrays(
    listSharedIndexes(oldLines, newLines),
    listSharedIndexes(newLines, oldLines),
    {
      comparator: (oldIndex, newIndex) => oldLines[oldIndex] === newLines[newIndex],
      maxEditLength: MAX_EDIT_LENGTH,
      timeout: deadline - Date.now(),
    },
  );
  const pairs: (readonly [oldIndex: number, newIndex: number])[] = [];
  let oldIndex = 0;
  for (const { value: indexes, added, removed } of changes ?? []) {
    if (removed) oldIndex = (indexes.at(-1) ?? 0) + 1;
    if (added || removed) continue;
    for (const newIndex of indexes) {
      oldIndex = oldLines.indexOf(newLines[newIndex] ?? "", oldIndex);
      pairs.push([oldIndex++, newIndex]);
    }
  }
  return pairs;
}
