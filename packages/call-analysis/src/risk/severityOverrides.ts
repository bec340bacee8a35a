import type { SeverityOverride } from "@holdpoint/contract/approval/policy/Policy";
import type { ParsedToolCall } from "../parseToolCall.ts";
import type { ProjectPathMapper } from "../policy/createProjectPathMapper.ts";
import { RestrictionIndex } from "../policy/RestrictionIndex.ts";
import { AllowIndex } from "../rules/allow/AllowIndex.ts";
import { formatMatcherLabel } from "../rules/matchers.ts";
import { findToolFamily } from "../toolFamilies.ts";
import { MAX_SEVERITY, type RiskAxis, SEVERITY_BY_AXIS } from "./findings.ts";

/** A matcher for every shell command, or for tools by prefix, is too wide to name a false alarm. */
export const canLowerSeverity = ({ severity, matcher: { match, toolName } }: SeverityOverride) =>
  severity < MAX_SEVERITY &&
  match !== "toolPrefix" &&
  !(match === "tool" && findToolFamily(toolName) === "shell");

/** Indexes `overrides` for `applySeverityOverrides`, in one level per severity, lowest first. */
export const compileSeverityOverrides = (
  overrides: readonly SeverityOverride[] = [],
  resolveRealPath?: (path: string) => string,
) =>
  [...new Set(overrides.map(({ severity }) => severity))]
    .toSorted((a, b) => a - b)
    .map((severity) => {
      const raisingIndex = new RestrictionIndex<SeverityOverride>(resolveRealPath);
      // The commands of one call may be covered by overrides of different severities.
      const loweringIndex = new AllowIndex<SeverityOverride>();
      for (const override of overrides) {
        if (override.severity === severity) raisingIndex.add(override);
        if (override.severity <= severity && canLowerSeverity(override))
          loweringIndex.add(override);
      }
      return { severity, raisingIndex, loweringIndex };
    });

export type CompiledSeverityOverrides = ReturnType<typeof compileSeverityOverrides>;

/**
 * Returns the severity of `call`, which was assessed on `axes`, and a `policyReason` if an override
 * changed it. An override raises what it matches as a deny rule, and lowers what it covers as an
 * allow rule, except a `protected` call. Of several matching overrides, the highest wins.
 */
export function applySeverityOverrides(
  levels: CompiledSeverityOverrides,
  call: ParsedToolCall,
  axes: readonly RiskAxis[],
  toProjectPath?: ProjectPathMapper,
): { readonly severity: number; readonly policyReason?: string } {
  const assessedSeverity = Math.max(...axes.map((axis) => SEVERITY_BY_AXIS[axis]));
  if (levels.length === 0 || axes.includes("protected")) return { severity: assessedSeverity };
  let result = { severity: assessedSeverity, label: "" };
  for (const { severity, loweringIndex } of levels) {
    if (severity >= result.severity) break;
    const overrides = loweringIndex.findRules(call, toProjectPath);
    const label = overrides.map(({ matcher }) => formatMatcherLabel(matcher)).join(", ");
    if (overrides.length > 0) result = { severity, label };
  }
  for (const { severity, raisingIndex } of levels) {
    const match = severity > result.severity && raisingIndex.findMatch(call, toProjectPath);
    if (!match) continue;
    const suffix = match.isCertain ? "" : ", which may apply";
    result = { severity, label: formatMatcherLabel(match.rule.matcher) + suffix };
  }
  const { severity, label } = result;
  return severity === assessedSeverity
    ? { severity }
    : { severity, policyReason: `policy sets severity ${severity} for ${label}` };
}
