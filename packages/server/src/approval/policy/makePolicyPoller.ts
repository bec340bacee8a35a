import { KeyedEmitter } from "@holdpoint/actors/KeyedEmitter";
import { Runtime, subscribeInScope } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { MachinePolicy, PolicyRule } from "@holdpoint/contract/approval/policy/Policy";
import { extractRequirement } from "@holdpoint/contract/approval/quorum/requirements";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { ExemptionKind } from "@holdpoint/domain/approval/policy/exemptionMachine";
import { listSeverityOverrides, PolicyKind } from "@holdpoint/domain/approval/policy/policyMachine";
import { matchesMachineScope } from "@holdpoint/domain/approval/rule/ruleScopes";
import { hashCanonicalJson } from "@holdpoint/domain/core/digest";
import { Effect } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import { LongPolls } from "../../http/LongPolls.ts";
import type { WatchQuery } from "../../http/ViewWatcher.ts";
import { Sessions } from "../../session/Sessions.ts";
import { CallAnalyzer } from "../checkpoint/CallAnalyzer.ts";
import { RuleIndex } from "../rule/RuleIndex.ts";

/**
 * Creates the function that long-polls a machine's policy. A policy is cached until a deny rule, an
 * ask rule, an exemption or a severity override of its account changes, so other commits add no cost.
 */
export const makePolicyPoller = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const longPolls = yield* LongPolls;
  const sessions = yield* Sessions;
  const ruleIndex = yield* RuleIndex;
  const { protectedDirectories } = yield* CallAnalyzer;
  /** Keyed by account, then by machine id. */
  const policyCache = new Map<string, Map<string, MachinePolicy>>();
  const accountChanges = new KeyedEmitter<void>();

  function invalidatePolicies(account: string) {
    // `createPolicy` queries SQLite, so polls wake after the log follower has applied its commit.
    if (policyCache.delete(account)) queueMicrotask(() => accountChanges.emit(account));
  }

  const unsubscribe = ruleIndex.subscribeToRestrictions(invalidatePolicies);
  yield* Effect.addFinalizer(() => Effect.sync(unsubscribe));
  for (const { name } of [ExemptionKind, PolicyKind])
    yield* subscribeInScope(name, ({ account }) => invalidatePolicies(account));

  function createPolicy(reader: StateReader, machine: CallerIdentity): MachinePolicy {
    const account = getAccountAggregate(reader, machine.account);
    const rules = ruleIndex.listAccountRules(machine.account).flatMap((rule): PolicyRule[] => {
      const { effect, matcher, scope } = rule.state.context;
      if (effect === "allow") return [];
      const canApply =
        scope.type === "session"
          ? sessions.isVisible(reader, machine, rule)
          : matchesMachineScope(account, scope, machine.principal.id);
      const requirement = extractRequirement(rule.state.context);
      return canApply ? [{ ruleId: rule.id, effect, matcher, scope, ...requirement }] : [];
    });
    const severityExemptions = account.listUnsettled(ExemptionKind).flatMap(({ state }) => {
      const { machineId, project, root } = state.context;
      return machineId === machine.principal.id ? { project, root } : [];
    });
    const severityOverrides = listSeverityOverrides(account);
    const content = {
      rules,
      severityExemptions,
      protectedDirectories,
      ...(severityOverrides.length > 0 && { severityOverrides }),
    };
    return { version: hashCanonicalJson(content), ...content };
  }

  return (machine: CallerIdentity, { after, waitSeconds = 0 }: WatchQuery) =>
    Effect.flatMap(runtime.getReader, (reader) => {
      const getPolicy = () =>
        policyCache
          .getOrInsertComputed(machine.account, () => new Map())
          .getOrInsertComputed(machine.principal.id, () => createPolicy(reader, machine));
      return Effect.map(
        longPolls.waitUntil(
          () => getPolicy().version !== after,
          (wake) => accountChanges.on(machine.account, wake),
          waitSeconds * 1000,
        ),
        getPolicy,
      );
    });
});
