import { createRequirementMatcher } from "@holdpoint/call-analysis/policy/createRequirementMatcher";
import { extractRequirement } from "@holdpoint/contract/approval/quorum/requirements";
import type { RuleDefinition } from "@holdpoint/contract/approval/rule/Rule";
import type { CheckpointRequirement } from "@holdpoint/domain/approval/checkpoint/checkpointEvents";
import { type CallSource, getParsedCall } from "../checkpoint/callJobs.ts";

// Caches the matcher on one thread: structured cloning omits a symbol key.
const MATCHER = Symbol("requirementMatcher");

type IdentifiedRule = RuleDefinition & { readonly ruleId: string };

/** The rules of a policy that have a requirement. */
export interface RequirementPolicy {
  readonly rules: readonly IdentifiedRule[];
  [MATCHER]?: ReturnType<typeof createRequirementMatcher<IdentifiedRule>>;
}

export const createRequirementPolicy = (policy: RequirementPolicy): RequirementPolicy => ({
  rules: policy.rules.filter(extractRequirement),
});

/** Lists each distinct requirement of the rules of `policy` that match the call, or may match it. */
export function matchRequirements(
  source: CallSource,
  policy: RequirementPolicy,
  projectRoot: string | undefined,
): CheckpointRequirement[] {
  const matchRules = (policy[MATCHER] ??= createRequirementMatcher(policy.rules));
  return matchRules(getParsedCall(source), projectRoot).map((rule) => ({
    ruleId: rule.ruleId,
    ...extractRequirement(rule),
  }));
}
