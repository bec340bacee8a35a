import type { CheckpointEntity } from "../approval/checkpoint/checkpointMachine.ts";
import { isQuestionRequest, isToolGate } from "../approval/checkpoint/gates.ts";
import type { DomainEvent } from "../core/commit.ts";
import { deriveId } from "../core/digest.ts";
import { DAY_MS } from "../core/durations.ts";

export const SETTLING_EVENT_TYPES: ReadonlySet<string> = new Set([
  "checkpoint.decided",
  "checkpoint.timed_out",
  "checkpoint.expired",
]);

const BUCKET_BOUNDS_SECONDS = [
  [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50],
  [1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50].map((minutes) => minutes * 60),
  [1, 1.5, 2, 3, 4, 6, 8, 12, 16].map((hours) => hours * 3600),
].flat();

/** Rounds `durationMs` up to a bucket's bound in seconds, or above the last one to whole days. */
const getBucketBound = (durationMs: number) =>
  BUCKET_BOUNDS_SECONDS.find((seconds) => durationMs <= seconds * 1000) ??
  (Math.ceil(durationMs / DAY_MS) * DAY_MS) / 1000;

/**
 * Describes how one of SETTLING_EVENT_TYPES settled `checkpoint`, or returns undefined if it is not
 * a tool call. `fingerprint` identifies equal prompts, and is empty if a rule decided.
 */
export function toSettledCall(event: DomainEvent, { account, state }: CheckpointEntity) {
  const { ask, createdAt, rev } = state.context;
  if (!isToolGate(ask.gateKind) || isQuestionRequest(ask)) return undefined;
  const decision = event.type === "checkpoint.decided" ? state.context.decision : undefined;
  const isDenied = decision?.verdict === "deny";
  if (decision?.by.type === "rule") {
    const outcome = isDenied ? "ruleDenied" : "ruleApproved";
    return { rev, outcome, fingerprint: "", maxSeconds: null };
  }
  return {
    rev,
    outcome: decision ? (isDenied ? "denied" : "approved") : "unanswered",
    fingerprint: deriveId(account, ask.toolName ?? "", ask.risk?.summary ?? ""),
    // A decision after a reopen has a higher `rev`, and its wait did not start at `createdAt`.
    maxSeconds: decision && rev === 1 ? getBucketBound(decision.at - createdAt) : null,
  };
}
