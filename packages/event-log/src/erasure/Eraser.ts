import type { LogPosition } from "@holdpoint/domain/core/commit";
import type { BlobRef } from "@holdpoint/domain/core/payload";
import { isTranscriptKey } from "@holdpoint/domain/session/transcript/transcriptMachine";
import { jetstreamManager, type JsMsg } from "@nats-io/jetstream";
import { Context, Effect, Layer } from "effect";
import { EventLog } from "../log/EventLog.ts";
import { BLOB_PREFIX, BLOB_STREAM, getStreamName, getSubjectPrefix } from "../log/layout.ts";
import { scanStream } from "../log/scanStream.ts";
import { tryLogOperation } from "../log/tryLogOperation.ts";
import { Nats } from "../nats/Nats.ts";

/** Returns true for the first message to keep. All later messages are kept too. */
type StopCondition = (message: JsMsg) => boolean;

const createService = Effect.gen(function* () {
  const [{ connection }, log] = [yield* Nats, yield* EventLog];
  const manager = yield* Effect.promise(() => jetstreamManager(connection, { checkAPI: false }));
  const { streams } = manager;

  async function listSequences(stream: string, subject: string, shouldStop: StopCondition) {
    const sequences: number[] = [];
    for await (const message of scanStream(manager, stream, { subject, headersOnly: true })) {
      if (shouldStop(message)) break;
      sequences.push(message.seq);
    }
    return sequences;
  }

  // Only `deleteMessage` with erase enabled overwrites the bytes. A purge leaves them in the
  // stream's files.
  const deleteMessage = (stream: string, seq: number, shouldOverwrite: boolean) =>
    streams.deleteMessage(stream, seq, shouldOverwrite).catch(async (cause: unknown) => {
      // Another replica may already have deleted the message.
      if (await streams.getMessage(stream, { seq })) throw cause;
    });

  /**
   * Erases newest first, so that an interruption leaves a prefix of the history, which can still be
   * applied.
   */
  const eraseMessages = (
    stream: string,
    subject: string,
    shouldStop: StopCondition = () => false,
    shouldOverwrite = true,
  ) =>
    tryLogOperation(async () => {
      const holdsCommits = stream !== BLOB_STREAM;
      if (holdsCommits) await log.flush();
      for (const seq of (await listSequences(stream, subject, shouldStop)).reverse()) {
        // Otherwise each message of a flush would wait for one overwrite, until the journal is full.
        if (holdsCommits && shouldOverwrite) await log.flush();
        await deleteMessage(stream, seq, shouldOverwrite);
      }
    });

  return {
    /**
     * Keeps the commit at `seq`, because erasing an aggregate's last commit would reset its
     * compare-and-set sequence.
     */
    eraseCommitsBefore: (key: string, { stream, seq }: LogPosition) =>
      eraseMessages(
        getStreamName(stream),
        getSubjectPrefix(stream) + key,
        (message) => message.seq >= seq,
        // Overwriting rewrites the message's whole block, and stalls the stream meanwhile. A
        // transcript is encrypted, and its key is overwritten with its session.
        !isTranscriptKey(key),
      ),
    eraseAllBlobs: (key: string, storedBefore = Infinity) =>
      eraseMessages(
        BLOB_STREAM,
        `${BLOB_PREFIX}${key}.>`,
        ({ time }) => time.getTime() >= storedBefore,
      ),
    eraseBlob: (key: string, { digest }: BlobRef) =>
      eraseMessages(BLOB_STREAM, `${BLOB_PREFIX}${key}.${digest}.*`),
  };
});

/** Removes an aggregate's content from the log's files. Every operation is idempotent. */
export class Eraser extends Context.Service<Eraser, Effect.Success<typeof createService>>()(
  "holdpoint/Eraser",
) {
  static readonly layer = Layer.effect(Eraser, createService);
}
