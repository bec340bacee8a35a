import type { Requirement } from "./Requirement.ts";

/**
 * Returns the requirement fields of `source` that differ from their defaults, or undefined if there
 * are none. Equivalent requirements give equal results.
 */
export function extractRequirement(source: Requirement): Requirement | undefined {
  const { group, requiredApprovalCount = 1, timeoutSeconds, escalation = [] } = source;
  const requirement: Requirement = {
    ...(group !== undefined && { group }),
    ...(requiredApprovalCount > 1 && { requiredApprovalCount }),
    ...(source.allowSelfApproval === false && { allowSelfApproval: false }),
    ...(source.allowEdits === false && requiredApprovalCount === 1 && { allowEdits: false }),
    ...(timeoutSeconds !== undefined && { timeoutSeconds }),
    ...(source.requirePasskey && { requirePasskey: true }),
    ...(escalation.length > 0 && {
      escalation: escalation.toSorted((a, b) => a.afterMinutes - b.afterMinutes),
    }),
  };
  return Object.keys(requirement).length > 0 ? requirement : undefined;
}

/** Lists the names of the groups that `requirement` refers to, including its escalation steps. */
export const listGroupNames = ({ group, escalation = [] }: Requirement) => [
  ...(group === undefined ? [] : [group]),
  ...escalation.map((step) => step.group),
];

/** Whether `requirement` depends on who approves, and not only on the input or the time. */
export const needsVotes = (requirement: Requirement) =>
  listGroupNames(requirement).length > 0 ||
  (requirement.requiredApprovalCount ?? 1) > 1 ||
  requirement.allowSelfApproval === false ||
  requirement.requirePasskey === true;
