import { AlertView, SuppressionReason } from "@holdpoint/contract/notification/push/PushApi";
import { Schema } from "effect";
import { assign, setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import { type Entity, type EntityKind, SETTLED } from "../../core/entity.ts";
import type { InferEvent } from "../../core/eventDefinitions.ts";

/**
 * Exceeds the duration of a send with its retries. After it, the sending replica is presumed dead.
 */
const SEND_TIMEOUT_MS = 120_000;

export const AlertPlan = Schema.Struct({
  memberId: Schema.String,
  /**
   * An entity in the same aggregate. `round` is the revision, which changes when a checkpoint is
   * reopened.
   */
  subject: Schema.Struct({ kind: Schema.String, id: Schema.String, round: Schema.Number }),
  /**
   * The alert is suppressed as `seen` if the member was active in the app at or after this time.
   */
  since: Schema.Number,
  isReminder: Schema.Boolean,
  /** For an escalation to one of the member's groups, the `afterMinutes` of its step. */
  level: Schema.optional(Schema.Number),
});
export type AlertPlan = typeof AlertPlan.Type;

const alertEvents = {
  "alert.raised": { plan: AlertPlan, dueAt: Schema.Number },
  "alert.came_due": {},
  "alert.claimed": {},
  "alert.suppressed": { suppression: SuppressionReason },
  "alert.reported": { devices: AlertView.fields.devices },
  "alert.dropped": {},
  "alert.lost": {},
};
export type AlertRaised = InferEvent<typeof alertEvents, "alert.raised">;
export type AlertEvent = Exclude<InferEvent<typeof alertEvents>, AlertRaised>;

const alertMachine = setup({
  types: {} as {
    context: AlertPlan & {
      readonly dueAt: number;
      readonly claimedAt?: number;
      readonly suppression?: SuppressionReason;
      readonly devices: AlertView["devices"];
    };
    input: WithMetadata<AlertRaised>;
    events: WithMetadata<AlertEvent>;
  },
}).createMachine({
  id: "alert",
  context: ({ input: { plan, dueAt } }) => ({ ...plan, dueAt, devices: [] }),
  initial: "waiting",
  states: {
    waiting: { on: { "alert.came_due": "due", "alert.dropped": "dropped" } },
    due: {
      on: {
        "alert.claimed": {
          target: "sending",
          actions: assign({ claimedAt: ({ event }) => event.at }),
        },
        "alert.suppressed": {
          target: "suppressed",
          actions: assign({ suppression: ({ event }) => event.suppression }),
        },
        "alert.dropped": "dropped",
      },
    },
    sending: {
      on: {
        "alert.reported": {
          target: "reported",
          actions: assign({ devices: ({ event }) => event.devices }),
        },
        "alert.lost": "lost",
      },
    },
    reported: { tags: SETTLED },
    suppressed: { tags: SETTLED },
    lost: { tags: SETTLED },
    // Omitted from history. An example is the reminder for a request that has been answered.
    dropped: { tags: SETTLED },
  },
});

/** One push alert to one member. It is stored in its subject's aggregate, and is erased with it. */
export const AlertKind: EntityKind<typeof alertMachine> = {
  name: "alert",
  machine: alertMachine,
  events: alertEvents,
  createdBy: "alert.raised",
  getDueAt({ value, context }) {
    if (value === "sending") return (context.claimedAt ?? 0) + SEND_TIMEOUT_MS;
    return value === "waiting" ? context.dueAt : undefined;
  },
  onDue: ({ id, state }): AlertEvent[] => [
    { type: state.value === "waiting" ? "alert.came_due" : "alert.lost", id },
  ],
  onRestore({ id, state }): AlertEvent[] {
    if (state.hasTag(SETTLED)) return [];
    return [{ type: state.value === "sending" ? "alert.lost" : "alert.dropped", id }];
  },
};

export type AlertEntity = Entity<typeof alertMachine>;

/**
 * Returns the best status among the alert's devices, or undefined if it is in progress or was
 * dropped.
 */
export function getAlertStatus({
  state: { value, context },
}: AlertEntity): AlertView["status"] | undefined {
  if (value === "suppressed") return "suppressed";
  if (value === "lost") return "unconfirmed";
  return (["sent", "unconfirmed", "failed"] as const).find((candidateStatus) =>
    context.devices.some(({ status }) => status === candidateStatus),
  );
}
