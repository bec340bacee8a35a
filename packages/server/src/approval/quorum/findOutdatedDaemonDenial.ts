import type { StateReader } from "@holdpoint/actors/StateReader";
import { needsVotes } from "@holdpoint/contract/approval/quorum/requirements";
import { CODING_AGENT_HARNESSES } from "@holdpoint/contract/session/SessionSummary";
import type { CheckpointRequest } from "@holdpoint/domain/approval/checkpoint/checkpointEvents";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import { findSession } from "@holdpoint/domain/session/sessionMachine";
import { Effect } from "effect";
import { getClientVersion } from "../../account/credential/CredentialActivityTracker.ts";
import { createRuleDecision } from "../rule/makeRuleEvaluator.ts";

const OUTDATED_DAEMON_REASON =
  "A rule names who must approve this call, and this machine's Holdpoint is too old to enforce that. Upgrade Holdpoint on this machine, and run `holdpoint doctor`.";

/**
 * Returns a denial if `request` needs votes and comes from a daemon that predates rule enforcement.
 * Such a daemon leaves the agent's own prompt open until it receives a decision.
 */
export const findOutdatedDaemonDenial = Effect.fnUntraced(function* (
  reader: StateReader,
  session: AggregateAddress,
  request: CheckpointRequest,
) {
  const ruleId = request.requirements?.find((entry) => entry.ruleId && needsVotes(entry))?.ruleId;
  if (!ruleId) return undefined;
  const { harness = "", enforcement } =
    findSession(reader.getAggregate(session))?.state.context.details ?? {};
  // Only a daemon sends its version, so a program that merely names a coding agent is unaffected.
  const isOutdatedDaemon =
    CODING_AGENT_HARNESSES.includes(harness) && !enforcement && (yield* getClientVersion);
  return isOutdatedDaemon
    ? createRuleDecision(request, [ruleId], [], OUTDATED_DAEMON_REASON)
    : undefined;
});
