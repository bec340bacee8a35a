import {
  hasFallback,
  PROJECTIONS_BY_QUERY,
  type QueryName,
  runQuery,
} from "@holdpoint/projections/queries";
import { ProjectionUnavailableError } from "../ProjectionStatus.ts";
import type { StateReader } from "../StateReader.ts";
import type { LogFollower } from "./LogFollower.ts";

function listMissingProjections({ entities }: LogFollower, query: QueryName) {
  // A projection can fail in this flush.
  entities.flush();
  return PROJECTIONS_BY_QUERY[query].filter((name) => !entities.catalog.isLive(name));
}

/** Returns the projections for which `query` must read the snapshots. Throws if it cannot. */
function requireProjections(follower: LogFollower, query: QueryName) {
  const names = listMissingProjections(follower, query);
  if (names[0] && !hasFallback(follower.entities.sql, query))
    throw new ProjectionUnavailableError(follower.backfiller.getStatus(names[0]));
  return names;
}

/** Each method reads `follower.entities` again, because a cache rebuild replaces it. */
export const createStateReader = (follower: LogFollower): StateReader => ({
  getAggregate: (address) => follower.entities.getAggregate(address),
  findEntity: (kind, id, matches) => follower.entities.findById(kind, id, matches),
  listUnsettledEntities: (kind) => follower.entities.listUnsettled(kind),
  listChangedEntities: (kind, account, since, limit) =>
    follower.entities.listChangedSince(kind, account, since, limit),
  getPositions: () => [...follower.entities.positions],
  hasCommits: (key) => follower.entities.getHeadSeq(key) > 0,
  canQuery: (name) =>
    listMissingProjections(follower, name).length === 0 || hasFallback(follower.entities.sql, name),
  requireProjections: (name) => void requireProjections(follower, name),
  queryProjection(name, ...queryArguments) {
    const missingProjections = requireProjections(follower, name);
    return runQuery(follower.entities.sql, name, queryArguments, missingProjections);
  },
});
