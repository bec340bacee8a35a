import type { ApprovalView } from "@holdpoint/contract/approval/ApprovalView";
import { randomInt } from "node:crypto";
import type { Key } from "node:readline";
import type { MemberConnection } from "../connectAsMember.ts";
import { type DecisionRequest, findRefusal } from "../decisions.ts";
import { formatRisk, getRiskStyle, layOutApproval } from "../display/layOutApproval.ts";
import { createClippedRow, createWrappedRows, type Row } from "../display/rows.ts";
import type { ScreenSize } from "./runScreen.ts";

/** The status row, and three rows for the prompt. */
const FOOTER_HEIGHT = 4;
const CODE_COUNT = 90;

type Prompt =
  | { readonly type: "keys"; readonly notice?: string }
  | { readonly type: "code"; readonly isApproved: boolean; readonly code: string; typed: string }
  | { readonly type: "reason"; typed: string }
  | { readonly type: "disabled"; readonly notice: string };

let codeIndex = randomInt(CODE_COUNT);

/** Returns two random digits that differ from the previous result. */
function generateConfirmationCode() {
  codeIndex = (codeIndex + randomInt(1, CODE_COUNT)) % CODE_COUNT;
  return String(10 + codeIndex);
}

const isEnterKey = ({ name }: Key) => name === "return" || name === "enter";

/**
 * A pager for one call, which starts at the top. A decision needs a code that is displayed only
 * after it is requested, so keys that were typed earlier or for another call cannot give one.
 */
export class CallReview {
  readonly approval: ApprovalView;
  readonly #member: Pick<MemberConnection, "url" | "profile">;
  #prompt: Prompt = { type: "keys" };
  #rows: readonly Row[] = [];
  #layoutWidth = 0;
  #pageHeight = 1;
  #offset = 0;
  readonly #displayedIndexes = new Set<number>();

  constructor(member: Pick<MemberConnection, "url" | "profile">, approval: ApprovalView) {
    this.#member = member;
    this.approval = approval;
  }

  /** Keeps the call on the screen, but accepts no further decision. */
  disable(notice: string) {
    this.#prompt = { type: "disabled", notice };
  }

  render({ width, height }: ScreenSize): Row[] {
    if (width !== this.#layoutWidth) {
      this.#rows = layOutApproval(this.#member.url, this.approval, width);
      [this.#layoutWidth, this.#offset] = [width, 0];
      this.#displayedIndexes.clear();
      if (this.#prompt.type === "code") this.#prompt = { type: "keys" };
    }
    const rowCount = this.#rows.length;
    this.#pageHeight = Math.max(height - FOOTER_HEIGHT, 1);
    this.#offset = Math.max(Math.min(this.#offset, rowCount - this.#pageHeight), 0);
    const pageRows = this.#rows.slice(this.#offset, this.#offset + this.#pageHeight);
    for (const index of pageRows.keys()) this.#displayedIndexes.add(this.#offset + index);
    const position = `Rows ${this.#offset + 1}-${this.#offset + pageRows.length} of ${rowCount}`;
    const status = [position, formatRisk(this.approval)].filter(Boolean).join(" · ");
    const footerRows = [
      createClippedRow(status, width, getRiskStyle(this.approval) ?? "inverse"),
      ...this.#listPromptRows(width),
    ];
    return [...pageRows, ...footerRows.slice(0, FOOTER_HEIGHT)].slice(0, height);
  }

  /** Returns a confirmed decision, or "close" if the member leaves without one. */
  handleKey(key: Key): DecisionRequest | "close" | undefined {
    const prompt = this.#prompt;
    const { name, sequence = "" } = key;
    if (prompt.type === "code") {
      prompt.typed += sequence;
      if (prompt.typed === prompt.code) {
        if (prompt.isApproved) return { isApproved: true };
        this.#prompt = { type: "reason", typed: "" };
      } else if (!prompt.code.startsWith(prompt.typed))
        this.#prompt = { type: "keys", notice: "That is not the code. Nothing was decided." };
    } else if (prompt.type === "reason") {
      if (isEnterKey(key)) return { isApproved: false, reason: prompt.typed };
      if (name === "escape") this.#prompt = { type: "keys" };
      else if (name === "backspace") prompt.typed = prompt.typed.replace(/.$/su, "");
      else if (!/\p{Cc}/u.test(sequence)) prompt.typed += sequence;
    } else if (name === "escape" || sequence === "q") return "close";
    else if (prompt.type === "keys" && (sequence === "a" || sequence === "d"))
      this.#prompt = this.#createConfirmation(sequence === "a");
    else this.#scroll(key);
    return undefined;
  }

  #scroll({ name = "", sequence }: Key) {
    const [page, all] = [this.#pageHeight, this.#rows.length];
    const distances: Record<string, number> = {
      down: 1,
      j: 1,
      up: -1,
      k: -1,
      space: page,
      pagedown: page,
      b: -page,
      pageup: -page,
      end: all,
      home: -all,
      g: -all,
    };
    this.#offset += sequence === "G" ? all : (distances[name] ?? 0);
    if (this.#prompt.type === "keys") this.#prompt = { type: "keys" };
  }

  #createConfirmation(isApproved: boolean): Prompt {
    const refusal = findRefusal(this.#member, this.approval, isApproved);
    if (refusal) return { type: "keys", notice: refusal };
    if (isApproved && !this.#displayedIndexes.has(this.#rows.length - 1))
      return { type: "keys", notice: "Read to the end before you approve." };
    return { type: "code", isApproved, code: generateConfirmationCode(), typed: "" };
  }

  #listPromptRows(width: number): Row[] {
    const prompt = this.#prompt;
    const hiddenRowCount = this.#rows.length - this.#displayedIndexes.size;
    const createNoticeRows = (notice: string | false | undefined) =>
      notice ? createWrappedRows(notice, width, "yellow") : [];
    const hiddenRowsNotice =
      hiddenRowCount > 0 && `${hiddenRowCount} rows have not been displayed.`;
    switch (prompt.type) {
      case "code": {
        const verb = prompt.isApproved ? "approve" : "deny";
        const text = `Type ${prompt.code} to ${verb}, or Esc: ${prompt.typed}`;
        return [createClippedRow(text, width, "bold"), ...createNoticeRows(hiddenRowsNotice)];
      }
      case "reason":
        return [
          createClippedRow("Reason (optional). Enter denies, Esc cancels:", width, "bold"),
          ...createWrappedRows(prompt.typed, width).slice(-2),
        ];
      case "disabled":
        return [createClippedRow("q back", width, "bold"), ...createNoticeRows(prompt.notice)];
      case "keys":
        return [
          createClippedRow(
            "a approve  d deny  q back  Space/b page  j/k scroll  G end",
            width,
            "bold",
          ),
          ...createNoticeRows(prompt.notice ?? hiddenRowsNotice),
        ];
    }
  }
}
