import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import { needsVotes } from "@holdpoint/contract/approval/quorum/requirements";
import type { Principal } from "@holdpoint/contract/core/access";
import { createApiError } from "@holdpoint/contract/core/ApiError";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import {
  addRequirements,
  claimWithRequirements,
  selectNewRequirements,
  evaluateVotes,
} from "@holdpoint/domain/approval/quorum/quorumCommands";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import type { StoredPayload } from "@holdpoint/domain/core/payload";
import { Context, Effect, Layer } from "effect";
import { CallAnalyzer } from "../checkpoint/CallAnalyzer.ts";
import type { CallSource } from "../checkpoint/callJobs.ts";
import { findCheckpoint } from "../checkpoint/checkpointLookup.ts";
import { PayloadStore } from "../checkpoint/PayloadStore.ts";
import { readCallSource } from "../checkpoint/readCallSource.ts";
import { createTallyFactory } from "./createTallyFactory.ts";
import { makeRequirementMatcher } from "./makeRequirementMatcher.ts";

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const payloadStore = yield* PayloadStore;
  const callAnalyzer = yield* CallAnalyzer;
  const matchRequirements = yield* makeRequirementMatcher;

  const matchStoredInput = (
    reader: StateReader,
    checkpoint: CheckpointEntity,
    input?: StoredPayload,
  ) =>
    matchRequirements(reader, {
      session: checkpoint,
      request: checkpoint.state.context.ask,
      isEdited: input !== undefined,
      readSource: () => readCallSource(payloadStore, callAnalyzer, checkpoint, input),
    });

  /** Adds the requirements of the current rules to the pending `checkpoint`, and returns its new state. */
  const applyCurrentRules = (reader: StateReader, checkpoint: CheckpointEntity) =>
    Effect.flatMapEager(matchStoredInput(reader, checkpoint), (requirements) =>
      requirements.length === 0 ||
      selectNewRequirements(checkpoint.state.context, requirements).length === 0
        ? Effect.succeed(checkpoint)
        : Effect.map(
            runtime.executeCommand(
              checkpoint,
              SYSTEM_PRINCIPAL,
              addRequirements(checkpoint.id, requirements),
            ),
            () => findCheckpoint(reader, checkpoint) ?? checkpoint,
          ),
    );

  return {
    matchRequirements,
    applyCurrentRules,

    /** Fails if the edited call `source` has a requirement that the original call does not. */
    checkEdit: Effect.fnUntraced(function* (checkpoint: CheckpointEntity, source: CallSource) {
      const { context } = checkpoint.state;
      const requirements = yield* matchRequirements(yield* runtime.getReaderFor(checkpoint), {
        session: checkpoint,
        request: context.ask,
        isEdited: true,
        readSource: () => Effect.succeed(source),
      });
      const requirement = selectNewRequirements(context, requirements).find(
        (candidate) => needsVotes(candidate) || candidate.allowEdits === false,
      );
      if (!requirement) return;
      const message = `The edited call matches the rule ${requirement.ruleId}, which restricts its approval. Deny the call, and let the agent request the other.`;
      return yield* Effect.fail(createApiError("edit_not_allowed", message));
    }),

    /**
     * Runs `evaluateVotes` on the votes of `checkpoint`, with rules, members and groups that are at
     * least as recent as those votes.
     */
    evaluateVotes: (checkpoint: CheckpointEntity) =>
      runtime.withReadScope((reader) => {
        const { votes = [] } = checkpoint.state.context;
        const command = evaluateVotes(checkpoint.id, votes, createTallyFactory(reader, checkpoint));
        return Effect.andThen(
          applyCurrentRules(reader, checkpoint),
          runtime.executeCommand(checkpoint, SYSTEM_PRINCIPAL, command),
        );
      }),

    /** Replies whether `claimId` holds the claim. An approval must still meet the current rules. */
    claimCheckpoint: (machine: Principal, checkpoint: CheckpointEntity, claimId: string) =>
      Effect.flatMapEager(runtime.getReaderFor(checkpoint), (reader) => {
        const { id, state } = checkpoint;
        return Effect.flatMapEager(
          matchStoredInput(reader, checkpoint, state.context.decision?.updatedInput),
          (requirements) =>
            runtime.executeCommand(
              checkpoint,
              machine,
              claimWithRequirements(
                id,
                claimId,
                requirements,
                createTallyFactory(reader, checkpoint),
              ),
            ),
        );
      }),
  };
});

/** Derives a checkpoint's requirements from the rules, and checks its votes against them. */
export class Quorums extends Context.Service<Quorums, Effect.Success<typeof make>>()(
  "holdpoint/Quorums",
) {
  static readonly layer = Layer.effect(Quorums, make);
}
