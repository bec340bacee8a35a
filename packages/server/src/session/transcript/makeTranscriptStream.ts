import { MAX_STREAM_STALENESS_MS, Runtime } from "@holdpoint/actors/Runtime";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { TranscriptDraft } from "@holdpoint/contract/session/transcript/TranscriptEntry";
import { Effect, Stream } from "effect";
import { setImmediate } from "node:timers/promises";
import { isStillSignedIn } from "../../account/isStillSignedIn.ts";
import { encodeServerSentEvent } from "../../http/eventStream.ts";
import { type ChangeSubscriber, LongPolls } from "../../http/LongPolls.ts";
import { Sessions } from "../Sessions.ts";
import { SegmentImporter } from "./SegmentImporter.ts";
import { TranscriptDrafts } from "./TranscriptDrafts.ts";
import { getEntryCount, readEntries, Transcripts } from "./Transcripts.ts";
import { TranscriptWriter } from "./TranscriptWriter.ts";

const HEARTBEAT_INTERVAL_MS = MAX_STREAM_STALENESS_MS;
const SYNCED_FRAME = encodeServerSentEvent("synced", "{}");

/**
 * Creates the function that opens a transcript stream. Frames are read from state on demand, so a
 * slow client skips drafts and lags instead of filling a buffer.
 */
export const makeTranscriptStream = Effect.gen(function* () {
  const [runtime, sessions, longPolls] = [yield* Runtime, yield* Sessions, yield* LongPolls];
  const [transcripts, drafts] = [yield* Transcripts, yield* TranscriptDrafts];
  const [writer, importer] = [yield* TranscriptWriter, yield* SegmentImporter];

  return Effect.fnUntraced(function* (caller: CallerIdentity, sessionId: string, cursor?: string) {
    const { session, reader, cursorCodec } = yield* transcripts.openTranscript(caller, sessionId);
    reader.requireProjections("selectTranscriptEntries");
    let position = cursor ? yield* cursorCodec.decode(cursor) : 0;
    let sentDraft: TranscriptDraft | undefined;
    let isHeartbeatDue = true;
    let heartbeatAt = 0;

    const isBehind = () => position < getEntryCount(reader, session);
    const isVisible = () => sessions.isVisible(reader, caller, session);
    const isReady = () =>
      isHeartbeatDue ||
      isBehind() ||
      drafts.findDraft(reader, session) !== sentDraft ||
      !isVisible();

    const subscribe: ChangeSubscriber = (wake) => {
      const timer = setTimeout(
        () => {
          isHeartbeatDue = true;
          wake();
        },
        Math.max(0, heartbeatAt - performance.now()),
      );
      const unsubscribers = [
        transcripts.subscribeToEntries(session)(wake),
        drafts.subscribeToDrafts(session, wake),
      ];
      return () => {
        clearTimeout(timer);
        unsubscribers.forEach((unsubscribe) => unsubscribe());
      };
    };

    function readFrames() {
      const frames: Uint8Array[] = [];
      if (isBehind()) {
        const { json, end } = readEntries(reader, session, { position });
        position = end;
        frames.push(
          encodeServerSentEvent("entries", `{"entries":${json}}`, cursorCodec.encode(end)),
        );
        if (isBehind()) return frames;
      }
      const draft = drafts.findDraft(reader, session);
      if (draft !== sentDraft)
        frames.push(
          encodeServerSentEvent("draft", JSON.stringify(draft ?? { ...sentDraft, text: "" })),
        );
      sentDraft = draft;
      if (isHeartbeatDue || performance.now() >= heartbeatAt) {
        frames.push(SYNCED_FRAME);
        [isHeartbeatDue, heartbeatAt] = [false, performance.now() + HEARTBEAT_INTERVAL_MS];
      }
      return frames;
    }

    const waitForFrames = Effect.gen(function* () {
      // A fast client applies no backpressure, so a long transcript would block other requests.
      if (isBehind()) yield* Effect.promise(() => setImmediate());
      yield* longPolls.waitInStream(isReady, subscribe);
      // A hosted task's draft ends when its segment is stored, and must not vanish before its entry.
      yield* Effect.ignore(importer.importSegments(reader, session));
      const canContinue = (yield* runtime.isUpToDate) && !longPolls.isDraining();
      return canContinue && isStillSignedIn(reader, caller) && isVisible()
        ? readFrames()
        : undefined;
    });

    const frames = Stream.fromEffectRepeat(waitForFrames).pipe(
      Stream.takeWhile((batch) => batch !== undefined),
      Stream.flattenIterable,
    );
    return Stream.unwrap(Effect.as(writer.registerReader(session), frames));
  });
});
