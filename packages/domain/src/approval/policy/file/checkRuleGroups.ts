import type { PolicyFile } from "@holdpoint/contract/approval/policy/PolicyFile";
import type { PolicyIssue } from "@holdpoint/contract/approval/policy/PolicyPlan";
import { isApprover, MemberKind } from "../../../account/member/memberMachine.ts";
import type { Aggregate } from "../../../core/entity.ts";
import { findRequirementError, findRequirementWarning } from "../../quorum/findRequirementError.ts";
import type { GroupItem } from "./policyItems.ts";

function describeUnknownGroup(name: string, knownNames: Pick<ReadonlySet<string>, "has">) {
  const hasEquivalent = ["NFC", "NFD"].some((form) => knownNames.has(name.normalize(form)));
  const hint = hasEquivalent
    ? ". One differs only in its Unicode normalization, so copy its name"
    : "";
  return `No group is named ${JSON.stringify(name)}${hint}`;
}

/** Lists an error for each group that a rule of `policy` names and `knownNames` lacks. */
export const listUnknownGroupErrors = (
  { rules = [] }: PolicyFile,
  knownNames: Pick<ReadonlySet<string>, "has">,
) =>
  rules.flatMap(({ group, escalation = [] }, index) =>
    [
      { name: group, keys: ["group"] },
      ...escalation.map((step, stepIndex) => ({
        name: step.group,
        keys: ["escalation", stepIndex, "group"],
      })),
    ]
      .filter(({ name }) => name !== undefined && !knownNames.has(name))
      .map(({ name, keys }) => ({
        path: ["rules", index, ...keys],
        message: describeUnknownGroup(name ?? "", knownNames),
      })),
  );

/**
 * Checks the rules of `policy` against `groups`, which the account has once it is applied. A group
 * that is too small for an existing rule gives only a warning, so that an export stays valid.
 */
export function checkRuleGroups(
  account: Aggregate,
  policy: PolicyFile,
  groups: readonly GroupItem[],
  isNewRule: (index: number) => boolean,
) {
  // An unresolved member has the id "", and already has its own error.
  const canApprove = (id: string) => !id || isApprover(account.get(MemberKind, id));
  const approverCountByName = new Map(
    groups.map(({ key, memberIds }) => [key, memberIds.filter(canApprove).length]),
  );
  // `normalizePolicyFile` has checked the names against a file's own groups.
  const errors: PolicyIssue[] = policy.groups
    ? []
    : listUnknownGroupErrors(policy, approverCountByName);
  const warnings: PolicyIssue[] = [];
  for (const [index, rule] of (policy.rules ?? []).entries()) {
    const error = findRequirementError(
      { ...rule, effect: "ask", scope: { type: "account" } },
      (name) => approverCountByName.get(name) ?? Infinity,
    );
    if (error?.path[0] === "group")
      (isNewRule(index) ? errors : warnings).push({
        path: ["rules", index, "group"],
        message: error.message,
      });
    const message = rule.group === undefined && findRequirementWarning(account, rule);
    if (message) warnings.push({ path: ["rules", index, "requiredApprovalCount"], message });
  }
  return { errors, warnings };
}
