export const DEFAULT_STREAM_COUNT = 4;

export const BLOB_STREAM = "HOLDPOINT_BLOBS";
export const BLOB_PREFIX = "holdpoint.blobs.";
export const IDENTITY_SUBJECT = `${BLOB_PREFIX}identity`;
export const LEDGER_PREFIX = `${BLOB_PREFIX}ledger.`;

/** Replaces the aggregate key in the subject of a read barrier's marker. */
export const MARKER_KEY = "marker";

/** Chains a commit to its aggregate's previous one, if the journal did the compare-and-set. */
export const PREVIOUS_SEQ_HEADER = "Holdpoint-Previous";

export const PUBLISH_TIMEOUT_MS = 2000;

export const getStreamName = (stream: number) => `HOLDPOINT_${stream}`;
export const getSubjectPrefix = (stream: number) => `holdpoint.${stream}.`;
export const getMarkerSubject = (stream: number) => getSubjectPrefix(stream) + MARKER_KEY;

/** `key` ends in a hash, so its last 4 characters distribute aggregates evenly across streams. */
export const getStreamIndex = (key: string, streamCount: number) =>
  Buffer.from(key.slice(-4), "base64url").readUIntBE(0, 3) % streamCount;

export const getCommitSubject = (key: string, streamCount: number) =>
  getSubjectPrefix(getStreamIndex(key, streamCount)) + key;
