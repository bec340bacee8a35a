import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import { hashCanonicalJson } from "@holdpoint/domain/core/digest";
import type { Entity } from "@holdpoint/domain/core/entity";
import { Context, Effect, Layer } from "effect";
import { LongPolls, type ChangeSubscriber } from "./LongPolls.ts";

export interface WatchQuery {
  readonly after?: string;
  readonly waitSeconds?: number;
}

interface WatchedView<View> {
  /** The entity id, aggregate key or kind name whose changes can affect the view. */
  readonly topic: string;
  isAffectedBy(changedEntity: Entity): boolean;
  /** Subscribes to an additional source of changes, and returns the unsubscribe function. */
  readonly subscribeToOtherChanges?: (wake: () => void, reader: StateReader) => () => void;
  readView(reader: StateReader): View;
}

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const longPolls = yield* LongPolls;

  return {
    /**
     * Returns the view and its version once the version differs from `after`, or after
     * `waitSeconds`.
     */
    waitForNewVersion<View extends object>(
      { after, waitSeconds = 0 }: WatchQuery,
      watchedView: WatchedView<View>,
    ) {
      return Effect.flatMap(runtime.getReader, (reader) => {
        const readVersionedView = () => {
          const view = watchedView.readView(reader);
          return { ...view, version: hashCanonicalJson(view) };
        };
        // `readView` queries SQLite, so `wake` is deferred until the log follower has applied its
        // commit.
        const subscribe: ChangeSubscriber = (wake) => {
          let isWatching = true;
          const scheduleWake = () => queueMicrotask(() => isWatching && wake());
          const unsubscribers = [
            runtime.subscribeToChanges(
              watchedView.topic,
              (changedEntity) => watchedView.isAffectedBy(changedEntity) && scheduleWake(),
            ),
            watchedView.subscribeToOtherChanges?.(scheduleWake, reader),
          ];
          return () => {
            isWatching = false;
            unsubscribers.forEach((unsubscribe) => unsubscribe?.());
          };
        };
        const hasNewVersion = () => {
          try {
            return readVersionedView().version !== after;
          } catch {
            // No request is running here. The read after the wait reports the error.
            return true;
          }
        };
        return Effect.map(
          longPolls.waitUntil(hasNewVersion, subscribe, waitSeconds * 1000),
          readVersionedView,
        );
      });
    },
  };
});

/**
 * Long-polls a view. The version is a hash of the view's content, so it is valid on every replica.
 */
export class ViewWatcher extends Context.Service<ViewWatcher, Effect.Success<typeof make>>()(
  "holdpoint/ViewWatcher",
) {
  static readonly layer = Layer.effect(ViewWatcher, make);
}
