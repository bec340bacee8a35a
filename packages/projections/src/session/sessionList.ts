import {
  PresenceKind,
  type presenceMachine,
} from "@holdpoint/domain/session/presence/presenceMachine";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import { getCheckpointActivityAt } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { SessionKind } from "@holdpoint/domain/session/sessionMachine";
import {
  getSessionKey,
  isTranscriptKey,
  TranscriptKind,
} from "@holdpoint/domain/session/transcript/transcriptMachine";
import { sessionMessages } from "./sessionMessages.ts";
import { type ListQuery, selectNewestFirst } from "../selectNewestFirst.ts";
import { inbox } from "../notification/inbox.ts";
import type { Projection } from "../Projection.ts";
import type { Sql } from "../store/Sql.ts";
import { createSearchFilter, type SessionSearch } from "./sessionSearch.ts";

export const presenceChanges: Projection<typeof presenceMachine> = {
  name: "presence_changes",
  version: 1,
  kind: PresenceKind,
  schema: "CREATE TABLE presence_changes (key TEXT PRIMARY KEY, at INTEGER) WITHOUT ROWID",
  project: (sql, { key, state }) =>
    sql.run("INSERT OR REPLACE INTO presence_changes VALUES (?, ?)", key, state.context.since),
};

/**
 * `at` is truncated to seconds, so that a burst of checkpoints updates `session_list` only once.
 */
export const checkpointActivity: Projection<typeof CheckpointKind.machine> = {
  name: "checkpoint_activity",
  version: 2,
  kind: CheckpointKind,
  schema: "CREATE TABLE checkpoint_activity (key TEXT PRIMARY KEY, at INTEGER) WITHOUT ROWID",
  project(sql, { key, state }) {
    const at = getCheckpointActivityAt(state.context);
    sql.run(
      "INSERT INTO checkpoint_activity VALUES (?1, ?2) ON CONFLICT DO UPDATE SET at = ?2 WHERE at < ?2",
      key,
      at - (at % 1000),
    );
  },
};

/** `key` is the session's, so a row is stored only while the session exists. */
export const transcriptActivity: Projection<typeof TranscriptKind.machine> = {
  name: "transcript_activity",
  version: 1,
  kind: TranscriptKind,
  schema: "CREATE TABLE transcript_activity (key TEXT PRIMARY KEY, at INTEGER) WITHOUT ROWID",
  project: (sql, { key, state }) =>
    sql.run(
      `INSERT INTO transcript_activity
       SELECT key, ?2 FROM snapshots WHERE kind = '${SessionKind.name}' AND id = ?1
       ON CONFLICT DO UPDATE SET at = ?2 WHERE at < ?2`,
      getSessionKey(key),
      state.context.activeAt,
    ),
};

/** The tables whose rows count as activity. */
const ACTIVITY_SOURCES = [
  presenceChanges,
  checkpointActivity,
  inbox,
  sessionMessages,
  transcriptActivity,
];

const LAST_ACTIVITY_SQL = `max(created_at, ${ACTIVITY_SOURCES.map(
  ({ name }) => `coalesce((SELECT max(at) FROM ${name} WHERE key = session_list.key), 0)`,
).join()})`;

const REFRESH_SQL = `UPDATE session_list SET at = ${LAST_ACTIVITY_SQL}
  WHERE key = ? AND at != ${LAST_ACTIVITY_SQL}`;

export const sessionList: Projection<typeof SessionKind.machine> = {
  name: "session_list",
  version: 9,
  kind: SessionKind,
  sources: ACTIVITY_SOURCES,
  schema: `
    CREATE TABLE session_list (
      key TEXT PRIMARY KEY, account TEXT, machine_id TEXT, created_at INTEGER, archived INTEGER,
      at INTEGER
    ) WITHOUT ROWID;
    CREATE INDEX session_list_by_activity ON session_list (account, archived, at, key, machine_id)`,
  refresh: (sql, key) => sql.run(REFRESH_SQL, isTranscriptKey(key) ? getSessionKey(key) : key),
  project(sql, { key, account, state: { context } }) {
    sql.run(
      `INSERT OR REPLACE INTO session_list SELECT *, ${LAST_ACTIVITY_SQL} FROM
       (SELECT ? AS key, ?, ?, ? AS created_at, ?) AS session_list`,
      key,
      account,
      context.machineId,
      context.createdAt,
      Number(context.archivedAt !== undefined),
    );
  },
};

export interface SessionFilter {
  readonly search?: SessionSearch;
  /** If set, selects only these sessions. */
  readonly keys?: readonly string[];
  readonly excludedKeys?: readonly string[];
}

export const selectSessionPage = (
  sql: Sql,
  query: ListQuery,
  isArchived: boolean,
  { search, keys, excludedKeys }: SessionFilter = {},
) =>
  selectNewestFirst(
    sql,
    "(SELECT *, key AS id FROM session_list) AS session",
    query,
    ["archived = ?", Number(isArchived)],
    keys && ["key IN (SELECT value FROM json_each(?))", JSON.stringify(keys)],
    excludedKeys && ["key NOT IN (SELECT value FROM json_each(?))", JSON.stringify(excludedKeys)],
    search && createSearchFilter(search),
  );

export const getLastActivityAt = (sql: Sql, key: string) =>
  sql.get<{ at: number }>("SELECT at FROM session_list WHERE key = ?", key)?.at ?? 0;
