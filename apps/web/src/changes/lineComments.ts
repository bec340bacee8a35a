import type { DiffLine } from "@holdpoint/client/presentation/diff/FileDiff";

export interface LineReference {
  readonly path: string;
  /** A removed line is numbered in the old file, and any other in the new file. */
  readonly isRemoved: boolean;
  readonly lineNumber: number;
  readonly code: string;
}

export interface LineComment extends LineReference {
  readonly id: string;
  readonly text: string;
}

const MAX_QUOTE_LENGTH = 300;

export function findLineReference(path: string, line: DiffLine): LineReference | undefined {
  const lineNumber = line.newNumber ?? line.oldNumber;
  if (lineNumber === undefined) return undefined;
  return { path, isRemoved: line.kind === "removed", lineNumber, code: line.text };
}

const hasSameCode = (left: LineReference, right: LineReference) =>
  left.path === right.path && left.isRemoved === right.isRemoved && left.code === right.code;

export const isSameLine = (left: LineReference, right: LineReference) =>
  left.lineNumber === right.lineNumber && hasSameCode(left, right);

/** Returns the number of the nearest of `lines` that has the commented code. */
export const findCurrentLineNumber = (comment: LineReference, lines: readonly LineReference[]) =>
  lines
    .filter((line) => hasSameCode(line, comment))
    .map(({ lineNumber }) => lineNumber)
    .sort((a, b) => Math.abs(a - comment.lineNumber) - Math.abs(b - comment.lineNumber))[0];

export const formatLocation = ({ path, lineNumber, isRemoved }: LineReference) =>
  `${path}:${lineNumber}${isRemoved ? " (removed line)" : ""}`;

export function formatQuote(code: string) {
  const characters = [...code.trim()];
  const ellipsis = characters.length > MAX_QUOTE_LENGTH ? "…" : "";
  return characters.slice(0, MAX_QUOTE_LENGTH).join("") + ellipsis;
}

export const sortComments = (comments: readonly LineComment[]) =>
  comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.lineNumber - b.lineNumber);

export const formatReviewPrompt = (comments: readonly LineComment[], summary: string) =>
  [
    summary.trim() || "Address these review comments on the changes.",
    ...sortComments(comments).map(
      (comment) => `${formatLocation(comment)}\n> ${formatQuote(comment.code)}\n\n${comment.text}`,
    ),
  ].join("\n\n");
