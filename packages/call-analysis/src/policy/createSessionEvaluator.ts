import type { MachinePolicy, PolicyRule } from "@holdpoint/contract/approval/policy/Policy";
import type { ParsedToolCall } from "../parseToolCall.ts";
import { createProtectedPathMatcher } from "../risk/protectedPaths.ts";
import { compileSeverityOverrides } from "../risk/severityOverrides.ts";
import { compilePolicy } from "./compilePolicy.ts";
import { createRequirementMatcher } from "./createRequirementMatcher.ts";
import { evaluatePolicy, type PolicyResult } from "./evaluatePolicy.ts";
import { type ScopeSubject, isSameProject, matchesSessionScope } from "./scopes.ts";

/** `requirementRules` has one rule for each distinct requirement of the call. */
export type SessionResult = PolicyResult<PolicyRule> & {
  readonly requirementRules?: readonly PolicyRule[];
};

/** Returns the checkpoint request's `requirementRuleIds` for `result`. */
export const listRequirementRuleIds = ({ requirementRules }: SessionResult) =>
  requirementRules?.map(({ ruleId }) => ruleId);

/** Compiles the part of a machine's `policy` that applies to `session`. */
export function createSessionEvaluator(
  policy: MachinePolicy,
  session: ScopeSubject,
  resolveRealPath: (path: string) => string,
) {
  const rules = policy.rules.filter((rule) => matchesSessionScope(rule, session));
  const compiledPolicy = compilePolicy(rules, resolveRealPath);
  const options = {
    projectRoot: session.projectRoot,
    isProtectedPath: createProtectedPathMatcher(policy.protectedDirectories),
    severityOverrides: compileSeverityOverrides(policy.severityOverrides, resolveRealPath),
    asksOnHighSeverity: !policy.severityExemptions.some((project) =>
      isSameProject(project, session),
    ),
  };
  const matchRequirementRules = createRequirementMatcher(rules, resolveRealPath);
  return (call: ParsedToolCall): SessionResult => {
    const result = evaluatePolicy(compiledPolicy, call, options);
    if (result.type !== "ask") return result;
    const requirementRules = matchRequirementRules(call, session.projectRoot);
    return requirementRules.length > 0 ? { ...result, requirementRules } : result;
  };
}

export type SessionEvaluator = ReturnType<typeof createSessionEvaluator>;
