import type { StateReader } from "@holdpoint/actors/StateReader";
import { extractRequirement } from "@holdpoint/contract/approval/quorum/requirements";
import type { CheckpointRequirement } from "@holdpoint/domain/approval/checkpoint/checkpointEvents";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import { findMachineRule } from "../rule/findMachineRule.ts";

/**
 * Lists the requirements of the active rules `ruleIds`, which the machine `machineId` has matched.
 * Only the machine can resolve a symbolic link in a rule's directory.
 */
export const listReportedRequirements = (
  reader: StateReader,
  session: AggregateAddress,
  machineId: string,
  ruleIds: readonly string[],
) =>
  ruleIds.flatMap((ruleId): CheckpointRequirement | [] => {
    const rule = findMachineRule(reader, session, machineId, ruleId)?.state;
    const requirement = rule?.value === "active" && extractRequirement(rule.context);
    return requirement ? { ruleId, ...requirement } : [];
  });
