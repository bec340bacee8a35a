import { Runtime, subscribeInScope } from "@holdpoint/actors/Runtime";
import { GroupKind } from "@holdpoint/domain/account/group/groupMachine";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import { PasskeyKind } from "@holdpoint/domain/account/passkey/passkeyMachine";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import { Effect, Latch, Layer } from "effect";
import { type CallReference, findCheckpoint } from "../checkpoint/checkpointLookup.ts";
import { createTallyFactory } from "./createTallyFactory.ts";
import { Quorums } from "./Quorums.ts";

/** Coalesces changes, and lets the request that stored a vote settle it first. */
const BATCH_DELAY_MS = 250;

/**
 * Settles the votes of pending calls after a change of a call, member, group, machine or passkey. The work is
 * derived from state, so it completes when a replica fails between a vote and its decision.
 */
export const voteSettlementWorker = Layer.effectDiscard(
  Effect.gen(function* () {
    const runtime = yield* Runtime;
    const quorums = yield* Quorums;
    const hasWork = yield* Latch.make();
    /** The pending calls that have a vote, by checkpoint id. */
    const votedCalls = new Map<string, CallReference>();
    const queuedCalls = new Map<string, CallReference>();

    function enqueueCall(call: CallReference) {
      queuedCalls.set(call.id, call);
      hasWork.openUnsafe();
    }

    const reader = yield* runtime.followEntities(CheckpointKind, ({ account, key, id, state }) => {
      if (!state.context.votes) return;
      const call = { account, key, id };
      votedCalls.set(id, call);
      enqueueCall(call);
    });
    for (const { name } of [MemberKind, GroupKind, MachineKind, PasskeyKind]) {
      yield* subscribeInScope(name, ({ account }) => {
        for (const call of votedCalls.values()) if (call.account === account) enqueueCall(call);
      });
    }

    const settleCall = Effect.fnUntraced(function* (call: CallReference) {
      const checkpoint = findCheckpoint(reader, call);
      const votes = checkpoint?.state.context.votes;
      if (checkpoint?.state.value !== "pending" || !votes?.length)
        return void votedCalls.delete(call.id);
      const tally = createTallyFactory(reader, call)(checkpoint.state.context);
      if (tally.ineligibleVotes.length === 0 && !tally.isSatisfied()) return;
      yield* quorums.evaluateVotes(checkpoint).pipe(
        // `conflict` means that the input's blob is missing, so the call can only be denied.
        Effect.catch(({ error }) =>
          Effect.sync(() => error.code !== "conflict" && enqueueCall(call)),
        ),
      );
    });

    const processQueue = Effect.suspend(() => {
      const calls = [...queuedCalls.values()];
      queuedCalls.clear();
      hasWork.closeUnsafe();
      return Effect.forEach(calls, settleCall, { concurrency: 16, discard: true });
    });

    yield* hasWork.await.pipe(
      Effect.andThen(Effect.sleep(BATCH_DELAY_MS)),
      Effect.andThen(processQueue),
      Effect.catchDefect((defect) => Effect.logError("Cannot settle votes.", defect)),
      Effect.forever,
      Effect.forkScoped,
    );
  }),
);
