import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import { Caller } from "@holdpoint/contract/core/access";
import { createApiError, createInvalidFieldError } from "@holdpoint/contract/core/ApiError";
import type { RepeatedPrompt } from "@holdpoint/contract/history/InsightsApi";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { listRequirements } from "@holdpoint/domain/approval/quorum/checkpointRequirements";
import { MIN_SPAN_MS } from "@holdpoint/projections/insights/rollup";
import { Effect } from "effect";
import { listVisibleMachineIds } from "../../account/machine/machineAccess.ts";
import { Approvals } from "../../approval/Approvals.ts";
import { CallAnalyzer } from "../../approval/checkpoint/CallAnalyzer.ts";
import { getSessionSubject } from "../../approval/rule/makePolicyCache.ts";
import { PendingCalls } from "../../approval/rule/PendingCalls.ts";
import { Rules } from "../../approval/rule/Rules.ts";
import { serializeValue } from "../../core/SerializedValue.ts";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { computeCallFigures, computeTimeToDecision, listRepeatCounts } from "./computeFigures.ts";

const STATUS_BY_RESULT = { allow: "allowed", deny: "denied", ask: "ask" } as const;

const REFUSAL_REASONS = {
  denied: "a rule denies it",
  ask: "policy requires an approval for it",
  secret: "its input contains a secret",
  unavailable: "it has no rule offer",
};

/** Lists the last `dayCount` calendar days in `timeZone`, oldest first. Throws if it is unknown. */
function listDays(dayCount: number, timeZone: string) {
  const today = Temporal.Instant.fromEpochMilliseconds(Date.now())
    .toZonedDateTimeISO(timeZone)
    .toPlainDate();
  const getStart = (date: Temporal.PlainDate) => date.toZonedDateTime(timeZone).epochMilliseconds;
  if (getStart(today) % MIN_SPAN_MS !== 0) throw new RangeError("Unsupported UTC offset");
  return Array.from({ length: dayCount }, (_, index) => {
    const date = today.subtract({ days: dayCount - 1 - index });
    return { date: date.toString(), from: getStart(date), to: getStart(date.add({ days: 1 })) };
  });
}

export const insightsHandlers = defineHandlers(
  "insights",
  Effect.fnUntraced(function* (handlers) {
    const [runtime, approvals, rules] = [yield* Runtime, yield* Approvals, yield* Rules];
    const [callAnalyzer, pendingCalls] = [yield* CallAnalyzer, yield* PendingCalls];

    /** Evaluates the redacted call under the current policy. */
    const getRuleStatus = Effect.fnUntraced(function* (
      reader: StateReader,
      checkpoint: CheckpointEntity,
    ) {
      const { ask } = checkpoint.state.context;
      const { input } = ask;
      if (input?.truncated ? input.shown : input?.blob) return "secret";
      if (listRequirements(checkpoint.state.context).length > 0) return "ask";
      const source = callAnalyzer.createCallSource(
        ask,
        input && serializeValue(input.preview),
        checkpoint,
      );
      const { type } = yield* rules.evaluateSubjectCall(
        reader,
        getSessionSubject(reader, checkpoint),
        callAnalyzer.createCallEvaluator(source),
      );
      if (type === "deny" || type === "ask") return STATUS_BY_RESULT[type];
      yield* callAnalyzer.prefetchRuleOffers([ask]);
      if (callAnalyzer.listRuleOffers(ask).length === 0) return "unavailable";
      return type === "none" ? "offered" : STATUS_BY_RESULT[type];
    });

    return handlers.handleAll({
      get: Effect.fnUntraced(function* ({ query: { days: dayCount = 30, timeZone = "UTC" } }) {
        const caller = yield* Caller;
        const days = yield* Effect.try({
          try: () => listDays(dayCount, timeZone),
          catch: () =>
            createInvalidFieldError("timeZone", "Expected an IANA name such as Europe/Paris"),
        });
        const reader = yield* runtime.getReader;
        const period = { from: days[0]?.from ?? 0, to: days.at(-1)?.to ?? 0 };
        const machineIds = listVisibleMachineIds(reader, caller);
        const query = { accounts: [caller.account], machineIds, ...period };
        // These reads are synchronous, so they see the same state.
        const figures = {
          ...period,
          ...computeCallFigures(reader, query),
          days: days.map(({ date, ...range }) => ({
            date,
            ...computeCallFigures(reader, { ...query, ...range }),
          })),
          timeToDecision: computeTimeToDecision(reader, query),
        };
        const repeats = listRepeatCounts(reader, query).flatMap(({ item, count }) => {
          const latest = reader.queryProjection("findLatestPrompt", item, query);
          const checkpoint = latest && reader.getAggregate(latest).get(CheckpointKind, latest.id);
          return checkpoint ? { count, checkpoint } : [];
        });
        const repeatedPrompts: RepeatedPrompt[] = [];
        for (const { count, checkpoint } of repeats) {
          const { toolName = "", risk } = checkpoint.state.context.ask;
          repeatedPrompts.push({
            count,
            toolName,
            summary: risk?.summary ?? toolName,
            checkpointId: checkpoint.id,
            ruleStatus: yield* getRuleStatus(reader, checkpoint),
          });
        }
        return { ...figures, repeatedPrompts };
      }),

      createRule: Effect.fnUntraced(function* ({ payload: { checkpointId, ...selection } }) {
        const caller = yield* Caller;
        const checkpoint = yield* approvals.requireCheckpoint(caller, checkpointId);
        const status = yield* getRuleStatus(yield* runtime.getReader, checkpoint);
        // A retry finds the call allowed by the rule that the first attempt created.
        if (status !== "offered" && status !== "allowed") {
          const message = `No allow rule can be created from this call, because ${REFUSAL_REASONS[status]}.`;
          return yield* Effect.fail(createApiError("conflict", message));
        }
        const terms = yield* approvals.getOfferTerms(caller, checkpoint, selection);
        return yield* pendingCalls.createAndApplyRules(
          caller.account,
          terms[0]?.scope ?? { type: "account" },
          rules.createRules(caller, terms),
        );
      }),
    });
  }),
);
