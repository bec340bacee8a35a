import type { Client } from "@holdpoint/client/http/createClient";
import type { OpenCheckpointRequest } from "@holdpoint/contract/approval/checkpoint/CheckpointsApi";
import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";

export const SESSION_COUNT = 256;

/**
 * Returns the checkpoint fields for tool call `index`. Each command is a distinct shell pipeline
 * that the server must parse.
 */
export const createToolCallFields = (index: number) => ({
  sessionId: `session ${index % SESSION_COUNT}`,
  input: { command: `npm test -- --shard=${index} | tee test.log`, description: "Run tests" },
});

/**
 * Opens a checkpoint, waits on it, approves it and reports the outcome. Returns the milliseconds
 * from sending the decision until the long poll returns.
 */
export async function runRoundTrip(
  machine: Client,
  approver: Client,
  fields: Partial<OpenCheckpointRequest>,
) {
  const checkpoint = await openTestCheckpoint(machine, fields);
  const sentAt = performance.now();
  const wakeLatency = checkpoint.pollCheckpoint(25).then(({ decision }) => {
    if (decision?.decision !== "approve")
      throw new Error(
        `The long poll on checkpoint ${checkpoint.checkpointId} returned no approval.`,
      );
    return performance.now() - sentAt;
  });
  const [wakeLatencyMs] = await Promise.all([wakeLatency, checkpoint.decide(approver)]);
  await machine.call("POST /v1/checkpoints/:checkpointId/outcome", {
    ...checkpoint.agentRequest,
    body: { disposition: "executed" },
  });
  return wakeLatencyMs;
}
