import type {
  AgentExpiryReason,
  Checkpoint,
  ExecutionOutcome,
} from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type { OpenCheckpointRequest } from "@holdpoint/contract/approval/checkpoint/CheckpointsApi";
import { MAX_WAIT_SECONDS } from "@holdpoint/contract/core/limits";
import type { Client } from "../http/createClient.ts";
import { type RetryOptions, withRetry } from "../http/withRetry.ts";
import { toApprovalResult } from "./ApprovalResult.ts";

/**
 * The body that opens a checkpoint. Passing an earlier process's `token` resumes its checkpoint.
 */
export type ResumableCheckpointRequest = Omit<OpenCheckpointRequest, "token"> & {
  readonly token?: string;
};

interface CheckpointHandleOptions extends RetryOptions {
  readonly onPending?: (checkpoint: Checkpoint) => void;
}

const SHUTDOWN_TIMEOUT_MS = 10_000;

/**
 * Creates a handle to the checkpoint of one tool call. No request is sent until a method is called.
 * An abort of `options.signal` or a permanent API error rejects the method and leaves the
 * checkpoint unchanged. Callers must not treat a rejection as an approval.
 */
export function createCheckpointHandle(
  client: Pick<Client, "call">,
  checkpointRequest: ResumableCheckpointRequest,
  { onPending, ...options }: CheckpointHandleOptions = {},
) {
  const token = checkpointRequest.token ?? crypto.randomUUID();
  const defaultClaimId = crypto.randomUUID();
  const callWithRetry = withRetry(client, options);
  // Outcome reports and withdrawals must be sent even after an abort, so they ignore
  // `options.signal` and stop retrying after `retryTimeoutMs`.
  const createNonAbortableCall = (retryTimeoutMs: number) =>
    withRetry(client, { ...options, signal: undefined, retryTimeoutMs });
  let openedCheckpoint: Checkpoint | undefined;

  const openCheckpoint = async (call = callWithRetry) =>
    (openedCheckpoint ??= await call("POST /v1/checkpoints", {
      body: { ...checkpointRequest, token },
    }));

  const getRequestTarget = async (call = callWithRetry) => ({
    params: { checkpointId: (await openCheckpoint(call)).checkpointId },
    headers: { "checkpoint-token": token },
  });

  return {
    token,
    open: () => openCheckpoint(),

    /**
     * Opens the checkpoint if necessary, and long-polls until it is no longer pending. Calls
     * `options.onPending` before each poll.
     */
    async wait() {
      let checkpoint = await openCheckpoint();
      const request = { ...(await getRequestTarget()), query: { waitSeconds: MAX_WAIT_SECONDS } };
      while (checkpoint.status === "pending") {
        onPending?.(checkpoint);
        checkpoint = await callWithRetry("GET /v1/checkpoints/:checkpointId", request);
      }
      openedCheckpoint = checkpoint;
      return toApprovalResult(checkpoint, checkpointRequest);
    },

    /**
     * Call it after a refused claim. Returns true if the decision was invalidated, such as by the
     * removal of a voter, in which case `wait` returns the next decision.
     */
    async isDecisionInvalidated() {
      const { rev } = await openCheckpoint();
      const request = { ...(await getRequestTarget()), query: {} };
      openedCheckpoint = await callWithRetry("GET /v1/checkpoints/:checkpointId", request);
      return openedCheckpoint.rev > rev;
    },

    /** Returns true if `claimId` holds the checkpoint's single claim, and so may run the call. */
    async claim(claimId: string = defaultClaimId) {
      const request = { ...(await getRequestTarget()), body: { claimId } };
      return (await callWithRetry("POST /v1/checkpoints/:checkpointId/claim", request)).claimed;
    },

    async report(outcome: ExecutionOutcome, retryTimeoutMs = SHUTDOWN_TIMEOUT_MS) {
      const call = createNonAbortableCall(retryTimeoutMs);
      const request = { ...(await getRequestTarget(call)), body: outcome };
      return (await call("POST /v1/checkpoints/:checkpointId/outcome", request)).result;
    },

    /** Expires the checkpoint with `reason`. Returns false if it was no longer pending. */
    async withdraw(
      reason: typeof AgentExpiryReason.Type = "withdrawn",
      retryTimeoutMs = SHUTDOWN_TIMEOUT_MS,
    ) {
      const call = createNonAbortableCall(retryTimeoutMs);
      const request = { ...(await getRequestTarget(call)), query: { reason } };
      return (await call("POST /v1/checkpoints/:checkpointId/expire", request)).expired;
    },
  };
}

export type CheckpointHandle = ReturnType<typeof createCheckpointHandle>;
