import { Caller } from "@holdpoint/contract/core/access";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import { MAX_INPUT_BYTES } from "@holdpoint/contract/core/limits";
import type { StoredPayload } from "@holdpoint/domain/core/payload";
import { Context, Effect, Stream } from "effect";
import { HttpServerRequest } from "effect/http";
import { PayloadStore } from "../approval/checkpoint/PayloadStore.ts";
import { serializeValue } from "../core/SerializedValue.ts";
import { Budgets } from "../http/Budgets.ts";
import type { ExportRecord } from "./exportStreams.ts";

/** An entry, and the stored inputs of its call in the aggregate `key`. */
export interface ExportSource<Entry> {
  readonly entry: Entry;
  readonly key: string;
  readonly payloads: readonly [input?: StoredPayload, updatedInput?: StoredPayload];
}

/** Returns whether reading the inputs of `source` requires a blob. */
export const hasLargeInput = ({ payloads }: ExportSource<unknown>) =>
  payloads.some((payload) => payload?.truncated);

function toPreviewRecord<Entry extends object>({ entry, payloads }: ExportSource<Entry>) {
  const [input, updatedInput] = payloads.map(
    (payload) => payload && serializeValue(payload.preview),
  );
  return { entry, input, updatedInput } satisfies ExportRecord<object>;
}

/** Creates the function that adds the complete redacted inputs to batches of entries. */
export const makeExportReader = Effect.gen(function* () {
  const [payloadStore, budgets] = [yield* PayloadStore, yield* Budgets];

  /** Reads the complete inputs of `source`, or their previews if a blob is erased or damaged. */
  function readRecord<Entry extends object>(source: ExportSource<Entry>) {
    const reader = payloadStore.createRedactedReader(source.key);
    return Effect.forEach(source.payloads, (payload) =>
      payload ? reader.readSerialized(payload) : Effect.undefined,
    ).pipe(
      Effect.map(([input, updatedInput]): ExportRecord<Entry> => ({
        entry: source.entry,
        input,
        updatedInput,
      })),
      Effect.catchIf(
        ({ error }) => error.code === "conflict",
        () =>
          Effect.succeed<ExportRecord<Entry>>({
            ...toPreviewRecord(source),
            entry: { ...source.entry, inputTruncated: true },
          }),
      ),
      // A request's memory reservations add up until it ends, but an export holds one record at a time.
      Effect.updateContext(Context.omit(HttpServerRequest.HttpServerRequest)<never>),
    );
  }

  /** Emits a record with a large input alone, so that only one is in memory at a time. */
  const readBatches = <Entry extends object>(
    sources: readonly ExportSource<Entry>[],
  ): Stream.Stream<readonly ExportRecord<Entry>[], ApiError> =>
    sources.some(hasLargeInput)
      ? Stream.fromIterable(sources).pipe(
          Stream.rechunk(1),
          Stream.mapEffect((source) => Effect.map(readRecord(source), (record) => [record])),
        )
      : Stream.make(sources.map(toPreviewRecord));

  return Effect.fnUntraced(function* <Entry extends object>(
    batches: Stream.Stream<readonly ExportSource<Entry>[], ApiError>,
  ) {
    yield* budgets.reserveMemory(2 * MAX_INPUT_BYTES);
    return Stream.provideService(Stream.flatMap(batches, readBatches), Caller, yield* Caller);
  });
});
