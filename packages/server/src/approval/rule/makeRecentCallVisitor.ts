import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import {
  type CheckpointEntity,
  getAskedAt,
} from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { isQuestionRequest, isToolGate } from "@holdpoint/domain/approval/checkpoint/gates";
import { toEntity } from "@holdpoint/projections/store/snapshots";
import { Effect } from "effect";
import { serializeValue } from "../../core/SerializedValue.ts";
import { Sessions } from "../../session/Sessions.ts";
import { CallAnalyzer } from "../checkpoint/CallAnalyzer.ts";
import type { CallSource } from "../checkpoint/callJobs.ts";

const MAX_HISTORY_ENTRIES = 1000;
/** The number of entries that are evaluated in one turn of the event loop. */
const BATCH_SIZE = 20;

export interface RecentCall {
  readonly checkpoint: CheckpointEntity;
  /** Has the redacted input, so that a pattern cannot be used to guess a secret. */
  readonly source: CallSource;
  readonly example: { checkpointId: string; summary: string; askedAt: number };
}

/**
 * Creates the function that passes each recent tool call that a caller may see to `visitCall`,
 * newest first. A call with a truncated input is counted in `skippedCount` instead.
 */
export const makeRecentCallVisitor = Effect.gen(function* () {
  const sessions = yield* Sessions;
  const callAnalyzer = yield* CallAnalyzer;

  return Effect.fnUntraced(function* (
    reader: StateReader,
    caller: CallerIdentity,
    visitCall: (call: RecentCall) => Effect.Effect<void, ApiError>,
  ) {
    const rows = reader.queryProjection("selectHistoryWindow", {
      account: caller.account,
      from: 0,
      before: [Number.MAX_SAFE_INTEGER, ""],
      size: MAX_HISTORY_ENTRIES,
    });
    let [callCount, skippedCount] = [0, 0];
    for (const [index, row] of rows.entries()) {
      if (index % BATCH_SIZE === 0) yield* Effect.yieldNow;
      if (row.kind !== CheckpointKind.name || !sessions.isVisible(reader, caller, row)) continue;
      const checkpoint: CheckpointEntity = toEntity(row);
      const { ask } = checkpoint.state.context;
      if (!isToolGate(ask.gateKind) || isQuestionRequest(ask)) continue;
      if (ask.input?.truncated) {
        skippedCount++;
        continue;
      }
      callCount++;
      const input = ask.input && serializeValue(ask.input.preview);
      const summary = ask.risk?.summary ?? ask.toolName ?? "";
      yield* visitCall({
        checkpoint,
        source: callAnalyzer.createCallSource(ask, input, checkpoint),
        example: { checkpointId: row.id, summary, askedAt: getAskedAt(checkpoint.state.context) },
      });
    }
    return { callCount, skippedCount };
  });
});
