import { createNotFoundError, createApiError } from "@holdpoint/contract/core/ApiError";
import { extractRequirement } from "@holdpoint/contract/approval/quorum/requirements";
import {
  MAX_RULES,
  type RuleScope,
  type RuleDefinition,
} from "@holdpoint/contract/approval/rule/Rule";
import { MachineKind } from "../../account/machine/machineMachine.ts";
import { MemberKind } from "../../account/member/memberMachine.ts";
import { createEntityCommand, tryRecordEvent } from "../../core/commands.ts";
import { hashCanonicalJson, deriveId } from "../../core/digest.ts";
import { acceptCommand, type Aggregate, type Command } from "../../core/entity.ts";
import { findSession } from "../../session/sessionMachine.ts";
import { type RuleEvent, RuleKind, type RuleMade } from "./ruleMachine.ts";

/** Returns the kind of the entity that `scope` refers to, if that entity does not exist. */
function findMissingScopeTarget(aggregate: Aggregate, scope: RuleScope) {
  if (scope.type === "session" && !findSession(aggregate)) return "session";
  if (scope.type === "project" && !aggregate.get(MachineKind, scope.machineId)) return "machine";
  if (scope.type === "member" && scope.memberId && !aggregate.get(MemberKind, scope.memberId))
    return "member";
  return undefined;
}

/**
 * Replies with the rule ids. If `isRetry` is set, a rule that has since been revoked stays revoked.
 */
export const createRules =
  (requestedTerms: readonly RuleDefinition[], isRetry = false): Command<string[]> =>
  (aggregate, { by }) => {
    const missingKind = requestedTerms
      .map(({ scope }) => findMissingScopeTarget(aggregate, scope))
      .find(Boolean);
    if (missingKind) return createNotFoundError(missingKind);
    const events: (RuleMade | RuleEvent)[] = [];
    const ids = requestedTerms.map((terms) => {
      const id = `rule_${deriveId("rule", aggregate.key, by.id, hashCanonicalJson(terms))}`;
      const existingRule = aggregate.get(RuleKind, id);
      if (!existingRule) events.push({ type: "rule.made", id, terms });
      else if (existingRule.state.value === "revoked" && !isRetry)
        events.push({ type: "rule.remade", id });
      return id;
    });
    return events.length > 0 && aggregate.countUnsettled(RuleKind) + events.length > MAX_RULES
      ? createApiError(
          "conflict",
          `An account or session is limited to ${MAX_RULES} rules. Revoke a rule first.`,
        )
      : acceptCommand(ids, ...events);
  };

export const revokeRule = (id: string, canRevokeAny: boolean) =>
  createEntityCommand(RuleKind, id, (rule, metadata, aggregate) => {
    if (!canRevokeAny && rule.state.context.createdBy.id !== metadata.by.id) {
      return createApiError("forbidden", "Only an owner can revoke another member's rule.");
    }
    // Its author may have lost the owner role.
    if (!canRevokeAny && extractRequirement(rule.state.context))
      return createApiError("forbidden", "Only an owner can revoke a rule that has a requirement.");
    const event: RuleEvent = { type: "rule.revoked", id };
    return tryRecordEvent(RuleKind, event)(aggregate, metadata);
  });
