import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import { compilePolicy } from "@holdpoint/call-analysis/policy/compilePolicy";
import { matchesSessionScope } from "@holdpoint/call-analysis/policy/scopes";
import type { RuleDefinition } from "@holdpoint/contract/approval/rule/Rule";
import type { RulePreview } from "@holdpoint/contract/approval/rule/RuleEvaluation";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { Effect } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import { CallAnalyzer } from "../checkpoint/CallAnalyzer.ts";
import { getSessionSubject, matchesOrigin } from "./makePolicyCache.ts";
import { makeRecentCallVisitor, type RecentCall } from "./makeRecentCallVisitor.ts";
import { describeMatcher, normalizeDefinition } from "./ruleDefinitions.ts";
import { Rules } from "./Rules.ts";

const MAX_EXAMPLES = 5;

/** Creates the function that evaluates a proposed rule on the recent history. */
export const makeRulePreviewer = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const visitRecentCalls = yield* makeRecentCallVisitor;
  const callAnalyzer = yield* CallAnalyzer;
  const rules = yield* Rules;

  /** Creates the function that returns what `rule` would have done to a call, if anything. */
  function createResultFinder(reader: StateReader, rule: RuleDefinition) {
    const proposedPolicy = { rules: [rule], compiledPolicy: compilePolicy([rule]) };
    return Effect.fnUntraced(function* ({ checkpoint, source }: RecentCall) {
      const subject = getSessionSubject(reader, checkpoint);
      const account = getAccountAggregate(reader, checkpoint.account);
      if (!matchesOrigin(account, rule.scope, subject) || !matchesSessionScope(rule, subject))
        return undefined;
      const { ask } = checkpoint.state.context;
      const call = callAnalyzer.createCallEvaluator(source);
      const result = yield* call(proposedPolicy);
      if (result.type === "none" || (result.type === "ask" && !result.rule)) return undefined;
      if (result.type === "deny") return result.type;
      // An existing rule with a higher precedence overrides the proposed one.
      const currentType = (yield* rules.evaluateSubjectCall(reader, subject, call)).type;
      if (currentType === "deny") return undefined;
      const isApprovable = currentType !== "ask" && ask.gateKind === "human" && !ask.askReason;
      return result.type === "ask" || isApprovable ? result.type : undefined;
    });
  }

  return Effect.fnUntraced(function* (caller: CallerIdentity, definition: RuleDefinition) {
    const rule = yield* normalizeDefinition(definition);
    const reader = yield* runtime.getReader;
    const findResult = createResultFinder(reader, rule);
    const counts = { allow: 0, ask: 0, deny: 0 };
    const examplesBySummary = new Map<string, RulePreview["examples"][number]>();
    const callCounts = yield* visitRecentCalls(reader, caller, (call) =>
      Effect.map(findResult(call), (result) => {
        if (!result) return;
        counts[result]++;
        if (examplesBySummary.size < MAX_EXAMPLES)
          examplesBySummary.getOrInsert(call.example.summary, { ...call.example, result });
      }),
    );
    const examples = [...examplesBySummary.values()];
    return { ...describeMatcher(rule.matcher), ...callCounts, counts, examples };
  });
});
