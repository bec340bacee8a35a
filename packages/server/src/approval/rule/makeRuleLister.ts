import { Runtime } from "@holdpoint/actors/Runtime";
import { formatMatcherLabel } from "@holdpoint/call-analysis/rules/matchers";
import type { RuleListQuery } from "@holdpoint/contract/approval/rule/RulesApi";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { RuleEntity } from "@holdpoint/domain/approval/rule/ruleMachine";
import { isRuleEffective } from "@holdpoint/domain/approval/rule/ruleScopes";
import { Effect, Schema } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import { listVisibleMachineIds } from "../../account/machine/machineAccess.ts";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { Cursors } from "../../http/Cursors.ts";
import { compareRuleKeys, getRuleKey, RuleIndex } from "./RuleIndex.ts";
import { Rules } from "./Rules.ts";

function matchesSearch({ state: { context } }: RuleEntity, terms: readonly string[]) {
  if (terms.length === 0) return true;
  const { effect, matcher, scope, createdBy } = context;
  const project = scope.type === "project" ? (scope.root ?? scope.project) : "";
  const text = [effect, matcher.toolName, formatMatcherLabel(matcher), project, createdBy.name]
    .join(" ")
    .toLowerCase();
  return terms.every((term) => text.includes(term));
}

/** Creates the function that lists the rules that a caller may see, with their usage. */
export const makeRuleLister = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const ruleIndex = yield* RuleIndex;
  const rules = yield* Rules;
  const cursorCodec = (yield* Cursors).createCodec(
    "rules",
    Schema.Tuple([Schema.Finite, Schema.String]),
  );

  return Effect.fnUntraced(function* (
    caller: CallerIdentity,
    { q: searchText = "", order, cursor, limit = Infinity }: RuleListQuery,
  ) {
    const after = cursor ? yield* cursorCodec.decode(caller.account, cursor) : undefined;
    const reader = yield* runtime.getReader;
    const account = getAccountAggregate(reader, caller.account);
    const terms = searchText.toLowerCase().match(/\S+/g) ?? [];
    const direction = order === "newest" ? -1 : 1;
    const sortedRules = ruleIndex.listAccountRules(caller.account);
    const selectedRules = (direction < 0 ? sortedRules.toReversed() : sortedRules)
      .values()
      .filter(
        (rule) =>
          (!after || direction * compareRuleKeys(getRuleKey(rule), after) > 0) &&
          matchesSearch(rule, terms) &&
          rules.isVisible(reader, caller, rule) &&
          isRuleEffective(account, rule),
      )
      .take(limit + 1)
      .toArray();
    const page = selectedRules.slice(0, limit);
    // A rule can be removed only if it is listed, so the list does not depend on the projection.
    const hasUsage = reader.canQuery("selectRuleUsage");
    const usageRows = hasUsage
      ? reader.queryProjection("selectRuleUsage", {
          account: caller.account,
          machineIds: listVisibleMachineIds(reader, caller),
          ruleIds: page.map(({ id }) => id),
        })
      : [];
    const usageByRuleId = new Map(usageRows.map((usage) => [usage.ruleId, usage]));
    const lastRule = selectedRules.length > limit ? page.at(-1) : undefined;
    return omitUndefined({
      rules: page.map((rule) => ({
        ...rules.toRuleView(reader, rule),
        ...(hasUsage && { useCount: 0 }),
        ...usageByRuleId.get(rule.id),
      })),
      nextCursor: lastRule && cursorCodec.encode(caller.account, getRuleKey(lastRule)),
    });
  });
});
