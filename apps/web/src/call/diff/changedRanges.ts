import { diffWordsWithSpace } from "diff";
import type { DiffLine } from "@holdpoint/client/presentation/diff/FileDiff";

export type TextRange = readonly [start: number, end: number];

/** Longer lines are compared only by their common prefix and suffix. */
const MAX_WORD_DIFF_LENGTH = 1000;
const MAX_WORD_EDIT_LENGTH = 60;
/** Lines with less in common are unrelated, and marks in them would be noise. */
const MIN_SIMILARITY = 0.4;
const MAX_PAIRING_DISTANCE = 8;

/** Returns `index`, or the index before it if `index` would split a surrogate pair. */
export const alignToCodePoint = (text: string, index: number) =>
  (text.codePointAt(index - 1) ?? 0) > 0xff_ff ? index - 1 : index;

/** Returns the lengths of the common prefix and of the common suffix after it. */
function measureAffixes(text: string, otherText: string) {
  const maxLength = Math.min(text.length, otherText.length);
  let [prefixLength, suffixLength] = [0, 0];
  while (prefixLength < maxLength && text[prefixLength] === otherText[prefixLength]) prefixLength++;
  while (
    prefixLength + suffixLength < maxLength &&
    text.at(-1 - suffixLength) === otherText.at(-1 - suffixLength)
  )
    suffixLength++;
  return [prefixLength, suffixLength] as const;
}

function measureSimilarity(text: string, otherText: string) {
  const [trimmed, otherTrimmed] = [text.trim(), otherText.trim()];
  const [prefixLength, suffixLength] = measureAffixes(trimmed, otherTrimmed);
  return (prefixLength + suffixLength) / Math.max(trimmed.length, otherTrimmed.length, 1);
}

/** Maps each removed line to the added line that replaces it, and the reverse. */
export function pairChangedLines(lines: readonly DiffLine[]) {
  const counterparts = new Map<DiffLine, DiffLine>();
  function pairRun(removedLines: DiffLine[], addedLines: DiffLine[]) {
    let start = 0;
    for (const removed of removedLines) {
      const offset =
        removedLines.length === addedLines.length
          ? 0
          : addedLines
              .slice(start, start + MAX_PAIRING_DISTANCE)
              .findIndex(({ text }) => measureSimilarity(removed.text, text) >= MIN_SIMILARITY);
      const added = offset >= 0 && addedLines[start + offset];
      if (added) counterparts.set(removed, added).set(added, removed);
      start += offset + 1;
    }
  }
  let run = { removed: [] as DiffLine[], added: [] as DiffLine[] };
  for (const line of [...lines, undefined]) {
    if (line?.kind === "removed" || line?.kind === "added") run[line.kind].push(line);
    else {
      pairRun(run.removed, run.added);
      run = { removed: [], added: [] };
    }
  }
  return counterparts;
}

function findChangedTokens(line: DiffLine, counterpart: DiffLine) {
  const isAdded = line.kind === "added";
  const [oldLine, newLine] = isAdded ? [counterpart, line] : [line, counterpart];
  const changes = diffWordsWithSpace(oldLine.text, newLine.text, {
    maxEditLength: MAX_WORD_EDIT_LENGTH,
  });
  const ranges: TextRange[] = [];
  let [start, commonLength] = [0, 0];
  for (const { value, added, removed } of changes ?? []) {
    if (isAdded ? removed : added) continue;
    const end = start + value.length;
    const previous = ranges.at(-1);
    if (!added && !removed) commonLength += value.trim().length;
    else if (previous && line.text.slice(previous[1], start).trim() === "")
      ranges[ranges.length - 1] = [previous[0], end];
    else ranges.push([start, end]);
    start = end;
  }
  const shorterLength = Math.min(oldLine.text.trim().length, newLine.text.trim().length);
  return commonLength >= shorterLength * MIN_SIMILARITY ? ranges : [];
}

/** Returns the ranges of `line` that differ from `counterpart`. */
export function findChangedRanges(line: DiffLine, counterpart: DiffLine | undefined): TextRange[] {
  if (!counterpart) return [];
  const { text } = line;
  if (Math.max(text.length, counterpart.text.length) <= MAX_WORD_DIFF_LENGTH)
    return findChangedTokens(line, counterpart);
  const [prefixLength, suffixLength] = measureAffixes(text, counterpart.text);
  if (prefixLength + suffixLength === 0) return [];
  const end = text.length - suffixLength;
  return [[alignToCodePoint(text, prefixLength), end + (end - alignToCodePoint(text, end))]];
}
