import type { ApprovalView } from "@holdpoint/contract/approval/ApprovalView";
import { getBinding } from "../decisions.ts";
import { formatRisk, getRiskStyle, layOutApproval } from "./layOutApproval.ts";
import { getTerminalWidth, layOutFields, printRows } from "./rows.ts";

/** The smallest common terminal height. */
const SHORT_ROW_COUNT = 24;

export const toApprovalJson = (approval: ApprovalView) => ({
  ...approval,
  binding: getBinding(approval),
});

/** Prints the whole of `approval`. A long one ends with its size and risk, as its start scrolls away. */
export function printApproval(url: string, approval: ApprovalView) {
  const width = getTerminalWidth();
  const rows = layOutApproval(url, approval, width);
  const isLong = rows.length > SHORT_ROW_COUNT;
  const trailerRows = layOutFields(
    [
      ["Length", isLong ? `${rows.length} rows. Read them from the top.` : undefined, "yellow"],
      ["Risk", isLong ? formatRisk(approval) : undefined, getRiskStyle(approval)],
      ["Binding", approval.status === "pending" ? getBinding(approval) : undefined, "dim"],
    ],
    width,
  );
  printRows([...rows, ...trailerRows, { text: "" }]);
}
