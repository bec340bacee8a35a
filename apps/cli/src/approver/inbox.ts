import type { ApprovalView, PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { expandQueueRow, listPendingApprovals, resolveApproval } from "./approvalQueue.ts";
import { connectAsMember, type MemberConnection } from "./connectAsMember.ts";
import { formatPreview, getRiskStyle } from "./display/layOutApproval.ts";
import { printApproval, toApprovalJson } from "./display/printApproval.ts";
import {
  createClippedRow,
  getTerminalWidth,
  layOutFields,
  printJson,
  printRows,
} from "./display/rows.ts";
import { runInteractiveInbox } from "./interactive/runInteractiveInbox.ts";
import { isInteractive } from "./interactive/runScreen.ts";
import { listOpenQuestions } from "./openQuestions.ts";
import { printQueueChanges } from "./printQueueChanges.ts";
import { runAbortable } from "./runAbortable.ts";

interface InboxOptions {
  readonly id: string | undefined;
  readonly watch: boolean;
  readonly json: boolean;
}

function printPreviews(approvals: readonly PendingApproval[]) {
  const width = getTerminalWidth();
  printRows([
    ...approvals.map((row) => createClippedRow(formatPreview(row), width, getRiskStyle(row))),
    {
      text: "These are previews. `holdpoint approve ID` shows the whole call first.",
      style: "dim",
    },
  ]);
}

async function printInbox(connection: MemberConnection, json: boolean) {
  const rows = await listPendingApprovals(connection);
  const questions = await listOpenQuestions(connection);
  const approvals: ApprovalView[] = [];
  if (process.stdout.isTTY && !json) {
    if (rows.length > 0) printPreviews(rows);
  } else {
    for (const row of rows) {
      const approval = await expandQueueRow(connection, row);
      if (approval?.status !== "pending") continue;
      if (json) approvals.push(approval);
      else printApproval(connection.url, approval);
    }
  }
  if (json) return printJson({ approvals: approvals.map(toApprovalJson), questions });
  for (const { title, link } of questions)
    printRows(
      layOutFields(
        [
          ["Question", title],
          ["Answer at", link],
        ],
        getTerminalWidth(),
      ),
    );
  if (rows.length + questions.length === 0) console.log("Nothing is waiting.");
}

export const showInbox = ({ id, watch, json }: InboxOptions) =>
  runAbortable(async (signal) => {
    if (id !== undefined && watch) throw new Error("Give either an id or --watch, not both.");
    const connection = await connectAsMember();
    if (watch)
      return isInteractive() && !json
        ? runInteractiveInbox(connection, signal)
        : printQueueChanges(connection, json, signal);
    if (id === undefined) return printInbox(connection, json);
    const approval = await resolveApproval(connection, id);
    return json ? printJson(toApprovalJson(approval)) : printApproval(connection.url, approval);
  });
