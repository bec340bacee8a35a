import type {
  Checkpoint,
  ExecutionOutcome,
} from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import { hash, randomUUID } from "node:crypto";
import type { ApprovalResult, ApprovedResult } from "../approval/ApprovalResult.ts";
import {
  type CheckpointHandle,
  createCheckpointHandle,
} from "../approval/createCheckpointHandle.ts";
import { formatQuorumApprovers } from "../presentation/quorumLabels.ts";
import { withDeadline } from "../withDeadline.ts";
import { type SdkContext, noop, CLEANUP_TIMEOUT_MS } from "./SdkContext.ts";
import type { Approval, ApprovalOptions, Refused } from "./types.ts";

const MAX_TEXT_LENGTH = 2000;
/** Added to the client's timeout so that a reachable server enforces the deadline first. */
const DEADLINE_GRACE_MS = 1000;

const TIMEOUT_RESULT: Refused = {
  approved: false,
  status: "unanswered",
  reason: "Nobody answered in time.",
  notes: [],
};

// Errors are ignored: the tool has already run, and an unreported outcome is correctly displayed as
// "unconfirmed".
const tryReportOutcome = (handle: CheckpointHandle, outcome: ExecutionOutcome) =>
  handle.report(outcome).then(noop, noop);

async function claimApproval<Input>(
  handle: CheckpointHandle,
  result: ApprovedResult,
): Promise<Approval<Input>> {
  if (!(await handle.claim())) {
    if (await handle.isDecisionInvalidated()) return finalizeApproval(handle, await handle.wait());
    const reason = "Its approval was already used, so it may have run before.";
    return { approved: false, status: "spent", reason, notes: [] };
  }
  return {
    approved: true,
    input: result.input as Input,
    edited: result.isEdited,
    approvedBy: result.approvedBy,
    notes: result.steers,
    report: (disposition, detail) =>
      tryReportOutcome(handle, { disposition, detail: detail?.slice(0, MAX_TEXT_LENGTH) }),
  };
}

/** Converts `result` to the SDK's published shape. Claims an approval, and reports a denial's outcome. */
async function finalizeApproval<Input>(
  handle: CheckpointHandle,
  result: ApprovalResult,
): Promise<Approval<Input>> {
  switch (result.type) {
    case "approved":
      return claimApproval(handle, result);
    case "denied": {
      await tryReportOutcome(handle, { disposition: "denied" });
      const status = result.isTimeout ? "unanswered" : "denied";
      const { reason, deniedBy, steers: notes } = result;
      return { approved: false, status, reason, deniedBy, notes };
    }
    case "stopped":
    case "expired":
      return { approved: false, status: "unanswered", reason: result.reason, notes: result.steers };
  }
}

/** The values with which another process can find and withdraw a checkpoint. */
export interface CallIdentity {
  readonly token: string;
  readonly toolCallId: string;
}

/**
 * Implements `Session.requestApproval`. The checkpoint is withdrawn on a timeout or an abort.
 * `onBeforeOpen` is called after the session is registered, and before the checkpoint exists.
 */
export function requestApproval<Input>(
  { client, url, sessionId, outageCallbacks, registerSession, turnStorage }: SdkContext,
  toolName: string,
  input: Input,
  options: ApprovalOptions = {},
  onBeforeOpen?: (call: CallIdentity) => void,
): Promise<Approval<Input>> {
  const { irreversible, reason, cwd, key, timeoutMs = Infinity, signal } = options;
  const { turnId, signal: turnSignal } = turnStorage.getStore() ?? {};
  const signals = [signal, turnSignal];
  const token = key && hash("sha256", key, "base64url");
  const checkpointRequest = {
    token: token || undefined,
    sessionId,
    gateKind: irreversible ? "irreversible_ask" : "human",
    toolName,
    toolCallId: key || randomUUID(),
    // A deep copy, so that the approved input runs even if the caller mutates `input` while
    // waiting.
    input: input === undefined ? undefined : (JSON.parse(JSON.stringify(input)) as unknown),
    // A request with a `key` must be identical on every send, so it has no `turnId` or `deadline`.
    turnId: key ? undefined : turnId,
    deadline: key || timeoutMs === Infinity ? undefined : Math.ceil(Date.now() + timeoutMs),
    context: { cwd, lastMessage: reason?.slice(0, MAX_TEXT_LENGTH) || undefined },
    group: options.group,
    requiredApprovalCount: options.requiredApprovalCount,
    allowEdits: options.allowEdits,
  } as const;
  let hasReportedPending = false;
  function reportPending({ checkpointId, quorum }: Checkpoint) {
    if (hasReportedPending) return;
    hasReportedPending = true;
    options.onPending?.({
      url: `${url.replace(/\/+$/, "")}/approvals/${checkpointId}`,
      requirement: formatQuorumApprovers(quorum),
      warning: quorum?.unsatisfiableReason,
    });
  }

  return withDeadline(timeoutMs + DEADLINE_GRACE_MS, signals, async (timeoutSignal) => {
    let handle: CheckpointHandle | undefined;
    try {
      await registerSession({ signal: timeoutSignal });
      handle = createCheckpointHandle(client, checkpointRequest, {
        ...outageCallbacks,
        signal: timeoutSignal,
        onPending: reportPending,
      });
      onBeforeOpen?.({ token: handle.token, toolCallId: checkpointRequest.toolCallId });
      return await finalizeApproval<Input>(handle, await handle.wait());
    } catch (error) {
      if (!timeoutSignal.aborted) throw error;
      await handle?.withdraw("withdrawn", CLEANUP_TIMEOUT_MS).catch(noop);
      for (const callerSignal of signals) callerSignal?.throwIfAborted();
      return TIMEOUT_RESULT;
    }
  });
}
