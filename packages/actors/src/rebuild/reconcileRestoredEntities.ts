import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { acceptCommand, type Entity, type EntityKind } from "@holdpoint/domain/core/entity";
import { entityKinds } from "@holdpoint/domain/core/entityKinds";
import { Array as Arrays, Effect, Stream } from "effect";
import type { RuntimeService } from "../Runtime.ts";
import type { LogFollower } from "../state/LogFollower.ts";

/** The number of entities that are in memory at once. */
const PAGE_SIZE = 20_000;
/** An event has about 100 bytes, so a commit stays far below the size limit. */
const MAX_ENTITIES_PER_COMMIT = 200;
const MAX_CONCURRENT_COMMITS = 64;

type EntityReference = Pick<Entity, "account" | "key" | "id">;

/** Splits `references` into batches that each belong to one aggregate. */
const groupIntoBatches = (references: readonly EntityReference[]) =>
  [...Map.groupBy(references, ({ key }) => key).values()].flatMap((group) =>
    Arrays.chunksOf(group, MAX_ENTITIES_PER_COMMIT),
  );

/**
 * Commits each entity's `onRestore` events, so that work that was in progress at backup time is
 * not repeated after a restore. Skips the entities for which `mayBeStale` is false.
 */
export const reconcileRestoredEntities = Effect.fnUntraced(
  function* (
    runtime: RuntimeService,
    follower: LogFollower,
    mayBeStale: (entity: Entity) => boolean,
  ) {
    function commitBatch(kind: EntityKind, batch: Arrays.NonEmptyReadonlyArray<EntityReference>) {
      const [{ account, key }] = batch;
      return runtime.executeCommand({ account, key }, SYSTEM_PRINCIPAL, (aggregate, metadata) => {
        const events = batch.flatMap(({ id }) => {
          const entity = aggregate.get(kind, id);
          return (entity && kind.onRestore?.(entity, metadata)) ?? [];
        });
        return acceptCommand(undefined, ...events);
      });
    }

    for (const kind of entityKinds.filter((candidate) => candidate.onRestore !== undefined)) {
      const metadata = { at: Date.now(), by: SYSTEM_PRINCIPAL };
      const references = follower.entities
        .iterateAll(kind)
        .filter((entity) => mayBeStale(entity) && kind.onRestore?.(entity, metadata).length)
        .map(({ account, key, id }) => ({ account, key, id }));
      const stream = Stream.fromIterable(references, { chunkSize: PAGE_SIZE });
      yield* Stream.runForEachArray(stream, (page) =>
        Effect.forEach(groupIntoBatches(page), (batch) => commitBatch(kind, batch), {
          concurrency: MAX_CONCURRENT_COMMITS,
          discard: true,
        }),
      );
    }
  },
  Effect.mapError(
    ({ error }) => new UserFacingError({ message: `Cannot restore: ${error.message}` }),
  ),
);
