import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { isApiError, createNotFoundError, type ApiError } from "@holdpoint/contract/core/ApiError";
import type {
  OfferScope,
  Rule,
  RuleOffer,
  RuleScope,
  RuleDefinition,
} from "@holdpoint/contract/approval/rule/Rule";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import { findRequirementWarning } from "@holdpoint/domain/approval/quorum/findRequirementError";
import { createRules, revokeRule } from "@holdpoint/domain/approval/rule/ruleCommands";
import { isFileRuleId } from "@holdpoint/domain/approval/rule/fileRuleIds";
import { type RuleEntity, RuleKind } from "@holdpoint/domain/approval/rule/ruleMachine";
import { resolveOfferScope } from "@holdpoint/domain/approval/rule/ruleScopes";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import { Context, Effect, Layer } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import { requireFound } from "../../core/requireFound.ts";
import { Sessions } from "../../session/Sessions.ts";
import { canAccessMachine } from "../../account/machine/machineAccess.ts";
import { makeRuleEvaluator } from "./makeRuleEvaluator.ts";
import { isNameOnlyAllowRule, makeRuleRootFinder } from "./makeRuleRootFinder.ts";
import { describeMatcher } from "./ruleDefinitions.ts";

const getScopeAddress = (account: string, scope: RuleScope) =>
  scope.type === "session"
    ? getSessionAddress(account, scope.sessionId)
    : getAccountAddress(account);

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const sessions = yield* Sessions;
  const findRuleRoot = yield* makeRuleRootFinder;
  const evaluator = yield* makeRuleEvaluator(findRuleRoot);

  function toRuleView(reader: StateReader, rule: RuleEntity): Rule {
    const { context } = rule.state;
    const needsProjectRoot = isNameOnlyAllowRule(context) && !findRuleRoot(reader, rule);
    const warning = findRequirementWarning(getAccountAggregate(reader, rule.account), context);
    return {
      ruleId: rule.id,
      ...(warning && { warning }),
      ...describeMatcher(context.matcher),
      ...context,
      ...(isFileRuleId(rule.id) && { managedBy: "policyFile" }),
      ...(needsProjectRoot && { needsProjectRoot }),
    };
  }

  function isVisible(reader: StateReader, caller: CallerIdentity, rule: RuleEntity) {
    const { scope, createdBy } = rule.state.context;
    if (rule.account !== caller.account) return false;
    if (scope.type === "session") return sessions.isVisible(reader, caller, rule);
    if (caller.role === "owner" || createdBy.id === caller.principal.id) return true;
    if (scope.type === "project") return canAccessMachine(reader, caller, scope.machineId);
    return (
      scope.type === "account" || (scope.memberId ?? caller.principal.id) === caller.principal.id
    );
  }

  const requireRule = (caller: CallerIdentity, id: string) =>
    Effect.flatMap(
      Effect.flatMap(runtime.getReader, (reader) =>
        runtime.findEntity(RuleKind, id, (rule) => isVisible(reader, caller, rule)),
      ),
      requireFound("rule", id),
    );

  /** All `terms` must have the same scope. */
  const executeCreateRules = (
    caller: CallerIdentity,
    terms: readonly RuleDefinition[],
    isRetry?: boolean,
  ) =>
    terms[0]
      ? runtime.executeCommand(
          getScopeAddress(caller.account, terms[0].scope),
          caller.principal,
          createRules(terms, isRetry),
        )
      : Effect.succeed([]);

  return {
    createRules: executeCreateRules,
    isVisible,
    toRuleView,
    ...evaluator,

    /**
     * Converts `offer` to allow-rule terms. Fails if `caller` may not create rules in `scopeType`.
     */
    getOfferTerms(
      caller: CallerIdentity,
      address: AggregateAddress,
      offer: RuleOffer,
      scopeType: OfferScope,
    ): Effect.Effect<RuleDefinition[], ApiError> {
      return Effect.flatMap(runtime.getReader, (reader) => {
        const session = sessions.findByAddress(reader, address);
        const scope = session
          ? resolveOfferScope(
              getAccountAggregate(reader, caller.account),
              session,
              scopeType,
              caller,
            )
          : createNotFoundError("session");
        return isApiError(scope)
          ? Effect.fail(scope)
          : Effect.succeed(offer.rules.map((matcher) => ({ effect: "allow", matcher, scope })));
      });
    },

    getRule: (caller: CallerIdentity, id: string) =>
      Effect.zipWith(runtime.getReader, requireRule(caller, id), toRuleView),

    revokeRule: Effect.fnUntraced(function* (caller: CallerIdentity, id: string) {
      const rule = yield* requireRule(caller, id);

      return yield* runtime.executeCommand(
        rule,
        caller.principal,
        revokeRule(id, caller.role === "owner"),
      );
    }),
  };
});

/** Creates and revokes rules, and evaluates them against tool calls. */
export class Rules extends Context.Service<Rules, Effect.Success<typeof make>>()(
  "holdpoint/Rules",
) {
  static readonly layer = Layer.effect(Rules, make);
}
