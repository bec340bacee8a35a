import { MAX_SEVERITY } from "@holdpoint/call-analysis/risk/findings";
import { findMatcherWarning } from "@holdpoint/call-analysis/rules/normalizeMatcher";
import type {
  PolicyEntry,
  PolicyFile,
  PolicySection,
} from "@holdpoint/contract/approval/policy/PolicyFile";
import type { PolicyIssue } from "@holdpoint/contract/approval/policy/PolicyPlan";
import type { RuleEffect, RuleMatcher } from "@holdpoint/contract/approval/rule/Rule";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import { listUnknownGroupErrors } from "@holdpoint/domain/approval/policy/file/checkRuleGroups";
import { findRequirementError } from "@holdpoint/domain/approval/quorum/findRequirementError";
import { hashCanonicalJson } from "@holdpoint/domain/core/digest";
import { Effect, Result } from "effect";
import { isDeepStrictEqual } from "node:util";
import { omitUndefined } from "../../../core/omitUndefined.ts";
import { normalizeDefinition } from "../../rule/ruleDefinitions.ts";
import { normalizeProjectRoot } from "../normalizeProjectRoot.ts";

type Path = PolicyIssue["path"];

/** Normalizes the entries of a policy file as their own routes do, and collects the issues. */
class EntryNormalizer {
  readonly errors: PolicyIssue[] = [];
  readonly warnings: PolicyIssue[] = [];

  normalizeRoot = (root: string, path: Path) =>
    this.#runValidation(normalizeProjectRoot("root", root), path) ?? root;

  normalizeOverride({ severity, matcher }: PolicyEntry<"severityOverrides">, path: Path) {
    if (matcher.match === "readOnly" || matcher.match === "writes") {
      const message = `A severity override cannot use the match ${matcher.match}`;
      this.errors.push({ path: [...path, "matcher", "match"], message });
      return { severity, matcher };
    }
    const effect = severity === MAX_SEVERITY ? "deny" : "allow";
    return { severity, matcher: this.#normalizeMatcher(matcher, effect, path) };
  }

  normalizeRule(rule: PolicyEntry<"rules">, path: Path): PolicyEntry<"rules"> {
    const { effect, matcher, scope } = rule;
    // The groups are checked separately.
    const error = findRequirementError({ ...rule, scope: { type: "account" } }, () => Infinity);
    if (error) this.errors.push({ path: [...path, ...error.path], message: error.message });
    const hasRoot = scope?.type === "project" && scope.root !== undefined;
    return {
      ...rule,
      ...(hasRoot && {
        scope: { ...scope, root: this.normalizeRoot(scope.root, [...path, "scope"]) },
      }),
      matcher: this.#normalizeMatcher(matcher, effect, path),
    };
  }

  /** Records an error for each of `keys` that repeats an earlier one. */
  requireUniqueKeys(section: PolicySection, field: string, keys: readonly string[] = []) {
    const firstIndexByKey = new Map<string, number>();
    for (const [index, key] of keys.entries())
      if (firstIndexByKey.getOrInsert(key, index) !== index)
        this.errors.push({
          path: [section, index, field],
          message: `An earlier entry has the same ${field}`,
        });
  }

  #normalizeMatcher(matcher: RuleMatcher, effect: RuleEffect, path: Path) {
    const validation = normalizeDefinition({ effect, matcher, scope: { type: "account" } });
    const normalizedMatcher = this.#runValidation(validation, path)?.matcher;
    const message = normalizedMatcher && findMatcherWarning(normalizedMatcher);
    if (message) this.warnings.push({ path: [...path, "matcher"], message });
    return normalizedMatcher ?? matcher;
  }

  /** `validation` must be synchronous, and fail with the result of `createInvalidFieldError`. */
  #runValidation<Value>(validation: Effect.Effect<Value, ApiError>, path: Path) {
    const result = Effect.runSync(Effect.result(validation));
    if (Result.isSuccess(result)) return result.success;
    for (const detail of result.failure.error.details as { path: string; message: string }[])
      this.errors.push({ path: [...path, detail.path], message: detail.message });
    return undefined;
  }
}

/**
 * Converts `policy` to its stored form, and lists the issues that do not depend on an account. An
 * invalid entry is returned unchanged.
 */
export function normalizePolicyFile(policy: PolicyFile) {
  const normalizer = new EntryNormalizer();
  const normalizedPolicy = omitUndefined<PolicyFile>({
    groups: policy.groups,
    severityOverrides: policy.severityOverrides?.map((override, index) =>
      normalizer.normalizeOverride(override, ["severityOverrides", index]),
    ),
    severityExemptions: policy.severityExemptions?.map(({ machine, root }, index) => ({
      machine,
      root: normalizer.normalizeRoot(root, ["severityExemptions", index]),
    })),
    rules: policy.rules?.map((rule, index) => normalizer.normalizeRule(rule, ["rules", index])),
  });
  const groupNames = policy.groups?.map(({ name }) => name);
  const matcherHashes = normalizedPolicy.severityOverrides?.map(({ matcher }) =>
    hashCanonicalJson(matcher),
  );
  normalizer.requireUniqueKeys("groups", "name", groupNames);
  normalizer.requireUniqueKeys("severityOverrides", "matcher", matcherHashes);
  const groupErrors = groupNames ? listUnknownGroupErrors(policy, new Set(groupNames)) : [];
  const { errors, warnings } = normalizer;
  return { policy: normalizedPolicy, errors: [...errors, ...groupErrors], warnings };
}

/**
 * Omits the rules that an earlier release stored as they were typed. In a file they would be
 * invalid, or would mean another rule.
 */
export function omitUnnormalizedRules(policy: Required<PolicyFile>): PolicyFile {
  const rules = policy.rules.filter((rule) => {
    const normalizer = new EntryNormalizer();
    return (
      isDeepStrictEqual(normalizer.normalizeRule(rule, []), rule) && normalizer.errors.length === 0
    );
  });
  return { ...policy, rules };
}
