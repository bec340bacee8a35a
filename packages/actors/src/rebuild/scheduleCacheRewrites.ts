import { hasPurgedRows } from "@holdpoint/projections/store/openCache";
import { Effect } from "effect";
import type { LogFollower } from "../state/LogFollower.ts";
import type { CacheJobs } from "./CacheJobs.ts";

const CHECK_INTERVAL = "1 hour";
/** With the next check, this makes at most one rebuild per day. */
const DELAY_AFTER_REBUILD = "23 hours";

/**
 * Rebuilds the cache after a purge. When SQLite rebalances a page, it can leave a copy of a moved row
 * in the page's unused area, which `secure_delete` never overwrites. `VACUUM` would block every write.
 */
export function scheduleCacheRewrites(follower: LogFollower, cacheJobs: CacheJobs) {
  const rebuildIfPurged = Effect.tryPromise(async () => {
    if (!hasPurgedRows(follower.entities.sql)) return false;
    await cacheJobs.rebuild(() => undefined);
    return true;
  });
  return rebuildIfPurged.pipe(
    Effect.flatMap((isRebuilt) => (isRebuilt ? Effect.sleep(DELAY_AFTER_REBUILD) : Effect.void)),
    Effect.catch(({ cause }) =>
      Effect.logWarning("Cannot rewrite the cache after a deletion.", cause),
    ),
    Effect.delay(CHECK_INTERVAL),
    Effect.forever,
  );
}
