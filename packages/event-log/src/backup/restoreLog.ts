import { UserFacingError, getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { parseCommit } from "@holdpoint/domain/core/parseCommit";
import { type JetStreamManager, jetstreamManager } from "@nats-io/jetstream";
import { Effect, Predicate } from "effect";
import { getLossRecordSubject } from "../blob/readBlob.ts";
import { findLogDamage } from "../integrity/findLogDamage.ts";
import { EventLog } from "../log/EventLog.ts";
import { BLOB_STREAM, IDENTITY_SUBJECT, getStreamName, getCommitSubject } from "../log/layout.ts";
import { type LogIdentity, provisionLog } from "../log/provisionLog.ts";
import { retryOnConflict } from "../log/retryOnConflict.ts";
import { Nats } from "../nats/Nats.ts";
import { retryDuringStartup } from "../nats/retryDuringStartup.ts";
import { BACKUP_FORMAT, type BackupEntry, readBackupFile } from "./backupFile.ts";
import { storeCommitsInBatches } from "./storeCommitsInBatches.ts";

const MAX_PENDING_ACKS = 64;

const NEW_IDENTITY = { restoring: true, restored: true };

function formatReadError(cause: unknown) {
  const message = getErrorMessage(cause).replace(/\.$/, "");
  const isZlibError = Predicate.hasProperty(cause, "code") && String(cause.code).startsWith("Z_");
  return isZlibError ? `the file is truncated or corrupt (${message})` : message;
}

/**
 * Validates the entire file, so that a truncated or corrupt backup is never restored. Returns its
 * header.
 */
export const checkBackup = (path: string) =>
  Effect.tryPromise({
    async try() {
      let header;
      let hasEndMarker = false;
      for await (const entry of readBackupFile(path)) {
        if ("holdpointBackup" in entry) header = entry;
        if (!header) break;
        if (header.holdpointBackup > BACKUP_FORMAT)
          throw new Error(
            `its format ${header.holdpointBackup} exceeds the maximum of ${BACKUP_FORMAT}; upgrade Holdpoint`,
          );
        if ("commit" in entry) parseCommit(entry.commit);
        hasEndMarker = "end" in entry;
      }
      if (header && hasEndMarker) return header;
      throw new Error("its header or end marker is missing");
    },
    catch: (cause) =>
      new UserFacingError({
        message: `${path} is not a usable Holdpoint backup: ${formatReadError(cause)}.`,
      }),
  });

async function resetLog(
  manager: JetStreamManager,
  streamReplicaCount: number,
  existingIdentity: LogIdentity,
  logId: string | undefined,
) {
  if (!existingIdentity.restoring)
    throw new Error("the target already contains a log; use an empty data directory or NATS");
  // While `restoring` is set, existing messages can only come from an interrupted restore.
  for (let stream = 0; stream < existingIdentity.streamCount; stream++) {
    await manager.streams.delete(getStreamName(stream));
  }
  await manager.streams.delete(BLOB_STREAM);
  return provisionLog(
    manager,
    streamReplicaCount,
    logId ? { ...NEW_IDENTITY, id: logId } : NEW_IDENTITY,
  );
}

async function publishEntries(
  manager: JetStreamManager,
  entries: AsyncIterable<BackupEntry>,
  { streamCount }: LogIdentity,
) {
  const client = manager.jetstream();
  const headSeqByKey = new Map<string, number>();
  const pendingKeys = new Set<string>();
  const pendingAcks: Promise<unknown>[] = [];

  async function waitForAcks() {
    await Promise.all(pendingAcks.splice(0));
    pendingKeys.clear();
  }

  /** The compare-and-set chains the commit to its predecessor, as in the original log. */
  async function publishCommit(key: string, commit: string) {
    const expect = { lastSubjectSequence: headSeqByKey.get(key) ?? 0 };
    const publish = () => client.publish(getCommitSubject(key, streamCount), commit, { expect });
    // A cluster reports a conflict until it has finished applying the subject's previous message.
    const { seq } = await retryOnConflict(publish);
    headSeqByKey.set(key, seq);
  }

  for await (const entry of entries) {
    if ("commit" in entry) {
      if (pendingKeys.has(entry.key)) await waitForAcks();
      pendingKeys.add(entry.key);
      pendingAcks.push(publishCommit(entry.key, entry.commit));
    } else if ("base64" in entry) {
      pendingAcks.push(client.publish(entry.subject, Uint8Array.fromBase64(entry.base64)));
    }
    // Prevents an unhandled rejection until `waitForAcks` reports the error.
    pendingAcks.at(-1)?.catch(() => undefined);
    if (pendingAcks.length >= MAX_PENDING_ACKS || "end" in entry) await waitForAcks();
  }
}

/**
 * Records each blob that the restored commits reference and the backup lacks, so that it is not
 * reported as damage again. Returns their count.
 */
async function recordLostBlobs(manager: JetStreamManager, log: EventLog["Service"]) {
  const damage = await findLogDamage(log, { includesBlobs: true, isExpectationComplete: false });
  for (const { key, digest } of damage?.lostBlobs ?? [])
    await manager.jetstream().publish(getLossRecordSubject(key, digest));
  return damage?.lostBlobs.length ?? 0;
}

/**
 * Restores the backup at `path` into a new log. No server can open the log until `finalize`
 * succeeds. Returns the number of referenced blobs that the backup lacks.
 */
export const restoreLog = Effect.fnUntraced(function* <E, R>(
  path: string,
  finalize: Effect.Effect<void, E, R>,
  logId?: string,
) {
  const { connection, streamReplicaCount, isEmbedded } = yield* Nats;
  const tryRestoreStep = <A>(step: () => Promise<A>) =>
    Effect.tryPromise({
      try: step,
      catch: (cause) =>
        new UserFacingError({ message: `Cannot restore: ${getErrorMessage(cause)}.` }),
    });
  const manager = yield* tryRestoreStep(() =>
    jetstreamManager(connection, { checkAPI: false, timeout: 30_000 }),
  );
  const existingIdentity = yield* retryDuringStartup("restore", () =>
    provisionLog(manager, streamReplicaCount, NEW_IDENTITY),
  );
  const identity = yield* tryRestoreStep(() =>
    resetLog(manager, streamReplicaCount, existingIdentity, logId),
  );
  const entries = isEmbedded
    ? storeCommitsInBatches(connection, manager, readBackupFile(path), identity)
    : readBackupFile(path);
  yield* tryRestoreStep(() => publishEntries(manager, entries, identity));
  const lostBlobCount = yield* Effect.provide(
    EventLog.use((log) => tryRestoreStep(() => recordLostBlobs(manager, log))),
    EventLog.restoreLayer,
  );
  yield* finalize;
  const finalIdentity = JSON.stringify({ ...identity, restoring: undefined });
  yield* tryRestoreStep(() => manager.jetstream().publish(IDENTITY_SUBJECT, finalIdentity));
  // If the final identity is damaged, the first must not make the log look like an unfinished restore.
  yield* Effect.ignore(tryRestoreStep(() => manager.streams.deleteMessage(BLOB_STREAM, 1, false)));
  return lostBlobCount;
});
