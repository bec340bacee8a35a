import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { hasLongPart } from "../call/ToolInputView.tsx";
import { showToast } from "../ui/toast.tsx";
import { setChecked } from "./inboxStore.ts";
import type { InboxItem } from "./InboxItem.ts";

const MAX_BATCH_SEVERITY = 3;
const MAX_SELECT_ALL_COUNT = 50;

/** Returns why `source` cannot be decided in a batch, or undefined if it can. */
export function findBatchExclusion(source: InboxItem["source"]) {
  if (!("checkpointId" in source) || source.contentKind) return "A question needs its own answer.";
  const { gateKind, riskDescriptor, input } = source;
  if (gateKind === "irreversible_ask" || (riskDescriptor?.severity ?? 0) > MAX_BATCH_SEVERITY)
    return "A high-risk call must be decided on its own.";
  if (gateKind !== "human" || !riskDescriptor || source.reopenReason || source.hasBidiControls)
    return "This request must be decided on its own.";
  if (source.quorum?.requirePasskey)
    return "A call that needs a passkey must be approved on its own.";
  if (source.inputTruncated || hasLongPart(input))
    return "A long input must be reviewed on its own.";
  return undefined;
}

export const isBatchApproval = (source: InboxItem["source"]): source is PendingApproval =>
  findBatchExclusion(source) === undefined;

/** Checks the first MAX_SELECT_ALL_COUNT of `items` that can be decided in a batch. */
export function checkBatchItems(items: readonly InboxItem[]) {
  const ids: string[] = [];
  for (const { id, source } of items) {
    if (isBatchApproval(source) && ids.push(id) === MAX_SELECT_ALL_COUNT) break;
  }
  setChecked(ids, true);
  const skippedCount = items.length - ids.length;
  if (ids.length === MAX_SELECT_ALL_COUNT && skippedCount > 0)
    showToast(`Selected the first ${MAX_SELECT_ALL_COUNT}.`);
  else if (skippedCount > 0) showToast(`Skipped ${skippedCount} that must be reviewed separately.`);
}
