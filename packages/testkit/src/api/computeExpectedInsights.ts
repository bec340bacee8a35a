import type { AuditEntry } from "@holdpoint/contract/history/AuditApi";

// Follows the definitions in docs/insights.md, and shares no code with the server.

const BOUNDS_SECONDS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 90, 120, 180];

const isSettledToolCall = ({ type, call }: AuditEntry) =>
  /^checkpoint\.(decided|timed_out|expired)$/.test(type) &&
  /^(human|irreversible_ask)$/.test(call?.gateKind ?? "") &&
  call?.toolName !== "AskUserQuestion";
const isPrompt = ({ by }: AuditEntry) => by.type !== "rule";
const isMemberDecision = (entry: AuditEntry) =>
  isPrompt(entry) && entry.type === "checkpoint.decided";
const countDenials = (entries: AuditEntry[]) =>
  entries.filter(({ details }) => details.verdict === "deny").length;

function countCalls(calls: AuditEntry[]) {
  const ruleCalls = calls.filter((call) => !isPrompt(call));
  const decisions = calls.filter(isMemberDecision);
  const promptCount = calls.length - ruleCalls.length;
  return {
    counts: {
      approved: decisions.length - countDenials(decisions),
      denied: countDenials(decisions),
      unanswered: promptCount - decisions.length,
      ruleApproved: ruleCalls.length - countDenials(ruleCalls),
      ruleDenied: countDenials(ruleCalls),
    },
    promptCount,
    denialRate: decisions.length > 0 ? countDenials(decisions) / decisions.length : null,
    ruleShare: calls.length > 0 ? ruleCalls.length / calls.length : null,
  };
}

/**
 * Computes Insights from the exported audit `entries`, with a day for each of `dates`. Each of
 * `repeats` is a count and a summary.
 */
export function computeExpectedInsights(entries: AuditEntry[], dates: string[], timeZone: string) {
  const calls = entries.filter(isSettledToolCall);
  const formatDate = new Intl.DateTimeFormat("sv", { timeZone }).format;
  const durations = calls
    .filter((entry) => isMemberDecision(entry) && entry.details.rev === 1)
    .map(({ at, call }) => (at - (call?.askedAt ?? at)) / 1000)
    .toSorted((first, second) => first - second)
    .map((seconds) => BOUNDS_SECONDS.find((bound) => seconds <= bound));
  const getPercentile = (percent: number) =>
    durations[Math.ceil((durations.length * percent) / 100) - 1];
  return {
    figures: {
      ...countCalls(calls),
      days: dates.map((date) => ({
        date,
        ...countCalls(calls.filter(({ at }) => formatDate(at) === date)),
      })),
      timeToDecision: {
        medianSeconds: getPercentile(50),
        p90Seconds: getPercentile(90),
        buckets: [...Map.groupBy(durations, (seconds) => seconds)].map(([maxSeconds, group]) => ({
          maxSeconds,
          count: group.length,
        })),
      },
    },
    repeats: new Set(
      [...Map.groupBy(calls.filter(isPrompt), ({ subject }) => subject)]
        .filter(([, group]) => group.length > 1)
        .map(([summary, group]) => `${group.length} ${summary}`),
    ),
  };
}
