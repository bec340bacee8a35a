import type { StateReader } from "@holdpoint/actors/StateReader";
import { findMatcherError, formatMatcherLabel } from "@holdpoint/call-analysis/rules/matchers";
import {
  findMatcherWarning,
  normalizeMatcher,
} from "@holdpoint/call-analysis/rules/normalizeMatcher";
import { extractRequirement } from "@holdpoint/contract/approval/quorum/requirements";
import type {
  RuleDefinition,
  RuleMatcher,
  RuleScope,
} from "@holdpoint/contract/approval/rule/Rule";
import { type ApiError, createInvalidFieldError } from "@holdpoint/contract/core/ApiError";
import { countGroupApprovers } from "@holdpoint/domain/account/group/groupMachine";
import { findRequirementError } from "@holdpoint/domain/approval/quorum/findRequirementError";
import { Effect } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import { normalizeProjectRoot } from "../policy/normalizeProjectRoot.ts";

const normalizeScope = (scope: RuleScope): Effect.Effect<RuleScope, ApiError> =>
  scope.type === "project" && scope.root !== undefined
    ? Effect.map(normalizeProjectRoot("scope.root", scope.root), (root) => ({ ...scope, root }))
    : Effect.succeed(scope);

/** Converts a rule as a member typed it to its stored form. Fails if it is invalid. */
export function normalizeDefinition({
  effect,
  matcher: typedMatcher,
  scope: typedScope,
  ...typedRequirement
}: RuleDefinition): Effect.Effect<RuleDefinition, ApiError> {
  const matcher = normalizeMatcher(typedMatcher, effect);
  const validationError = findMatcherError(matcher, effect);
  return validationError
    ? Effect.fail(createInvalidFieldError("matcher", validationError))
    : Effect.map(normalizeScope(typedScope), (scope) => ({
        effect,
        matcher,
        scope,
        ...extractRequirement(typedRequirement),
      }));
}

/** Fails if no call could meet the requirement of `rule` with the groups of `account`. */
export function checkRequirement(reader: StateReader, account: string, rule: RuleDefinition) {
  const aggregate = getAccountAggregate(reader, account);
  const error = findRequirementError(rule, (name) => countGroupApprovers(aggregate, name));
  return error
    ? Effect.fail(createInvalidFieldError(error.path.join("."), error.message))
    : Effect.void;
}

export function describeMatcher(matcher: RuleMatcher) {
  const warning = findMatcherWarning(matcher);
  return { label: formatMatcherLabel(matcher), ...(warning && { warning }) };
}
