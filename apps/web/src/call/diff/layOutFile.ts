import {
  alignToCodePoint,
  findChangedRanges,
  pairChangedLines,
  type TextRange,
} from "./changedRanges.ts";
import {
  type DiffLine,
  type FileDiff,
  isChangedLine,
} from "@holdpoint/client/presentation/diff/FileDiff";

const CONTEXT_LINE_COUNT = 3;
const MIN_FOLDED_LINE_COUNT = 4;
/** A longer line continues on further rows, so that no layout handles more text than this. */
const MAX_ROW_LENGTH = 2000;
const LEAD_LENGTH = 20;
const MAX_BLOCK_ROW_COUNT = 50;
const MAX_BLOCK_LENGTH = 4000;

/** The part of a line from `start` to `end`. */
export interface DiffRow {
  readonly line: DiffLine;
  readonly lineIndex: number;
  readonly start: number;
  readonly end: number;
}

/** The unit of rendering. */
export interface RowBlock {
  readonly rows: DiffRow[];
  /** Set if "Next change" stops at this block. */
  readonly startsChange: boolean;
  length: number;
}

/** Consecutive lines that are either all displayed, or all unchanged and folded. */
interface Section {
  readonly isFolded: boolean;
  readonly blocks: RowBlock[];
  lineCount: number;
}

/** Returns the indexes of the context lines that are far from every changed line. */
function findFoldedIndexes(lines: readonly DiffLine[]) {
  const foldedIndexes = new Set<number>();
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    while (lines[end]?.kind === "context") end++;
    const [isAfterChange, isBeforeChange] = [lines[start - 1], lines[end]].map(isChangedLine);
    const foldStart = start + (isAfterChange ? CONTEXT_LINE_COUNT : 0);
    const foldEnd = end - (isBeforeChange ? CONTEXT_LINE_COUNT : 0);
    // Text that borders on no change may not be a patch at all, so it stays visible.
    if ((isAfterChange || isBeforeChange) && foldEnd - foldStart >= MIN_FOLDED_LINE_COUNT)
      for (let index = foldStart; index < foldEnd; index++) foldedIndexes.add(index);
  }
  return foldedIndexes;
}

/** Splits `line` into rows, one of which starts at `breakIndex`. */
function splitIntoRows(line: DiffLine, lineIndex: number, breakIndex = 0) {
  const rows: DiffRow[] = [];
  let start = 0;
  do {
    const maxEnd = start < breakIndex ? breakIndex : line.text.length;
    const end = alignToCodePoint(line.text, Math.min(maxEnd, start + MAX_ROW_LENGTH));
    rows.push({ line, lineIndex, start, end });
    start = end;
  } while (start < line.text.length);
  return rows;
}

function addRow({ blocks }: Section, row: DiffRow, startsChange: boolean) {
  let block = blocks.at(-1);
  if (
    !block ||
    startsChange ||
    block.rows.length >= MAX_BLOCK_ROW_COUNT ||
    block.length >= MAX_BLOCK_LENGTH
  )
    blocks.push((block = { rows: [], startsChange, length: 0 }));
  block.rows.push(row);
  block.length += row.end - row.start;
}

/** Groups every line of `file` into sections and blocks, and counts its changes. */
export function layOutFile(file: FileDiff) {
  const { lines } = file;
  const foldedIndexes = findFoldedIndexes(lines);
  const counterparts = pairChangedLines(lines);
  const rangesByLine = new Map<DiffLine, TextRange[]>();
  function getChangedRanges(line: DiffLine) {
    const ranges = rangesByLine.get(line) ?? findChangedRanges(line, counterparts.get(line));
    rangesByLine.set(line, ranges);
    return ranges;
  }

  const sections: Section[] = [];
  const counts = { added: 0, removed: 0, context: 0, note: 0 };
  let [unchangedRunLength, maxLineNumber] = [Infinity, 0];
  for (const [lineIndex, line] of lines.entries()) {
    const isFolded = foldedIndexes.has(lineIndex);
    let section = sections.at(-1);
    if (section?.isFolded !== isFolded)
      sections.push((section = { isFolded, blocks: [], lineCount: 0 }));
    section.lineCount++;
    const startsChange = isChangedLine(line) && unchangedRunLength >= CONTEXT_LINE_COUNT;
    // In a line of several rows, navigation stops just before the difference.
    const [range] = line.text.length > MAX_ROW_LENGTH ? getChangedRanges(line) : [];
    const breakIndex = range && alignToCodePoint(line.text, Math.max(0, range[0] - LEAD_LENGTH));
    const stopIndex = breakIndex ?? (startsChange ? 0 : undefined);
    for (const row of splitIntoRows(line, lineIndex, breakIndex))
      addRow(section, row, row.start === stopIndex);
    counts[line.kind]++;
    maxLineNumber = Math.max(maxLineNumber, line.oldNumber ?? 0, line.newNumber ?? 0);
    if (isChangedLine(line)) unchangedRunLength = 0;
    else unchangedRunLength += line.kind === "note" ? Infinity : 1;
  }
  const stopCount = sections
    .flatMap(({ blocks }) => blocks)
    .filter(({ startsChange }) => startsChange).length;
  return { ...file, sections, counts, stopCount, maxLineNumber, getChangedRanges };
}

export type FileLayout = ReturnType<typeof layOutFile>;
