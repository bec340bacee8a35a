import { needsVotes } from "@holdpoint/contract/approval/quorum/requirements";
import { isMachineSharedWith } from "../../account/machine/machineAccess.ts";
import { MachineKind } from "../../account/machine/machineMachine.ts";
import type { Aggregate } from "../../core/entity.ts";
import { type CheckpointContext, findVote } from "../checkpoint/checkpointMachine.ts";
import { listRequirements } from "./checkpointRequirements.ts";
import { getAlertLevel } from "./escalation.ts";
import { isInGroups, QuorumTally } from "./QuorumTally.ts";

/**
 * Returns a function that gives a member's alert level for a request of `machineId`, or undefined if
 * they are not alerted. `call` is given if the request is a checkpoint.
 *
 * A call that needs votes alerts the members whose vote is awaited. Any other request alerts those
 * with whom the machine is shared, although owners can read all sessions. So does a call that nobody
 * can approve, which would otherwise wait unnoticed.
 */
export function createAlertLevelFinder(
  account: Aggregate,
  machineId: string,
  call?: CheckpointContext,
): (memberId: string) => number | undefined {
  const tally =
    call && listRequirements(call).some(needsVotes)
      ? new QuorumTally(account, machineId, call)
      : undefined;
  const awaitedIds = tally?.listAwaitedIds() ?? [];
  if (call && (awaitedIds.length > 0 || tally?.isSatisfied())) {
    return (memberId) =>
      awaitedIds.includes(memberId)
        ? getAlertLevel(call, (group) => isInGroups(account, [group], memberId))
        : undefined;
  }
  const machine = account.get(MachineKind, machineId);
  return (memberId) =>
    machine && isMachineSharedWith(machine, memberId) && !(call && findVote(call, memberId))
      ? 0
      : undefined;
}
