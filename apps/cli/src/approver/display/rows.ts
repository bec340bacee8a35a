import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { serializeLosslessJson } from "@holdpoint/contract/core/longNumbers";
import { styleText } from "node:util";
import { escapeTerminalText } from "../../escapeTerminalText.ts";

const LABEL_WIDTH = 10;
/** The label, the gutter, and a margin for terminals that draw the gutter two columns wide. */
const RESERVED_WIDTH = LABEL_WIDTH + 4;
const MIN_TEXT_WIDTH = 8;
const DEFAULT_WIDTH = 100;

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "inverse";

/** One line of a terminal. `text` is safe to print. */
export interface Row {
  readonly text: string;
  readonly style?: Style;
}

/** Text from an agent or a member, with a label that comes from Holdpoint. */
export type Field = readonly [label: string, text: string | undefined, style?: Style];

export const getTerminalWidth = () => process.stdout.columns || DEFAULT_WIDTH;

const escapeLine = (line: string) =>
  escapeHiddenCharacters(line).replaceAll("\t", "⇥ ").replaceAll("\n", "↵");

/**
 * Escapes `line` and splits it into parts of at most `width` columns. Terminals disagree on the
 * width of characters outside ASCII, so each counts as two columns, which none exceeds.
 */
function* wrapLine(line: string, width: number) {
  const text = escapeLine(line);
  let [start, end, usedWidth] = [0, 0, 0];
  for (const character of text) {
    const characterWidth = character < "\u0080" ? 1 : 2;
    if (usedWidth + characterWidth > width) {
      yield text.slice(start, end);
      [start, usedWidth] = [end, 0];
    }
    end += character.length;
    usedWidth += characterWidth;
  }
  yield text.slice(start);
}

/** Returns `line` as a single row, which ends with an ellipsis if it is cut. */
export function createClippedRow(line: string, width: number, style?: Style): Row {
  const [text = "", remainder] = wrapLine(line, Math.max(width - 2, MIN_TEXT_WIDTH));
  return { text: remainder === undefined ? text : `${text}…`, style };
}

export const createWrappedRows = (line: string, width: number, style?: Style): Row[] =>
  Array.from(wrapLine(line, Math.max(width - 1, MIN_TEXT_WIDTH)), (text) => ({ text, style }));

/**
 * Lays out each field to the right of a gutter, so that its text never starts a row and cannot
 * imitate a label or a prompt. `│` starts a line, and `┊` continues one that was wrapped.
 */
export function layOutFields(fields: readonly Field[], width: number) {
  const textWidth = Math.max(width - RESERVED_WIDTH, MIN_TEXT_WIDTH);
  const rows: Row[] = [];
  for (const [fieldLabel, text, style] of fields) {
    let label = fieldLabel;
    for (const line of text?.split("\n") ?? []) {
      let gutter = "│";
      for (const part of wrapLine(line, textWidth)) {
        rows.push({ text: `${label.padEnd(LABEL_WIDTH)}${gutter} ${part}`, style });
        [label, gutter] = ["", "┊"];
      }
    }
  }
  return rows;
}

export const formatRow = ({ text, style }: Row) => (style ? styleText(style, text) : text);

export const printRows = (rows: readonly Row[]) => console.log(rows.map(formatRow).join("\n"));

export const printJson = (value: object) =>
  console.log(escapeTerminalText(serializeLosslessJson(value)));
