import { formatAuditActors } from "@holdpoint/client/presentation/formatAuditActors";
import { MAX_PAGE_SIZE } from "@holdpoint/contract/core/limits";
import { serializeLosslessJson } from "@holdpoint/contract/core/longNumbers";
import type { AuditEntry, AuditFilter } from "@holdpoint/contract/history/AuditApi";
import { connectAsMember } from "../approver/connectAsMember.ts";
import { escapeTerminalLine } from "../escapeTerminalText.ts";

const formatEntry = (entry: AuditEntry) =>
  `${new Date(entry.at).toISOString()}  ${formatAuditActors(entry)}  ${entry.action}${entry.subject ? `: ${entry.subject}` : ""}`;

/** Prints one line for each of the newest `limit` entries that match `filter`. */
export async function printAuditTrail(filter: AuditFilter, limit: number, isJson: boolean) {
  const { call } = await connectAsMember();
  let remainingCount = limit;
  let cursor: string | undefined;
  do {
    const query = { ...filter, cursor, limit: Math.min(remainingCount, MAX_PAGE_SIZE) };
    const { entries, nextCursor } = await call("GET /v1/audit", { query });
    for (const entry of entries)
      console.log(escapeTerminalLine(isJson ? serializeLosslessJson(entry) : formatEntry(entry)));
    remainingCount -= entries.length;
    cursor = nextCursor;
  } while (cursor && remainingCount > 0);
}
