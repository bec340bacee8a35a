import type { ReplayStep } from "@holdpoint/contract/session/replay/ReplayApi";
import { isRecord } from "@holdpoint/client/presentation/splitToolInput";

const TIMESTAMP_FIELD_PATTERN = /^(at|until|deadline|since)$|(At|Until|Deadline|Since)$/;
/** Earlier than every timestamp in a log, and larger than every duration. */
const MIN_TIMESTAMP = Date.UTC(2001, 0);
const MAX_TIMESTAMP = Date.UTC(9999, 0);

export const timestampFormat = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "medium",
});

/** Replaces the epoch milliseconds in `value`, the field `name`, with local times. */
export function formatTimestamps(value: unknown, name = ""): unknown {
  // A preview is a tool's own JSON, which is displayed unchanged.
  if (name === "preview") return value;
  if (Array.isArray(value)) return value.map((item) => formatTimestamps(item, name));
  if (isRecord(value)) {
    // A field such as `receivedAt` maps ids to timestamps.
    const inheritedName = TIMESTAMP_FIELD_PATTERN.test(name) ? name : undefined;
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [
        key,
        formatTimestamps(field, inheritedName ?? key),
      ]),
    );
  }
  const isInRange = typeof value === "number" && value > MIN_TIMESTAMP && value < MAX_TIMESTAMP;
  // `Intl` writes narrow spaces, which would be marked as hidden characters.
  return isInRange && TIMESTAMP_FIELD_PATTERN.test(name)
    ? timestampFormat.format(value).replace(/\s/g, " ")
    : value;
}

/** Returns the text of the note or answer edit `id`, if `steps` has the event that stored it. */
export function findMessageText(steps: readonly ReplayStep[], id: string) {
  const { data } = steps.find((step) => step.id === id && step.type === "message.accepted") ?? {};
  const content = isRecord(data) && isRecord(data.message) && data.message.content;
  const text = isRecord(content) && (content.body ?? content.text);
  return typeof text === "string" ? text : undefined;
}
