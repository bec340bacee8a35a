import type { StateReader } from "@holdpoint/actors/StateReader";
import { AccountKind } from "@holdpoint/domain/account/accountMachine";
import { DAY_MS } from "@holdpoint/domain/core/durations";
import { MIN_SPAN_MS, getSpanStart } from "@holdpoint/projections/insights/rollup";
import { Effect, Metric, String as Strings } from "effect";
import {
  computeCallFigures,
  computeTimeToDecision,
  listRepeatCounts,
  MAX_REPEATED_PROMPTS,
} from "./computeFigures.ts";

const WINDOW_DAY_COUNTS = [1, 7];

const DESCRIPTIONS = {
  calls: "Tool calls settled in the window, by outcome",
  prompts: "Tool calls settled in the window that no rule decided",
  denial_ratio: "Share of members' decisions in the window that were denials",
  rule_ratio: "Share of tool calls in the window that a rule decided",
  decision_seconds: "Time from a prompt to a member's decision, rounded up",
  repeated_prompts: "Occurrences of the most repeated prompts in the window, by rank",
};

/** Sets the Insights gauges, over all accounts. A figure without data is NaN. */
export const updateInsightsMetrics = Effect.fnUntraced(function* (reader: StateReader) {
  const accounts = reader.listUnsettledEntities(AccountKind).map(({ account }) => account);
  const to = getSpanStart(Date.now(), MIN_SPAN_MS) + MIN_SPAN_MS;
  for (const dayCount of WINDOW_DAY_COUNTS) {
    const setGauge = (name: keyof typeof DESCRIPTIONS, value: number | null, labels = {}) =>
      Metric.update(
        Metric.gauge(`holdpoint_insights_${name}`, {
          description: DESCRIPTIONS[name],
          attributes: { window: `${dayCount}d`, ...labels },
        }),
        value ?? Number.NaN,
      );
    const query = { accounts, from: to - dayCount * DAY_MS, to };
    const { counts, promptCount, denialRate, ruleShare } = computeCallFigures(reader, query);
    const { medianSeconds, p90Seconds } = computeTimeToDecision(reader, query);
    const repeats = listRepeatCounts(reader, query);
    for (const [outcome, count] of Object.entries(counts))
      yield* setGauge("calls", count, { outcome: Strings.camelToSnake(outcome) });
    yield* setGauge("prompts", promptCount);
    yield* setGauge("denial_ratio", denialRate);
    yield* setGauge("rule_ratio", ruleShare);
    yield* setGauge("decision_seconds", medianSeconds, { percentile: "50" });
    yield* setGauge("decision_seconds", p90Seconds, { percentile: "90" });
    for (let rank = 1; rank <= MAX_REPEATED_PROMPTS; rank++)
      yield* setGauge("repeated_prompts", repeats[rank - 1]?.count ?? 0, { rank: String(rank) });
  }
});
