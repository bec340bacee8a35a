import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import {
  type checkpointMachine,
  getAskedAt,
} from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { deriveId } from "@holdpoint/domain/core/digest";
import type { Projection } from "../Projection.ts";
import type { Sql } from "../store/Sql.ts";

export const hashToolCallId = (toolCallId: string | undefined) =>
  toolCallId === undefined ? "" : deriveId(toolCallId);

/** Indexes every checkpoint by session key and hashed tool call id. */
export const checkpointCalls: Projection<typeof checkpointMachine> = {
  name: "checkpoint_calls",
  version: 2,
  kind: CheckpointKind,
  schema: `
    CREATE TABLE checkpoint_calls (
      key TEXT, call TEXT, created_at INTEGER, id TEXT, PRIMARY KEY (key, call, created_at, id)
    ) WITHOUT ROWID`,
  project(sql, { key, id, state }) {
    const { ask } = state.context;
    sql.run(
      "INSERT OR IGNORE INTO checkpoint_calls VALUES (?, ?, ?, ?)",
      key,
      hashToolCallId(ask.toolCallId),
      getAskedAt(state.context),
      id,
    );
  },
};

/** Selects the checkpoint ids of session `key` for `toolCallId`, in any status, oldest first. */
export const selectCheckpointIdsByCall = (sql: Sql, key: string, toolCallId: string) =>
  sql
    .all<{ id: string }>(
      "SELECT id FROM checkpoint_calls WHERE key = ? AND call = ? ORDER BY created_at, id",
      key,
      hashToolCallId(toolCallId),
    )
    .map(({ id }) => id);
