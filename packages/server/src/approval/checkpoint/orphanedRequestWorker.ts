import { Runtime } from "@holdpoint/actors/Runtime";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import {
  closeOrphanedRequest,
  findOrphanReason,
} from "@holdpoint/domain/account/machine/orphanedRequests";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { Effect, Latch, Layer } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";

/** Covers a failed sweep, and a request that is committed just after its machine's revocation. */
const SWEEP_INTERVAL_MS = 10_000;

/**
 * Closes the pending checkpoints and open questions of each revoked machine. The work is derived
 * from state, so it completes after a crash.
 */
export const orphanedRequestWorker = Layer.effectDiscard(
  Effect.gen(function* () {
    const runtime = yield* Runtime;
    const hasRevocation = yield* Latch.make();
    const reader = yield* runtime.followEntities(MachineKind, ({ state }) => {
      if (state.value === "revoked") hasRevocation.openUnsafe();
    });

    const closeOrphanedRequests = Effect.gen(function* () {
      for (const { account, machineId } of reader.queryProjection("selectWaitingMachines")) {
        const reason = findOrphanReason(getAccountAggregate(reader, account), machineId);
        if (!reason) continue;
        yield* Effect.forEach(
          reader.queryProjection("selectOpenRequests", account, machineId),
          ({ key, ...request }) =>
            runtime.executeCommand(
              { account, key },
              SYSTEM_PRINCIPAL,
              closeOrphanedRequest(request, reason),
            ),
          { concurrency: 16, discard: true },
        );
      }
    });

    yield* hasRevocation.close.pipe(
      Effect.andThen(closeOrphanedRequests),
      Effect.catchCause((cause) =>
        Effect.logWarning("Failed to close the requests of a revoked machine.", cause),
      ),
      Effect.andThen(Effect.timeoutOption(hasRevocation.await, SWEEP_INTERVAL_MS)),
      Effect.forever,
      Effect.forkScoped,
    );
  }),
);
