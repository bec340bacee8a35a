import type { ParsedToolCall } from "../parseToolCall.ts";
import { assessRiskAxes } from "../risk/assessRisk.ts";
import { MAX_SEVERITY } from "../risk/findings.ts";
import {
  applySeverityOverrides,
  type CompiledSeverityOverrides,
} from "../risk/severityOverrides.ts";
import { formatMatcherLabel } from "../rules/matchers.ts";
import type { CompiledPolicy, EvaluatedRule } from "./compilePolicy.ts";
import { createProjectPathMapper } from "./createProjectPathMapper.ts";

export interface PolicyOptions {
  /** The result of `createProtectedPathMatcher`. */
  readonly isProtectedPath: (call: ParsedToolCall) => boolean;
  /** Whether a call of severity 5 asks. A `protected` call always asks. */
  readonly asksOnHighSeverity: boolean;
  /** The session's project root. A `folder` rule for it also applies in its linked worktrees. */
  readonly projectRoot?: string;
  readonly severityOverrides?: CompiledSeverityOverrides;
}

export type PolicyResult<Rule> =
  | { readonly type: "deny"; readonly rule: Rule; readonly reason: string }
  | { readonly type: "ask"; readonly rule?: Rule; readonly reason: string }
  | { readonly type: "allow"; readonly rules: readonly Rule[] }
  | { readonly type: "none" };

/** Evaluates `call` with the precedence deny, ask, allow. No rule allows a call of severity 5. */
export function evaluatePolicy<Rule extends EvaluatedRule>(
  policy: CompiledPolicy<Rule>,
  call: ParsedToolCall,
  { isProtectedPath, asksOnHighSeverity, projectRoot, severityOverrides = [] }: PolicyOptions,
): PolicyResult<Rule> {
  const toProjectPath = createProjectPathMapper(call, projectRoot);
  const denial = policy.denyRules.findMatch(call, toProjectPath);
  if (denial?.isCertain) {
    const reason = `Denied by policy: a rule forbids ${formatMatcherLabel(denial.rule.matcher)}`;
    return { type: "deny", rule: denial.rule, reason };
  }
  const match = denial ?? policy.askRules.findMatch(call, toProjectPath);
  if (match) {
    const { rule, isCertain } = match;
    const label = formatMatcherLabel(rule.matcher);
    const reason = isCertain
      ? `A rule requires approval for ${label}`
      : `The call cannot be fully analyzed, and the ${rule.effect} rule for ${label} may apply`;
    return { type: "ask", rule, reason };
  }
  const axes = assessRiskAxes(call, isProtectedPath);
  if (axes.includes("protected"))
    return { type: "ask", reason: "Severity 5: the call accesses a protected resource" };
  const { severity, policyReason } = applySeverityOverrides(
    severityOverrides,
    call,
    axes,
    toProjectPath,
  );
  if (severity === MAX_SEVERITY)
    return asksOnHighSeverity
      ? { type: "ask", reason: `Severity 5: ${policyReason ?? "the call is destructive"}` }
      : { type: "none" };
  const rules = policy.allowRules.findRules(call, toProjectPath);
  return rules.length > 0 ? { type: "allow", rules } : { type: "none" };
}
