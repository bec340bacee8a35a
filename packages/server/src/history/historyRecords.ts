import type { HistoryEntry } from "@holdpoint/contract/history/HistoryApi";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { Effect } from "effect";
import { CallAnalyzer } from "../approval/checkpoint/CallAnalyzer.ts";
import { serializeValue } from "../core/SerializedValue.ts";
import type { ExportSource } from "./makeExportReader.ts";

/** An entry, and its checkpoint unless it is a question. */
export interface HistoryRecord {
  readonly entry: HistoryEntry;
  readonly checkpoint?: CheckpointEntity;
}

function getPayloads({ entry, checkpoint }: HistoryRecord) {
  const { ask, decision } = checkpoint?.state.context ?? {};
  return [ask?.input, entry.edited && decision?.updatedInput] as const;
}

export const toExportSource = (record: HistoryRecord): ExportSource<HistoryEntry> => ({
  entry: record.entry,
  key: record.checkpoint?.key ?? "",
  payloads: getPayloads(record),
});

export const makeHistoryRecords = Effect.gen(function* () {
  const callAnalyzer = yield* CallAnalyzer;

  const summarizeEdit = Effect.fnUntraced(function* (record: HistoryRecord) {
    const { entry, checkpoint } = record;
    const [, payload] = getPayloads(record);
    const ask = checkpoint?.state.context.ask;
    if (!payload || !ask?.risk) return record;
    const source = callAnalyzer.createCallSource(ask, serializeValue(payload.preview), checkpoint);
    const risk = yield* callAnalyzer.assessCallRisk(source);
    // The list of programs that follows a truncated command would cover only its preview.
    const summary = payload.truncated ? risk.summary.replace(/… \(runs .*\)$/s, "…") : risk.summary;
    return { checkpoint, entry: { ...entry, summary, originalSummary: entry.summary } };
  });

  return {
    /** Makes the `summary` of each edited call describe the edit. The log stores only the original's. */
    summarizeEdits: (records: readonly HistoryRecord[]) =>
      records.some(({ entry }) => entry.edited)
        ? Effect.forEach(records, summarizeEdit)
        : Effect.succeed(records),
  };
});
