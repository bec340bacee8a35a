import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { escapeTerminalLine } from "../escapeTerminalText.ts";
import { expandQueueRow, findApproval, followQueue } from "./approvalQueue.ts";
import type { MemberConnection } from "./connectAsMember.ts";
import { describeSettlement } from "./decisions.ts";
import { printApproval, toApprovalJson } from "./display/printApproval.ts";
import { getTerminalWidth, layOutFields, printJson, printRows } from "./display/rows.ts";

const getVersion = ({ rev, quorum }: PendingApproval) => JSON.stringify([rev, quorum]);

/** Prints each request that arrives, changes or is settled, until `signal` aborts or stdout closes. */
export async function printQueueChanges(
  connection: MemberConnection,
  json: boolean,
  signal: AbortSignal,
) {
  const printedVersions = new Map<string, string>();
  let isSynced = false;
  let pendingOutput = Promise.resolve();

  async function printSettlement(checkpointId: string) {
    const approval = await findApproval(connection, checkpointId);
    const message = (approval && describeSettlement(approval)) ?? "No longer in your inbox.";
    const { status, decision } = approval ?? {};
    if (json) printJson({ event: "settled", checkpointId, status, decision, message });
    else printRows(layOutFields([["Settled", `${checkpointId}  ${message}`]], getTerminalWidth()));
  }

  // `printedVersions` changes only after printing, so the next heartbeat retries a failed request.
  async function printDifferences(queue: ReadonlyMap<string, PendingApproval>) {
    for (const checkpointId of printedVersions.keys()) {
      if (queue.has(checkpointId)) continue;
      await printSettlement(checkpointId);
      printedVersions.delete(checkpointId);
    }
    for (const [checkpointId, row] of queue) {
      if (signal.aborted || printedVersions.get(checkpointId) === getVersion(row)) continue;
      const approval = await expandQueueRow(connection, row);
      if (approval?.status !== "pending") continue;
      if (json) printJson({ event: "pending", approval: toApprovalJson(approval) });
      else printApproval(connection.url, approval);
      printedVersions.set(checkpointId, getVersion(row));
    }
    if (json && !isSynced) printJson({ event: "synced" });
    isSynced = true;
  }

  const outputController = new AbortController();
  process.stdout.on("error", () => outputController.abort());
  await followQueue(
    connection,
    {
      onSync(queue) {
        pendingOutput = pendingOutput
          .then(() => printDifferences(queue))
          .catch((error) => console.error(escapeTerminalLine(getErrorMessage(error))));
      },
      onDisconnect() {
        isSynced = false;
        console.error("The connection is lost. Reconnecting…");
      },
    },
    AbortSignal.any([signal, outputController.signal]),
  );
}
