import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import { Caller, type CallerIdentity } from "@holdpoint/contract/core/access";
import { QueueFrame } from "@holdpoint/contract/approval/ApprovalView";
import { MAX_PAGE_SIZE } from "@holdpoint/contract/core/limits";
import { CredentialKind } from "@holdpoint/domain/account/credential/credentialMachine";
import { GroupKind } from "@holdpoint/domain/account/group/groupMachine";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import {
  type CheckpointEntity,
  getCheckpointStatus,
} from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { hasRequirements } from "@holdpoint/domain/approval/quorum/checkpointRequirements";
import type { EntityKind } from "@holdpoint/domain/core/entity";
import { entityKinds } from "@holdpoint/domain/core/entityKinds";
import { SessionKind } from "@holdpoint/domain/session/sessionMachine";
import type { QueuePageKey } from "@holdpoint/projections/approval/approvalQueue";
import { Effect, Option, RcMap, Schema, Stream } from "effect";
import { setImmediate } from "node:timers/promises";
import { isStillSignedIn } from "../../account/isStillSignedIn.ts";
import { encodeServerSentEvent } from "../../http/eventStream.ts";
import { Cursors, StreamPositionsSchema } from "../../http/Cursors.ts";
import { LongPolls } from "../../http/LongPolls.ts";
import { ApprovalQueue } from "./ApprovalQueue.ts";
import { QueueRounds } from "./QueueRounds.ts";

type StreamPositions = readonly number[];

/**
 * A change to an entity of these kinds can add or remove many rows, so the stream sends `reset` and
 * the full queue.
 */
const RESETTING_KINDS: readonly EntityKind[] = [
  MachineKind,
  MemberKind,
  GroupKind,
  ...entityKinds.filter((kind) => kind.purgesAggregate),
];

const WATCHED_KINDS = [CheckpointKind, SessionKind, CredentialKind, ...RESETTING_KINDS];

/** What follows one cursor. Every stream at that cursor in a round sends the same batch. */
interface Batch {
  /** Undefined if the stream must send the full queue. */
  readonly checkpoints?: readonly CheckpointEntity[];
  readonly positions: StreamPositions;
  /** Undefined if more changes follow. */
  readonly syncedFrame?: Uint8Array;
  /** Each frame is rendered for the first stream that may see it, unless its call has requirements. */
  readonly framesByCheckpoint: WeakMap<CheckpointEntity, Uint8Array>;
}

const encodeFrameFields = Schema.encodeSync(QueueFrame);

function encodeFrame(frame: QueueFrame): Uint8Array {
  const { id, event, data } = encodeFrameFields(frame);
  return encodeServerSentEvent(event, data, id);
}

const RESET_FRAME = encodeFrame({ event: "reset", data: {} });

/**
 * Creates the function that opens a queue stream. Frames are read from state on demand, so a slow
 * client lags instead of filling a buffer.
 */
export const makeQueueStream = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const queue = yield* ApprovalQueue;
  const longPolls = yield* LongPolls;
  const cursorCodec = (yield* Cursors).createCodec("approval changes", StreamPositionsSchema);

  const roundsByAccount = yield* RcMap.make({
    lookup: (account: string) =>
      Effect.acquireRelease(
        Effect.sync(() => new QueueRounds<Batch>(runtime, account, WATCHED_KINDS)),
        (rounds) => Effect.sync(() => rounds.close()),
      ),
  });

  function renderFrame(reader: StateReader, checkpoint: CheckpointEntity, caller: CallerIdentity) {
    const status = getCheckpointStatus(checkpoint);
    const data = status === "pending" ? queue.findRow(reader, checkpoint, caller) : undefined;
    return encodeFrame(
      data
        ? { event: "pending", data }
        : { event: "settled", data: { checkpointId: checkpoint.id, status } },
    );
  }

  const getVisibleFrames = (
    reader: StateReader,
    caller: CallerIdentity,
    checkpoints: readonly CheckpointEntity[],
    { framesByCheckpoint }: Batch,
  ) =>
    queue
      .prefetchRows(
        checkpoints.filter((checkpoint) => getCheckpointStatus(checkpoint) === "pending"),
      )
      .pipe(
        Effect.provideService(Caller, caller),
        Effect.map(() =>
          checkpoints
            .filter((checkpoint) => queue.canRead(reader, caller, checkpoint))
            .map((checkpoint) =>
              hasRequirements(checkpoint.state.context)
                ? renderFrame(reader, checkpoint, caller)
                : framesByCheckpoint.getOrInsertComputed(checkpoint, () =>
                    renderFrame(reader, checkpoint, caller),
                  ),
            ),
        ),
      );

  const streamFullQueue = (reader: StateReader, caller: CallerIdentity, batch: Batch) =>
    Stream.paginate(
      undefined,
      Effect.fnUntraced(function* (after: QueuePageKey | undefined) {
        // Yield to the event loop. A fast client applies no backpressure, so a long queue would
        // otherwise block all other requests.
        yield* Effect.promise(() => setImmediate());
        const { checkpoints, next } = queue.selectPage(reader, caller, after, MAX_PAGE_SIZE);
        const frames = yield* getVisibleFrames(reader, caller, checkpoints, batch);
        return [frames, Option.fromUndefinedOr(next)] as const;
      }),
    ).pipe(Stream.prepend([RESET_FRAME]));

  /**
   * Rows include the session name, so they are resent when the session changes. Excludes the
   * checkpoints changed after `since`, which are sent separately.
   */
  const listCheckpointsOfChangedSessions = (
    reader: StateReader,
    account: string,
    since: StreamPositions,
  ) =>
    reader
      .listChangedEntities(SessionKind, account, since, Number.MAX_SAFE_INTEGER)
      .entities.flatMap((session) =>
        reader
          .getAggregate(session)
          .listUnsettled(CheckpointKind)
          .filter(({ seq, stream }) => seq <= (since[stream] ?? 0)),
      );

  function readBatch(reader: StateReader, account: string, since?: StreamPositions): Batch {
    const framesByCheckpoint = new WeakMap<CheckpointEntity, Uint8Array>();
    if (
      !since ||
      RESETTING_KINDS.some((kind) => reader.listChangedEntities(kind, account, since, 0).hasMore)
    )
      return { positions: reader.getPositions(), framesByCheckpoint };
    const page = reader.listChangedEntities(CheckpointKind, account, since, MAX_PAGE_SIZE);
    const id = cursorCodec.encode(account, page.positions);
    return {
      checkpoints: [...page.entities, ...listCheckpointsOfChangedSessions(reader, account, since)],
      positions: page.positions,
      syncedFrame: page.hasMore ? undefined : encodeFrame({ event: "synced", id, data: {} }),
      framesByCheckpoint,
    };
  }

  const joinRounds = (account: string) =>
    Effect.acquireRelease(
      Effect.tap(RcMap.get(roundsByAccount, account), (rounds) =>
        Effect.sync(() => rounds.streamCount++),
      ),
      (rounds) => Effect.sync(() => rounds.streamCount--),
    );

  /** With `endsWhenSynced`, the stream ends after its first `synced` frame. */
  return Effect.fnUntraced(function* (
    caller: CallerIdentity,
    lastEventId: string | undefined,
    endsWhenSynced = false,
  ) {
    const { account } = caller;
    let since: StreamPositions | undefined = lastEventId
      ? yield* cursorCodec.decode(account, lastEventId)
      : undefined;
    const reader = yield* runtime.getReader;
    reader.requireProjections("selectQueuePage");

    function streamFrames(rounds: QueueRounds<Batch>) {
      // The current round may predate a write that the client has seen, so it is not shared.
      const initialRound = rounds.round;
      let syncedRound: typeof initialRound | undefined;

      function readNextFrames() {
        const { round } = rounds;
        const readOwnBatch = () => readBatch(reader, account, since);
        const batch =
          round === initialRound
            ? readOwnBatch()
            : round.getOrInsertComputed(String(since), readOwnBatch);
        const { checkpoints, positions, syncedFrame } = batch;
        since = positions;
        syncedRound = syncedFrame && round;
        if (!checkpoints) return streamFullQueue(reader, caller, batch);
        return Stream.fromIterableEffect(
          Effect.map(getVisibleFrames(reader, caller, checkpoints, batch), (frames) =>
            syncedFrame ? [...frames, syncedFrame] : frames,
          ),
        );
      }

      const waitForNextBatch = Effect.gen(function* () {
        if (endsWhenSynced && syncedRound) return false;
        yield* longPolls.waitInStream(() => rounds.round !== syncedRound, rounds.subscribe);
        return (
          (yield* runtime.isUpToDate) && !longPolls.isDraining() && isStillSignedIn(reader, caller)
        );
      });
      return Stream.fromEffectRepeat(waitForNextBatch).pipe(
        Stream.takeWhile((shouldContinue) => shouldContinue),
        Stream.flatMap(readNextFrames),
      );
    }

    return Stream.unwrap(Effect.map(joinRounds(account), streamFrames));
  });
});
