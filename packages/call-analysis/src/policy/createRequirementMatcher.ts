import type { Requirement } from "@holdpoint/contract/approval/quorum/Requirement";
import { extractRequirement } from "@holdpoint/contract/approval/quorum/requirements";
import type { ParsedToolCall } from "../parseToolCall.ts";
import type { EvaluatedRule } from "./compilePolicy.ts";
import { createProjectPathMapper } from "./createProjectPathMapper.ts";
import { RestrictionIndex } from "./RestrictionIndex.ts";

/**
 * Creates a function that lists, for each distinct requirement of the ask rules in `rules`, one rule
 * that matches a call or may match it. `resolveRealPath` is as for `compilePolicy`.
 */
export function createRequirementMatcher<Rule extends EvaluatedRule & Requirement>(
  rules: readonly Rule[],
  resolveRealPath?: (path: string) => string,
) {
  // An index returns only one match, so each requirement has its own.
  const indexByRequirement = new Map<string, RestrictionIndex<Rule>>();
  const createIndex = () => new RestrictionIndex<Rule>(resolveRealPath);
  for (const rule of rules) {
    const requirement = rule.effect === "ask" && extractRequirement(rule);
    if (requirement)
      indexByRequirement.getOrInsertComputed(JSON.stringify(requirement), createIndex).add(rule);
  }
  const indexes = [...indexByRequirement.values()];
  return (call: ParsedToolCall, projectRoot: string | undefined): Rule[] => {
    const toProjectPath = createProjectPathMapper(call, projectRoot);
    return indexes.flatMap((index) => index.findMatch(call, toProjectPath)?.rule ?? []);
  };
}
