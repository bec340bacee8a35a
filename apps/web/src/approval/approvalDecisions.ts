import { type DecisionDetails, postDecision } from "@holdpoint/client/approval/postDecision";
import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import type { Decision } from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type { Quorum } from "@holdpoint/contract/approval/quorum/Quorum";
import { listProgressLabels } from "@holdpoint/client/presentation/quorumLabels";
import { callApi, toUndefinedIfNotFound } from "../api/api.ts";
import { type SubmissionOutcome, sendAndVerify, withIdempotencyKey } from "../api/submission.ts";
import { applyOwnVote, removeSettledApproval } from "../inbox/queueStore.ts";
import { withPasskey } from "../passkey/withPasskey.ts";
import { appendReleaseCounts } from "@holdpoint/client/presentation/ruleLabels";
import {
  describeDecision,
  fetchSettlement,
  formatApprovalName,
  formatVerdict,
  isOwnDecision,
} from "./approvalSettlement.ts";

const serializeDetails = ({ reason, updatedInput, answer }: DecisionDetails | Decision) =>
  JSON.stringify([reason, updatedInput, answer]);

function recordVote(approval: PendingApproval, quorum: Quorum | undefined): SubmissionOutcome {
  if (quorum) applyOwnVote(approval, quorum);
  const progress = quorum ? `: ${listProgressLabels(quorum).join(", ")}` : "";
  return {
    isApplied: true,
    isAwaitingOthers: true,
    message: `Your approval is recorded${progress}`,
  };
}

/** Returns the outcome of a vote whose response was lost, if the server has recorded it. */
async function findRecordedVote(approval: PendingApproval) {
  const params = { id: approval.checkpointId };
  const { quorum } = await callApi("GET /v1/approvals/:id", { params });
  return quorum?.voteRefusal?.code === "already_voted" ? recordVote(approval, quorum) : undefined;
}

/**
 * Submits a decision and returns what the server recorded. After a lost response, it resolves only
 * once the server can be asked. Throws if the server has recorded neither a decision nor a vote.
 */
async function submitDecision(
  approval: PendingApproval,
  isApproved: boolean,
  details: DecisionDetails,
  canPrompt = true,
) {
  const promptLabels = {
    title: "Approve with your passkey",
    subject: formatApprovalName(approval),
  };
  const sendDecision = (assertion?: DecisionDetails["assertion"]) =>
    postDecision(callApi, approval, isApproved, { ...details, assertion });
  const outcome = await sendAndVerify<SubmissionOutcome>(
    async () => {
      const { decision, quorum, released } = await (canPrompt
        ? withPasskey(promptLabels, sendDecision)
        : sendDecision());
      if (!decision) return recordVote(approval, quorum);
      // The server also accepts a repetition of another member's decision, and creates its rule.
      if (!isOwnDecision(decision)) {
        const description = describeDecision(approval, decision);
        return details.remember
          ? {
              isApplied: true,
              message: `${description} ${appendReleaseCounts("Rule added", released)}`,
            }
          : { isApplied: false, message: description };
      }
      const verdict = details.remember
        ? "Approved and rule added"
        : formatVerdict(approval, decision);
      const message = appendReleaseCounts(verdict, released);
      return { isApplied: true, message };
    },
    async (isResponseLost) => {
      const settlement = await fetchSettlement(approval);
      if (!settlement) return isApproved ? findRecordedVote(approval) : undefined;
      const { decision } = settlement;
      if (
        isResponseLost &&
        decision &&
        isOwnDecision(decision) &&
        isApproved !== ["deny", "reject"].includes(decision.decision) &&
        serializeDetails(decision) === serializeDetails(details)
      )
        return { isApplied: true, message: formatVerdict(approval, decision) };
      return { isApplied: false, message: settlement.description };
    },
  );
  if (!outcome.isAwaitingOthers) removeSettledApproval(approval);
  return outcome;
}

/** If the call needs a passkey, prompts for one or, without `canPrompt`, throws. */
export const approveRequest = (
  approval: PendingApproval,
  details: DecisionDetails = {},
  { canPrompt = true } = {},
) => submitDecision(approval, true, details, canPrompt);

export const denyRequest = (approval: PendingApproval, reason?: string) =>
  submitDecision(approval, false, { reason: reason?.trim() || undefined });

/** Queues `text` for delivery with the decision on `approval`. */
export const steerRequest = (approval: PendingApproval, text: string) =>
  withIdempotencyKey(`steer ${approval.checkpointId}`, text, (inputId) => {
    const params = { id: approval.checkpointId };
    const queuedOutcome = { isApplied: true, message: "Queued for delivery with your decision" };
    return sendAndVerify<SubmissionOutcome>(
      () =>
        callApi("POST /v1/approvals/:id/steer", { params, body: { text, inputId } }).then(
          () => queuedOutcome,
        ),
      async () => {
        const current = await callApi("GET /v1/approvals/:id", { params }).catch(
          toUndefinedIfNotFound,
        );
        if (current?.steers.some((steer) => steer.inputId === inputId)) return queuedOutcome;
        const settlement = await fetchSettlement(approval);
        return settlement && { isApplied: false, message: settlement.description };
      },
    );
  });
