import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import { compilePolicy, type EvaluatedRule } from "@holdpoint/call-analysis/policy/compilePolicy";
import { matchesSessionScope } from "@holdpoint/call-analysis/policy/scopes";
import type {
  ReleaseCounts,
  RuleDefinition,
  RuleScope,
} from "@holdpoint/contract/approval/rule/Rule";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import {
  canRuleApprove,
  decideByRule,
  listDecidingRuleIds,
} from "@holdpoint/domain/approval/checkpoint/decideByRule";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import { Array, Context, Effect, Layer } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import { Sessions } from "../../session/Sessions.ts";
import { CallAnalyzer } from "../checkpoint/CallAnalyzer.ts";
import { type CallReference, findCheckpoint } from "../checkpoint/checkpointLookup.ts";
import { PayloadStore } from "../checkpoint/PayloadStore.ts";
import { readCallSource } from "../checkpoint/readCallSource.ts";
import { Quorums } from "../quorum/Quorums.ts";
import { getSessionSubject, matchesOrigin } from "./makePolicyCache.ts";
import { Rules } from "./Rules.ts";

/** The number of calls that are evaluated in one turn of the event loop. */
const BATCH_SIZE = 32;

/** Lists the pending tool gates of `account` that a rule with `scope` may apply to. */
export function listPendingCalls(
  reader: StateReader,
  account: string,
  scope: RuleScope,
): CallReference[] {
  const key =
    scope.type === "session" ? getSessionAddress(account, scope.sessionId).key : undefined;
  const machineId = scope.type === "project" ? scope.machineId : undefined;
  return reader.queryProjection("selectPendingToolGates", { account, key, machineId });
}

/** Creates a function that compiles a list of rules with `addedRules`, once for each list. */
function memoizePolicy(addedRules: readonly EvaluatedRule[]) {
  const createPolicy = (baseRules: readonly EvaluatedRule[]) => {
    const rules = [...baseRules, ...addedRules];
    return { rules, compiledPolicy: compilePolicy(rules) };
  };
  const policies = new Map<readonly EvaluatedRule[], ReturnType<typeof createPolicy>>();
  return (baseRules: readonly EvaluatedRule[]) =>
    policies.getOrInsertComputed(baseRules, createPolicy);
}

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const rules = yield* Rules;
  const quorums = yield* Quorums;
  const sessions = yield* Sessions;
  const payloadStore = yield* PayloadStore;
  const callAnalyzer = yield* CallAnalyzer;

  const readCallEvaluator = (checkpoint: CheckpointEntity) =>
    Effect.map(readCallSource(payloadStore, callAnalyzer, checkpoint), (source) =>
      callAnalyzer.createCallEvaluator(source),
    );

  const decideCall = Effect.fnUntraced(function* (checkpoint: CheckpointEntity) {
    const call = yield* readCallEvaluator(checkpoint);
    const decision = yield* rules.findPendingDecision(checkpoint, call);
    if (!decision)
      return void (yield* quorums.applyCurrentRules(yield* runtime.getReader, checkpoint));
    yield* runtime.executeCommand(
      checkpoint,
      SYSTEM_PRINCIPAL,
      decideByRule(checkpoint.id, decision),
    );
  });

  /**
   * Applies the current rules to each of `calls` that is still pending. Idempotent, so any replica
   * may repeat it. Returns the calls that failed with an error that a retry may resolve.
   */
  const decideCalls = Effect.fnUntraced(function* (
    reader: StateReader,
    calls: readonly CallReference[],
  ) {
    const failedCalls: CallReference[] = [];
    function tryDecideCall(call: CallReference) {
      const checkpoint = findCheckpoint(reader, call);
      if (checkpoint?.state.value !== "pending") return Effect.void;
      return decideCall(checkpoint).pipe(
        Effect.catch(({ error }) =>
          // `conflict` means that the input's blob is missing, so only a member can deny the call.
          Effect.sync(() => {
            if (error.code !== "conflict") failedCalls.push(call);
          }),
        ),
      );
    }
    for (const batch of Array.chunksOf(calls, BATCH_SIZE)) {
      yield* Effect.forEach(batch, tryDecideCall, { concurrency: "unbounded", discard: true });
      yield* Effect.yieldNow;
    }
    return failedCalls;
  });

  return {
    decideCalls,

    /** Counts the pending calls, other than `source`, that creating the allow rules `terms` would approve. */
    countCoveredCalls: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      source: CheckpointEntity,
      terms: readonly RuleDefinition[],
    ) {
      const [term] = terms;
      if (!term) return 0;
      const reader = yield* runtime.getReader;
      const account = getAccountAggregate(reader, caller.account);
      // The sessions of a project share one list of rules, which is compiled once.
      const getPolicy = memoizePolicy(terms);
      let coveredCount = 0;
      for (const call of listPendingCalls(reader, caller.account, term.scope)) {
        const checkpoint = findCheckpoint(reader, call);
        if (checkpoint?.state.value !== "pending" || checkpoint.id === source.id) continue;
        const { ask, rev, addedRequirements } = checkpoint.state.context;
        const subject = getSessionSubject(reader, checkpoint);
        const isCandidate =
          rev === 0 &&
          !addedRequirements &&
          canRuleApprove(ask) &&
          sessions.isVisible(reader, caller, checkpoint) &&
          matchesOrigin(account, term.scope, subject) &&
          matchesSessionScope(term, subject);
        if (!isCandidate) continue;
        const policy = getPolicy(rules.listEffectiveRules(reader, checkpoint));
        const result = yield* readCallEvaluator(checkpoint).pipe(
          Effect.flatMap((evaluateCall) => evaluateCall(policy)),
          // A call whose input cannot be read is not approved by a rule either.
          Effect.orElseSucceed(() => undefined),
        );
        if (result?.type === "allow") coveredCount++;
        yield* Effect.yieldNow;
      }
      return coveredCount;
    }),

    /**
     * Runs `createRules`, which returns the ids of rules with `scope`, and applies them to the
     * pending calls. The counts include the calls that another replica's worker decided first.
     */
    createAndApplyRules: Effect.fnUntraced(function* (
      account: string,
      scope: RuleScope,
      createRules: Effect.Effect<readonly string[], ApiError>,
    ) {
      const reader = yield* runtime.getReader;
      const calls = listPendingCalls(reader, account, scope);
      const ruleIds = yield* createRules;
      yield* decideCalls(reader, calls);
      const verdicts = calls.flatMap((call) => {
        const context = findCheckpoint(reader, call)?.state.context;
        const isDecided =
          context && listDecidingRuleIds(context).some((id) => ruleIds.includes(id));
        return isDecided && !context.reopenReason ? context.decision?.verdict : [];
      });
      const approvedCount = verdicts.filter((verdict) => verdict === "approve").length;
      const released: ReleaseCounts = {
        approvedCount,
        deniedCount: verdicts.length - approvedCount,
      };
      return { ruleIds, released };
    }),
  };
});

/** Applies rules to the calls that were already pending when the rules were created. */
export class PendingCalls extends Context.Service<PendingCalls, Effect.Success<typeof make>>()(
  "holdpoint/PendingCalls",
) {
  static readonly layer = Layer.effect(PendingCalls, make);
}
