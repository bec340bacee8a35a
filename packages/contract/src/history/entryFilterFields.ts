import { Schema } from "effect";
import { createTextSchema, EpochMillis, SessionId } from "../core/fields.ts";

/** The filters that History and the audit trail share. */
export const entryFilterFields = {
  sessionId: Schema.optionalKey(SessionId),
  machineId: Schema.optionalKey(createTextSchema(1, 64)),
  /** Bounds on History's `askedAt` or the trail's `at`: `from` is inclusive and `to` is exclusive. */
  from: Schema.optionalKey(EpochMillis),
  to: Schema.optionalKey(EpochMillis),
};
