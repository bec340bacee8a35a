import type { StateReader } from "@holdpoint/actors/StateReader";
import { compilePolicy } from "@holdpoint/call-analysis/policy/compilePolicy";
import { matchesSessionScope } from "@holdpoint/call-analysis/policy/scopes";
import type { CallOutcome, PolicyTestResult } from "@holdpoint/contract/approval/policy/PolicyPlan";
import { extractRequirement } from "@holdpoint/contract/approval/quorum/requirements";
import type { RuleDefinition } from "@holdpoint/contract/approval/rule/Rule";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { PlannedPolicy } from "@holdpoint/domain/approval/policy/file/planPolicy";
import { getExemptionKey } from "@holdpoint/domain/approval/policy/file/policyItems";
import { hashCanonicalJson } from "@holdpoint/domain/core/digest";
import { Effect } from "effect";
import { isDeepStrictEqual } from "node:util";
import { getAccountAggregate } from "../../../account/callerAccount.ts";
import { JobRunner } from "../../../core/JobRunner.ts";
import { CallAnalyzer } from "../../checkpoint/CallAnalyzer.ts";
import type { CallSource } from "../../checkpoint/callJobs.ts";
import { createRequirementPolicy, matchRequirements } from "../../quorum/requirementJobs.ts";
import {
  getSessionSubject,
  matchesOrigin,
  type PolicySubject,
} from "../../rule/makePolicyCache.ts";
import { makeRecentCallVisitor, type RecentCall } from "../../rule/makeRecentCallVisitor.ts";
import { Rules } from "../../rule/Rules.ts";

type TestedRule = RuleDefinition & { readonly ruleId: string };

const isAccountRule = ({ scope }: RuleDefinition) => scope.type === "account";

/**
 * Creates the function that compiles a list of rules. Every list must have the same account rules,
 * so lists with equal other rules share one result.
 */
function memoizeCompilation() {
  const compileRules = (rules: readonly TestedRule[]) => ({
    rules,
    compiledPolicy: compilePolicy(rules),
    requirementPolicy: createRequirementPolicy({ rules }),
  });
  const policyByHash = new Map<string, ReturnType<typeof compileRules>>();
  return (rules: readonly TestedRule[]) =>
    policyByHash.getOrInsertComputed(
      hashCanonicalJson(rules.filter((rule) => !isAccountRule(rule))),
      () => compileRules(rules),
    );
}

/** Creates the function that evaluates the recent calls under the current and a planned policy. */
export const makePolicyTester = Effect.gen(function* () {
  const callAnalyzer = yield* CallAnalyzer;
  const jobRunner = yield* JobRunner;
  const rules = yield* Rules;
  const visitRecentCalls = yield* makeRecentCallVisitor;

  const evaluateOutcome = Effect.fnUntraced(function* (
    source: CallSource,
    policy: ReturnType<ReturnType<typeof memoizeCompilation>> & { projectRoot?: string },
    isExempt: boolean,
  ) {
    const result = yield* callAnalyzer.createCallEvaluator(source)(policy, !isExempt);
    const { severity } = yield* callAnalyzer.assessCallRisk(source);
    const inputBytes = source.input?.byteLength ?? 0;
    const matches =
      result.type === "ask"
        ? yield* jobRunner.run(
            matchRequirements,
            inputBytes,
            source,
            policy.requirementPolicy,
            policy.projectRoot,
          )
        : [];
    // The order of the rules is not a difference.
    const requirements = matches
      .flatMap((match) => extractRequirement(match) ?? [])
      .toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
    return { result: result.type, severity, requirements } satisfies CallOutcome;
  });

  return Effect.fnUntraced(function* (
    reader: StateReader,
    caller: CallerIdentity,
    { addedRules, removedRuleIds, severityOverrides, exemptionKeys }: PlannedPolicy,
  ) {
    const [compileCurrent, compilePlanned] = [memoizeCompilation(), memoizeCompilation()];
    const severityPolicy = { severityOverrides };

    function compilePolicies(subject: PolicySubject, currentRules: readonly TestedRule[]) {
      const account = getAccountAggregate(reader, caller.account);
      const plannedRules = [
        ...currentRules.filter(({ ruleId }) => !removedRuleIds.has(ruleId)),
        ...addedRules.filter(
          (rule) =>
            matchesOrigin(account, rule.scope, subject) && matchesSessionScope(rule, subject),
        ),
      ];
      const { origin, projectRoot } = subject;
      return {
        projectRoot,
        exemptionKey: getExemptionKey("machineId" in origin ? origin.machineId : "", projectRoot),
        current: { ...compileCurrent(currentRules), projectRoot },
        planned: { ...compilePlanned(plannedRules), projectRoot },
      };
    }

    const policiesByKey = new Map<unknown, ReturnType<typeof compilePolicies>>();

    /** Sessions share a result if their machine, project and current rules are the same. */
    function getPolicies({ checkpoint }: RecentCall) {
      const subject = getSessionSubject(reader, checkpoint);
      const policy = rules.findSessionPolicy(reader, checkpoint);
      const key = policy ?? JSON.stringify([subject.origin, subject.project, subject.projectRoot]);
      return policiesByKey.getOrInsertComputed(key, () =>
        compilePolicies(subject, policy?.rules ?? []),
      );
    }

    const changedCalls: PolicyTestResult["changedCalls"][number][] = [];
    const compareOutcomes = Effect.fnUntraced(function* (call: RecentCall) {
      const { projectRoot, exemptionKey, current, planned } = getPolicies(call);
      const before = yield* evaluateOutcome(
        call.source,
        current,
        exemptionKeys.before.has(exemptionKey),
      );
      const plannedSource = { ...call.source, severityPolicy, projectRoot };
      const after = yield* evaluateOutcome(
        plannedSource,
        planned,
        exemptionKeys.after.has(exemptionKey),
      );
      if (!isDeepStrictEqual(before, after)) changedCalls.push({ ...call.example, before, after });
    });
    return { ...(yield* visitRecentCalls(reader, caller, compareOutcomes)), changedCalls };
  });
});
