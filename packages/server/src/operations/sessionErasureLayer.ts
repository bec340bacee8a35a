import { Runtime, subscribeInScope } from "@holdpoint/actors/Runtime";
import { RuntimeOperations } from "@holdpoint/actors/RuntimeOperations";
import { runReactor } from "@holdpoint/actors/scheduling/runReactor";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { deleteAggregate, recordErasure } from "@holdpoint/domain/session/erasure/erasureCommands";
import {
  type TombstoneEntity,
  TombstoneKind,
} from "@holdpoint/domain/session/erasure/tombstoneMachine";
import { Eraser } from "@holdpoint/event-log/erasure/Eraser";
import {
  getTranscriptAddress,
  isSessionKey,
} from "@holdpoint/domain/session/transcript/transcriptMachine";
import { Effect, Layer } from "effect";
import { HistoryIndex } from "../history/index/HistoryIndex.ts";
import { LongPolls } from "../http/LongPolls.ts";

const eraseSessionData = Effect.fnUntraced(function* (tombstone: TombstoneEntity) {
  const [runtime, eraser] = [yield* Runtime, yield* Eraser];
  const isFirstPass = tombstone.state.value === "erasing";
  // On the first pass the tombstone has no later event, so its position is that of its first
  // commit.
  const eraseCommits = isFirstPass
    ? eraser.eraseCommitsBefore(tombstone.key, tombstone)
    : Effect.void;
  const [index, reader] = [yield* HistoryIndex, yield* runtime.getReader];
  const eraseIndexedText = index.eraseDeletedAggregates(reader, tombstone.account);
  // Erasing a message waits for a disk write. The blobs contain the secrets, so they are erased
  // concurrently with the commits instead of after them.
  yield* Effect.all([eraser.eraseAllBlobs(tombstone.key), eraseCommits, eraseIndexedText], {
    concurrency: 3,
  });
  yield* (yield* RuntimeOperations).erasePurgedData;
  // The second pass also finds a transcript whose first commit was in flight during the first.
  const transcript = getTranscriptAddress(tombstone);
  if (isSessionKey(tombstone.key) && reader.hasCommits(transcript.key))
    yield* runtime.executeCommand(transcript, SYSTEM_PRINCIPAL, deleteAggregate);
  const completionCommand = recordErasure(
    tombstone.key,
    isFirstPass ? "tombstone.erased" : "tombstone.swept",
  );
  yield* runtime.executeCommand(tombstone, SYSTEM_PRINCIPAL, completionCommand);
});

/** Erases the commits and blobs of each deleted session, as its tombstone requires. */
export const sessionErasureLayer = Layer.effectDiscard(
  Effect.gen(function* () {
    const longPolls = yield* LongPolls;
    yield* subscribeInScope(
      TombstoneKind.name,
      ({ state }) => state.value === "erasing" && longPolls.recheckAll(),
    );
    yield* runReactor({
      kind: TombstoneKind,
      hasPendingWork: ({ state: { value } }) => value === "erasing" || value === "sweeping",
      performWork: eraseSessionData,
    });
  }),
);
