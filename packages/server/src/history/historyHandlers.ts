import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller } from "@holdpoint/contract/core/access";
import { MAX_PAGE_SIZE } from "@holdpoint/contract/core/limits";
import type { HistoryEntry } from "@holdpoint/contract/history/HistoryApi";
import { Effect, Schema, Stream } from "effect";
import { defineHandlers } from "../http/handlerGroups.ts";
import { Cursors } from "../http/Cursors.ts";
import { omitUndefined } from "../core/omitUndefined.ts";
import { EXPORT_FORMATS } from "./exportFormats.ts";
import { createDownloadResponse } from "./exportStreams.ts";
import { makeHistoryRecords, toExportSource } from "./historyRecords.ts";
import { makeExportReader } from "./makeExportReader.ts";
import { makeHistorySearch } from "./searchHistory.ts";

export const historyHandlers = defineHandlers(
  "history",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const readInputs = yield* makeExportReader;
    const { summarizeEdits } = yield* makeHistoryRecords;
    const searchHistory = yield* makeHistorySearch;
    const cursorCodec = (yield* Cursors).createCodec(
      "history",
      Schema.Tuple([Schema.Finite, Schema.String]),
    );

    return handlers.handleAll({
      list: Effect.fnUntraced(function* ({ query: { cursor, limit = MAX_PAGE_SIZE, ...filter } }) {
        const caller = yield* Caller;
        const after = cursor ? yield* cursorCodec.decode(caller.account, cursor) : undefined;
        const reader = yield* runtime.getReader;
        const records = yield* Stream.runCollect(
          Stream.take(searchHistory(reader, caller, filter, after), limit + 1),
        );
        const lastEntry = records.length > limit ? records[limit - 1]?.entry : undefined;
        return omitUndefined({
          entries: (yield* summarizeEdits(records.slice(0, limit))).map(({ entry }) => entry),
          nextCursor:
            lastEntry && cursorCodec.encode(caller.account, [lastEntry.askedAt, lastEntry.id]),
        });
      }),

      export: Effect.fnUntraced(function* ({ query: { format = "json", ...filter } }) {
        const reader = yield* runtime.getReader;
        const caller = yield* Caller;
        const sources = Stream.chunks(searchHistory(reader, caller, filter)).pipe(
          Stream.mapEffect(summarizeEdits),
          Stream.map((records) => records.map(toExportSource)),
        );
        return createDownloadResponse<HistoryEntry>(
          `holdpoint-history.${format}`,
          EXPORT_FORMATS[format],
          yield* readInputs(sources),
        );
      }),
    });
  }),
);
