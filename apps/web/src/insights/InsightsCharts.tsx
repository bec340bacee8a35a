import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import type { CallFigures, Insights } from "@holdpoint/contract/history/InsightsApi";
import { BarChart } from "./BarChart.tsx";

/** Each bound is also the bound of one of the server's buckets. */
const DURATION_GROUPS = [
  ["≤10s", 10],
  ["≤30s", 30],
  ["≤1m", 60],
  ["≤5m", 300],
  ["≤15m", 900],
  ["≤1h", 3600],
  [">1h", Infinity],
] as const;

const DURATION_UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
] as const;

const dayFormat = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  timeZone: "UTC",
});
const percentFormat = new Intl.NumberFormat(undefined, {
  style: "percent",
  maximumFractionDigits: 1,
});

const formatInteger = (value: number) => value.toLocaleString();
const formatShare = (share: number | null) => (share === null ? "–" : percentFormat.format(share));

function formatSeconds(seconds: number) {
  const [unit, unitSeconds] = DURATION_UNITS.find(([, length]) => seconds >= length) ?? ["s", 1];
  return `${(seconds / unitSeconds).toLocaleString()} ${unit}`;
}

function toDurationBars({ buckets }: Insights["timeToDecision"]) {
  const countUpTo = (bound = 0) =>
    buckets.reduce((sum, { maxSeconds, count }) => (maxSeconds <= bound ? sum + count : sum), 0);
  return DURATION_GROUPS.map(([label, bound], index) => ({
    label,
    values: [countUpTo(bound) - countUpTo(DURATION_GROUPS[index - 1]?.[1])],
  }));
}

export function InsightsCharts({ insights }: { insights: Insights }) {
  const { days, counts, promptCount, denialRate, ruleShare, timeToDecision } = insights;
  const { medianSeconds, p90Seconds } = timeToDecision;
  const ruleCount = counts.ruleApproved + counts.ruleDenied;
  // The average omits the days before the first call, such as those before the installation.
  const activeDays = days.slice(days.findIndex((day) => day.ruleShare !== null));
  const toDayProps = (getValues: (day: CallFigures) => (number | null)[]) => ({
    categoryName: "Day",
    bars: days.map((day) => ({
      label: dayFormat.format(new Date(day.date)),
      values: getValues(day),
    })),
  });
  return (
    <div className="charts">
      <BarChart
        title="Prompts per day"
        headline={(promptCount / activeDays.length).toLocaleString(undefined, {
          maximumFractionDigits: 1,
        })}
        caption={`${formatCount(promptCount, "prompt")} in ${formatCount(activeDays.length, "day")}`}
        series={[
          { label: "Approved", tone: "success" },
          { label: "Denied", tone: "danger" },
          { label: "Unanswered", tone: "neutral" },
        ]}
        formatValue={formatInteger}
        {...toDayProps((day) => [day.counts.approved, day.counts.denied, day.counts.unanswered])}
      />
      <BarChart
        title="Median time to decision"
        // Both percentiles are the upper bounds of buckets.
        headline={medianSeconds === null ? "–" : `≤ ${formatSeconds(medianSeconds)}`}
        caption={
          p90Seconds === null ? "Nobody decided a call" : `90% within ${formatSeconds(p90Seconds)}`
        }
        categoryName="Time"
        series={[{ label: "Decisions", tone: "info" }]}
        bars={toDurationBars(timeToDecision)}
        formatValue={formatInteger}
        labelsEachBar
      />
      <BarChart
        title="Denial rate"
        headline={formatShare(denialRate)}
        caption={`${formatInteger(counts.denied)} of ${formatCount(counts.approved + counts.denied, "decision")} by people`}
        series={[{ label: "Denied", tone: "danger" }]}
        formatValue={formatShare}
        maxValue={days.some((day) => (day.denialRate ?? 0) > 0.2) ? 1 : 0.2}
        {...toDayProps((day) => [day.denialRate])}
      />
      <BarChart
        title="Decided by rules"
        headline={formatShare(ruleShare)}
        caption={`${formatInteger(ruleCount)} of ${formatCount(ruleCount + promptCount, "call")}`}
        series={[{ label: "By rules", tone: "success" }]}
        formatValue={formatShare}
        maxValue={1}
        {...toDayProps((day) => [day.ruleShare])}
      />
    </div>
  );
}
