import { Runtime } from "@holdpoint/actors/Runtime";
import { extractRequirement } from "@holdpoint/contract/approval/quorum/requirements";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import { isToolGate } from "@holdpoint/domain/approval/checkpoint/gates";
import { type RuleEntity, RuleKind } from "@holdpoint/domain/approval/rule/ruleMachine";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { Effect, Latch, Layer } from "effect";
import type { CallReference } from "../checkpoint/checkpointLookup.ts";
import { listPendingCalls, PendingCalls } from "./PendingCalls.ts";

/**
 * A call that is committed up to this long after a rule may have been evaluated without it. It
 * covers the commit's latency and the clock skew between replicas.
 */
const MAX_EVALUATION_LAG_MS = 30_000;
/** Coalesces a series of new rules, and lets the request that created a rule apply it first. */
const BATCH_DELAY_MS = 500;

const affectsPendingCalls = ({ state }: RuleEntity) =>
  state.value === "active" &&
  (state.context.effect !== "ask" || extractRequirement(state.context) !== undefined);

/**
 * Applies each allow rule, deny rule and requirement to the calls that were pending when it was created. The work is
 * derived from state, so it completes after a crash and when the creating replica fails.
 */
export const pendingCallWorker = Layer.effectDiscard(
  Effect.gen(function* () {
    const runtime = yield* Runtime;
    const pendingCalls = yield* PendingCalls;
    const hasWork = yield* Latch.make();
    /** The time of the newest rule, by the key of the aggregate that stores it. */
    const newestRuleAtByKey = new Map<string, number>();
    const queuedRulesByScope = new Map<string, RuleEntity>();
    const queuedCallsById = new Map<string, CallReference>();
    let isStarted = false;

    function enqueueCall({ account, key, id }: CallReference) {
      queuedCallsById.set(`${key}/${id}`, { account, key, id });
      hasWork.openUnsafe();
    }

    const reader = yield* runtime.followEntities(RuleKind, (rule) => {
      if (!affectsPendingCalls(rule)) return;
      const { createdAt, scope } = rule.state.context;
      newestRuleAtByKey.set(rule.key, Math.max(createdAt, newestRuleAtByKey.get(rule.key) ?? 0));
      // At startup, the checkpoint listener selects the calls instead.
      if (!isStarted) return;
      queuedRulesByScope.set(JSON.stringify([rule.account, scope]), rule);
      hasWork.openUnsafe();
    });
    isStarted = true;

    yield* runtime.followEntities(CheckpointKind, (checkpoint) => {
      const { value, context } = checkpoint.state;
      if (value !== "pending" || newestRuleAtByKey.size === 0) return;
      const newestRuleAt = Math.max(
        newestRuleAtByKey.get(checkpoint.key) ?? 0,
        newestRuleAtByKey.get(getAccountAddress(checkpoint.account).key) ?? 0,
      );
      const mayPrecedeRule = context.createdAt <= newestRuleAt + MAX_EVALUATION_LAG_MS;
      if (mayPrecedeRule && isToolGate(context.ask.gateKind)) enqueueCall(checkpoint);
    });

    const processQueue = Effect.gen(function* () {
      for (const { account, state } of queuedRulesByScope.values())
        listPendingCalls(reader, account, state.context.scope).forEach(enqueueCall);
      const calls = [...queuedCallsById.values()];
      queuedRulesByScope.clear();
      queuedCallsById.clear();
      hasWork.closeUnsafe();
      (yield* pendingCalls.decideCalls(reader, calls)).forEach(enqueueCall);
    });

    yield* hasWork.await.pipe(
      Effect.andThen(Effect.sleep(BATCH_DELAY_MS)),
      // If the barrier fails, the queue is unchanged and the next iteration retries it.
      Effect.andThen(Effect.ignore(runtime.withReadScope(() => processQueue))),
      Effect.catchDefect((defect) =>
        Effect.logError("Cannot apply rules to pending calls.", defect),
      ),
      Effect.forever,
      Effect.forkScoped,
    );
  }),
);
