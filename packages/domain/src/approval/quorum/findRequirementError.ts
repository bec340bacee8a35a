import type { Requirement } from "@holdpoint/contract/approval/quorum/Requirement";
import { extractRequirement } from "@holdpoint/contract/approval/quorum/requirements";
import type { RuleDefinition } from "@holdpoint/contract/approval/rule/Rule";
import { countGroupApprovers } from "../../account/group/groupMachine.ts";
import { isApprover, MemberKind } from "../../account/member/memberMachine.ts";
import type { Aggregate } from "../../core/entity.ts";

export interface RequirementError {
  /** The path of the invalid field in the rule. */
  readonly path: readonly (string | number)[];
  readonly message: string;
}

const describeUnknownGroup = (name: string) => `No group is named ${JSON.stringify(name)}`;

const describeShortfall = (
  { group, requiredApprovalCount = 1 }: Requirement,
  approverCount: number,
) =>
  `The rule needs ${requiredApprovalCount} of the members of ${group === undefined ? "the account" : `the group ${JSON.stringify(group)}`}, and ${approverCount} may approve`;

/**
 * Returns why no call could meet the requirement of `rule`, as a member typed it.
 * `countApprovers` returns the number of a group's members who may approve, or undefined if
 * there is no such group.
 */
export function findRequirementError(
  rule: RuleDefinition,
  countApprovers: (name: string) => number | undefined,
): RequirementError | undefined {
  const { effect, group, requiredApprovalCount = 1, escalation = [] } = rule;
  const [firstField] = Object.keys(extractRequirement(rule) ?? {});
  if (firstField === undefined) return undefined;
  if (effect !== "ask")
    return { path: [firstField], message: `Requires the effect ask, got ${effect}` };
  if (rule.allowEdits && requiredApprovalCount > 1)
    return {
      path: ["allowEdits"],
      message: "A call that needs several approvals cannot be edited",
    };
  if (group !== undefined) {
    const approverCount = countApprovers(group);
    if (approverCount === undefined)
      return { path: ["group"], message: describeUnknownGroup(group) };
    if (approverCount < requiredApprovalCount) {
      return {
        path: ["group"],
        message: describeShortfall(rule, approverCount),
      };
    }
  }
  for (const [index, step] of escalation.entries()) {
    if (countApprovers(step.group) === undefined)
      return { path: ["escalation", index, "group"], message: describeUnknownGroup(step.group) };
    if (step.afterMinutes * 60 >= (rule.timeoutSeconds ?? Infinity)) {
      return {
        path: ["escalation", index, "afterMinutes"],
        message: `Expected a time before timeoutSeconds, which is ${rule.timeoutSeconds}`,
      };
    }
  }
  return undefined;
}

/** Returns why the current members of `account` cannot meet the stored `requirement`, if they cannot. */
export function findRequirementWarning(account: Aggregate, requirement: Requirement) {
  const { group, requiredApprovalCount = 1 } = requirement;
  if (group === undefined && requiredApprovalCount === 1) return undefined;
  const approverCount =
    group === undefined
      ? account.listUnsettled(MemberKind).filter(isApprover).length
      : (countGroupApprovers(account, group) ?? 0);
  return approverCount < requiredApprovalCount
    ? `No matching call can be approved. ${describeShortfall(requirement, approverCount)}.`
    : undefined;
}
