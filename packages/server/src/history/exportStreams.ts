import type { ApiError } from "@holdpoint/contract/core/ApiError";
import { stringify } from "csv-stringify/sync";
import { Stream } from "effect";
import { HttpServerResponse } from "effect/http";
import { type SerializedValue, toJsonBytes, toJsonText } from "../core/SerializedValue.ts";

/** An entry with its redacted inputs, which stay serialized because they can be large. */
export interface ExportRecord<Entry> {
  readonly entry: Entry & { readonly inputTruncated?: true };
  readonly input?: SerializedValue;
  readonly updatedInput?: SerializedValue;
}

/** No batch may be empty. */
type BatchStream<Entry> = Stream.Stream<readonly ExportRecord<Entry>[], ApiError>;

interface ExportFormat<Entry> {
  readonly contentType: string;
  serializeBatches(batches: BatchStream<Entry>): Stream.Stream<Uint8Array, ApiError>;
}

/** Excel spills a cell of more than 32,767 characters into the next row, unescaped. */
const MAX_CELL_BYTES = 32_000;

function toInputCell(input: SerializedValue | undefined) {
  if (!input || input.byteLength <= MAX_CELL_BYTES) return input && toJsonText(input);
  const start = toJsonText({ json: toJsonBytes(input).subarray(0, MAX_CELL_BYTES) });
  return `${start}… [truncated from ${input.byteLength} bytes; the JSON export is complete]`;
}

// Cells contain agent-written text, so formulas are escaped to prevent CSV injection.
const CSV_OPTIONS = {
  escape_formulas: true,
  quoted_string: true,
  record_delimiter: "windows",
} as const;

/** Maps each column's header to the function that returns its cell. */
export type CsvColumns<Entry> = Record<string, (entry: Entry) => string | number | undefined>;

/** Creates a CSV format with `columns`, followed by the two inputs. */
export function createCsvFormat<Entry>(columns: CsvColumns<Entry>): ExportFormat<Entry> {
  const header = [...Object.keys(columns), "Input", "Edited input"];
  function toCsvRow({ entry, input, updatedInput }: ExportRecord<Entry>) {
    const entryCells = Object.values(columns).map((getCell) => {
      const cell = getCell(entry);
      return typeof cell === "string" ? cell.trimStart() : cell;
    });
    return [...entryCells, toInputCell(input), toInputCell(updatedInput)];
  }
  return {
    contentType: "text/csv; charset=utf-8",
    serializeBatches: (batches) =>
      batches.pipe(
        Stream.map((batch) => stringify(batch.map(toCsvRow), CSV_OPTIONS)),
        Stream.prepend([stringify([header], { ...CSV_OPTIONS, bom: true })]),
        Stream.encodeText,
      ),
  };
}

/** Splices the inputs into the entry's JSON, so that they are never parsed. */
const toJsonParts = ({ entry, input, updatedInput }: ExportRecord<object>) => [
  JSON.stringify(entry).slice(0, -1),
  ...(input ? [',"input":', input.json] : []),
  ...(updatedInput ? [',"updatedInput":', updatedInput.json] : []),
  "}",
];

function concatParts(parts: (string | Uint8Array)[]) {
  if (parts.every((part) => typeof part === "string")) return Buffer.from(parts.join(""));
  return Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part)));
}

const JSON_SEPARATOR = ",\n";

export const JSON_FORMAT: ExportFormat<object> = {
  contentType: "application/json",
  serializeBatches: (batches) =>
    batches.pipe(
      Stream.map((batch) =>
        concatParts(batch.flatMap((record) => [JSON_SEPARATOR, ...toJsonParts(record)]).slice(1)),
      ),
      Stream.intersperse(Buffer.from(JSON_SEPARATOR)),
      Stream.prepend([Buffer.from("[")]),
      Stream.concat(Stream.make(Buffer.from("]\n"))),
    ),
};

export const JSON_LINES_FORMAT: ExportFormat<object> = {
  contentType: "application/jsonl",
  serializeBatches: Stream.map((batch) =>
    concatParts(batch.flatMap((record) => [...toJsonParts(record), "\n"])),
  ),
};

export const createDownloadResponse = <Entry>(
  fileName: string,
  { contentType, serializeBatches }: ExportFormat<Entry>,
  batches: BatchStream<Entry>,
) =>
  HttpServerResponse.stream(serializeBatches(batches), {
    contentType,
    headers: { "content-disposition": `attachment; filename="${fileName}"` },
  });
