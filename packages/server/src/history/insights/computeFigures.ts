import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallFigures, Insights } from "@holdpoint/contract/history/InsightsApi";
import type { RollupQuery } from "@holdpoint/projections/insights/rollup";
import { Number as Numbers } from "effect";

export const MAX_REPEATED_PROMPTS = 10;

const computeShare = (part: number, total: number) => (total > 0 ? part / total : null);

export function computeCallFigures(reader: StateReader, query: RollupQuery): CallFigures {
  const counts = { approved: 0, denied: 0, unanswered: 0, ruleApproved: 0, ruleDenied: 0 };
  for (const { item, count } of reader.queryProjection("selectRollupSums", "outcome", query))
    counts[item as keyof typeof counts] = count;
  const decisionCount = counts.approved + counts.denied;
  const promptCount = decisionCount + counts.unanswered;
  const ruleCount = counts.ruleApproved + counts.ruleDenied;
  return {
    counts,
    promptCount,
    denialRate: computeShare(counts.denied, decisionCount),
    ruleShare: computeShare(ruleCount, ruleCount + promptCount),
  };
}

export function computeTimeToDecision(
  reader: StateReader,
  query: RollupQuery,
): Insights["timeToDecision"] {
  const buckets = reader
    .queryProjection("selectRollupSums", "duration", query)
    .map(({ item, count }) => ({ maxSeconds: Number(item), count }))
    .toSorted((first, second) => first.maxSeconds - second.maxSeconds);
  const totalCount = Numbers.sumAll(buckets.map(({ count }) => count));
  /** Uses the nearest-rank method. */
  function findPercentile(percent: number) {
    let remainingCount = Math.ceil((totalCount * percent) / 100);
    return buckets.find(({ count }) => (remainingCount -= count) <= 0)?.maxSeconds ?? null;
  }
  return { medianSeconds: findPercentile(50), p90Seconds: findPercentile(90), buckets };
}

/** Lists the fingerprints of the most repeated prompts as `item`, most frequent first. */
export const listRepeatCounts = (reader: StateReader, query: RollupQuery) =>
  reader
    .queryProjection("selectRollupSums", "repeat", query, MAX_REPEATED_PROMPTS)
    .filter(({ count }) => count > 1);
