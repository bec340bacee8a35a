import type { QueryFilters } from "@tanstack/react-query";
import { queryClient } from "./api.ts";
import { awaitInterruptibleDelay } from "./awaitInterruptibleDelay.ts";

const MIN_REFRESH_INTERVAL_MS = 400;

const ACTIVITY_ROUTE_PATTERN = /sessions|tasks\/|notifications(?!\/content)|history|approvals/;
const ACCOUNT_ROUTE_PATTERN = /^GET .*(security|passkeys|members|machines|credentials|devices)/;

/**
 * Creates a function that refetches the mounted queries of `predicate`, at most once per
 * MIN_REFRESH_INTERVAL_MS.
 */
function createRefresher(predicate: QueryFilters["predicate"]) {
  let isStale = false;
  let isRefreshing = false;
  return async () => {
    isStale = true;
    if (isRefreshing) return;
    isRefreshing = true;
    while (isStale) {
      // A fetch that is already in flight may predate the change, so it requires another iteration.
      isStale = queryClient.isFetching({ predicate }) > 0;
      await queryClient.invalidateQueries({ predicate }, { cancelRefetch: false });
      await awaitInterruptibleDelay(MIN_REFRESH_INTERVAL_MS);
    }
    isRefreshing = false;
  };
}

export const refreshActivity = createRefresher(
  ({ queryKey: [kind, route] }) => kind === "api" && ACTIVITY_ROUTE_PATTERN.test(String(route)),
);

export const refreshAccount = createRefresher(
  ({ queryKey: [kind, route] }) =>
    kind === "me" || (kind === "api" && ACCOUNT_ROUTE_PATTERN.test(String(route))),
);

/** Discards the data of unmounted queries, which would be displayed again until it is refetched. */
export const clearInactiveQueries = () =>
  queryClient.removeQueries({ queryKey: ["api"], type: "inactive" });
