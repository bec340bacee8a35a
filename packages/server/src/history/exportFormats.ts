import type { HistoryEntry } from "@holdpoint/contract/history/HistoryApi";
import { formatTimestamp, formatTimestampOrNull } from "../core/timestamps.ts";
import { createCsvFormat, type CsvColumns, JSON_FORMAT } from "./exportStreams.ts";

const CSV_COLUMNS: CsvColumns<HistoryEntry> = {
  "Asked at": ({ askedAt }) => formatTimestamp(askedAt),
  "Decided at": ({ decidedAt }) => formatTimestampOrNull(decidedAt) ?? "",
  Result: ({ result }) => result,
  "Decided by": ({ decidedBy }) => decidedBy?.name,
  "Decider type": ({ decidedBy }) => decidedBy?.type,
  Execution: ({ execution }) => execution,
  Edited: ({ edited }) => edited && "yes",
  Reason: ({ veto, reason, expiryReason }) => veto ?? reason ?? expiryReason,
  Kind: ({ kind }) => kind,
  Severity: ({ severity }) => severity,
  Tool: ({ toolName }) => toolName,
  Summary: ({ summary }) => summary,
  Session: ({ session }) => session?.label,
  Project: ({ session }) => session?.project,
  Machine: ({ session }) => session?.machineName,
  "Session id": ({ session }) => session?.sessionId,
  Id: ({ id }) => id,
  "Ask reason": ({ askReason }) => askReason,
  "Denied locally": ({ deniedLocally }) => deniedLocally && "yes",
  "Original summary": ({ originalSummary }) => originalSummary,
};

export const EXPORT_FORMATS = { csv: createCsvFormat(CSV_COLUMNS), json: JSON_FORMAT };
