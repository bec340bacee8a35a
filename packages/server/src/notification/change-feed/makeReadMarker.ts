import { Runtime } from "@holdpoint/actors/Runtime";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { recordNotificationEvents } from "@holdpoint/domain/notification/notificationCommands";
import type { NotificationEvent } from "@holdpoint/domain/notification/notificationMachine";
import { Array as Arrays, Effect } from "effect";
import { Notifications } from "../Notifications.ts";
import { listVisibleMachineIds } from "../../account/machine/machineAccess.ts";

const BATCH_SIZE = 200;

/**
 * Marks notifications as received and read on a device. Each method returns the number of
 * notifications that were unread.
 */
export const makeReadMarker = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const notifications = yield* Notifications;

  /** Writes one commit per aggregate. */
  const markRows = (
    { account, principal }: CallerIdentity,
    deviceId: string,
    rows: readonly { id: string; key: string }[],
  ) =>
    Effect.forEach(
      Object.entries(Arrays.groupBy(rows, ({ key }) => key)),
      ([key, group]) => {
        const events = group.flatMap(({ id }): NotificationEvent[] => [
          { type: "notification.received", id, deviceId },
          { type: "notification.read", id },
        ]);
        return runtime.executeCommand(
          { account, key },
          principal,
          recordNotificationEvents(events),
        );
      },
      { concurrency: 16 },
    ).pipe(
      Effect.map(
        (recordedEvents) =>
          recordedEvents.flat().filter(({ type }) => type === "notification.read").length,
      ),
    );

  return {
    markByIds: (caller: CallerIdentity, deviceId: string, ids: readonly string[]) =>
      Effect.flatMap(notifications.findByIds(caller, [...new Set(ids)]), (notificationRows) =>
        markRows(caller, deviceId, notificationRows),
      ),

    markThrough: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      deviceId: string,
      throughTime: number,
    ) {
      const reader = yield* runtime.getReader;
      // A query can be refused, so every row is selected before the first commit.
      const { rows } = reader.queryProjection("selectUnreadPage", {
        account: caller.account,
        machineIds: listVisibleMachineIds(reader, caller),
        before: [throughTime + 1, ""] as const,
        limit: Number.MAX_SAFE_INTEGER,
      });
      let markedCount = 0;
      for (const batch of Arrays.chunksOf(rows, BATCH_SIZE))
        markedCount += yield* markRows(caller, deviceId, batch);
      return markedCount;
    }),
  };
});
