import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller } from "@holdpoint/contract/core/access";
import { Effect } from "effect";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { makeCallEvaluator } from "./makeCallEvaluator.ts";
import { makeRuleLister } from "./makeRuleLister.ts";
import { makeRulePreviewer } from "./makeRulePreviewer.ts";
import { PendingCalls } from "./PendingCalls.ts";
import { checkRequirement, normalizeDefinition } from "./ruleDefinitions.ts";
import { Rules } from "./Rules.ts";

export const ruleHandlers = defineHandlers(
  "rules",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const rules = yield* Rules;
    const pendingCalls = yield* PendingCalls;
    const listRules = yield* makeRuleLister;
    const evaluateCall = yield* makeCallEvaluator;
    const previewRule = yield* makeRulePreviewer;

    return handlers.handleAll({
      list: ({ query }) => Caller.use((caller) => listRules(caller, query)),
      create: Effect.fnUntraced(function* ({ payload }) {
        const caller = yield* Caller;
        yield* checkRequirement(yield* runtime.getReader, caller.account, payload);
        const terms = yield* normalizeDefinition(payload);
        const { ruleIds, released } = yield* pendingCalls.createAndApplyRules(
          caller.account,
          terms.scope,
          rules.createRules(caller, [terms]),
        );
        return { ...(yield* rules.getRule(caller, ruleIds[0] ?? "")), released };
      }),
      evaluate: ({ payload }) => Caller.use((caller) => evaluateCall(caller, payload)),
      preview: ({ payload }) => Caller.use((caller) => previewRule(caller, payload)),
      revoke: Effect.fnUntraced(function* ({ params }) {
        return { revoked: yield* rules.revokeRule(yield* Caller, params.ruleId) };
      }),
    });
  }),
);
