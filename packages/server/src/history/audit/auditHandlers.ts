import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import { Caller } from "@holdpoint/contract/core/access";
import type { AuditEntry, AuditFilter } from "@holdpoint/contract/history/AuditApi";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import type { PageKey } from "@holdpoint/projections/selectNewestFirst";
import { Effect, Option, Schema, Stream } from "effect";
import { setImmediate } from "node:timers/promises";
import { DEFAULT_PAGE_SIZE } from "../../account/Paginator.ts";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { formatTimestamp, formatTimestampOrNull } from "../../core/timestamps.ts";
import { Cursors } from "../../http/Cursors.ts";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { createCsvFormat, createDownloadResponse, JSON_LINES_FORMAT } from "../exportStreams.ts";
import { type ExportSource, hasLargeInput, makeExportReader } from "../makeExportReader.ts";
import { toAuditSource } from "./toAuditSource.ts";

/** Rows read per event loop iteration, so that an export does not block other requests. */
const BATCH_SIZE = 128;

const EXPORT_FORMATS = {
  jsonl: JSON_LINES_FORMAT,
  csv: createCsvFormat<AuditEntry>({
    Time: ({ at }) => formatTimestamp(at),
    Kind: ({ kind }) => kind,
    Action: ({ action }) => action,
    Actor: ({ by }) => by.name,
    "Actor type": ({ by }) => by.type,
    "Actor id": ({ by }) => by.id,
    Subject: ({ subject }) => subject,
    "Subject id": ({ subjectId }) => subjectId,
    Details: ({ details }) => JSON.stringify(details),
    Machine: ({ machineName }) => machineName,
    "Machine id": ({ machineId }) => machineId,
    Session: ({ sessionLabel }) => sessionLabel,
    "Session id": ({ sessionId }) => sessionId,
    Tool: ({ call }) => call?.toolName,
    "Asked at": ({ call }) => formatTimestampOrNull(call?.askedAt) ?? "",
    Event: ({ type }) => type,
    Id: ({ id }) => id,
  }),
};

/** Reads up to `limit` entries that precede `after`. If more exist, `next` is the next `after`. */
function readAuditPage(
  reader: StateReader,
  account: string,
  { sessionId, from = 0, to = Number.MAX_SAFE_INTEGER, ...facets }: AuditFilter,
  after: PageKey | undefined,
  limit: number,
) {
  const rows = reader.queryProjection("selectAuditRows", {
    ...facets,
    account,
    key: sessionId && getSessionAddress(account, sessionId).key,
    from,
    before: after && after[0] < to ? after : [to, ""],
    limit: limit + 1,
  });
  const lastRow = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    sources: rows.slice(0, limit).map((row) => toAuditSource(reader, account, row)),
    next: lastRow && ([lastRow.at, lastRow.id] satisfies PageKey),
  };
}

const toPreviewEntry = (source: ExportSource<AuditEntry>) =>
  omitUndefined<AuditEntry>({
    ...source.entry,
    input: source.payloads[0]?.preview,
    updatedInput: source.payloads[1]?.preview,
    inputTruncated: hasLargeInput(source) || undefined,
  });

export const auditHandlers = defineHandlers(
  "audit",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const readInputs = yield* makeExportReader;
    const cursorCodec = (yield* Cursors).createCodec(
      "audit",
      Schema.Tuple([Schema.Finite, Schema.String]),
    );

    return handlers.handleAll({
      list: Effect.fnUntraced(function* ({
        query: { cursor, limit = DEFAULT_PAGE_SIZE, ...filter },
      }) {
        const { account } = yield* Caller;
        const after = cursor ? yield* cursorCodec.decode(account, cursor) : undefined;
        const reader = yield* runtime.getReader;
        const { sources, next } = readAuditPage(reader, account, filter, after, limit);
        return omitUndefined({
          entries: sources.map(toPreviewEntry),
          nextCursor: next && cursorCodec.encode(account, next),
        });
      }),

      export: Effect.fnUntraced(function* ({ query: { format = "jsonl", ...filter } }) {
        const { account } = yield* Caller;
        const reader = yield* runtime.getReader;
        const sources = Stream.paginate(undefined, (after: PageKey | undefined) =>
          Effect.promise(async () => {
            await setImmediate();
            const page = readAuditPage(reader, account, filter, after, BATCH_SIZE);
            return [page.sources, Option.fromNullishOr(page.next)] as const;
          }),
        );
        return createDownloadResponse<AuditEntry>(
          `holdpoint-audit.${format}`,
          EXPORT_FORMATS[format],
          yield* readInputs(Stream.chunks(sources)),
        );
      }),
    });
  }),
);
