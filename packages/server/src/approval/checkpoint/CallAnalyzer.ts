import { Runtime } from "@holdpoint/actors/Runtime";
import type { CompiledPolicy, EvaluatedRule } from "@holdpoint/call-analysis/policy/compilePolicy";
import type { PolicyResult } from "@holdpoint/call-analysis/policy/evaluatePolicy";
import type { RuleOffer } from "@holdpoint/contract/approval/rule/Rule";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import type { CheckpointRequest } from "@holdpoint/domain/approval/checkpoint/checkpointEvents";
import { canRuleApprove } from "@holdpoint/domain/approval/checkpoint/decideByRule";
import { PolicyKind } from "@holdpoint/domain/approval/policy/policyMachine";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import { findSession } from "@holdpoint/domain/session/sessionMachine";
import { Context, Effect, Fiber, Layer } from "effect";
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { JobRunner } from "../../core/JobRunner.ts";
import { type SerializedValue, serializeValue } from "../../core/SerializedValue.ts";
import { Settings } from "../../core/Settings.ts";
import {
  type AnalysisSettings,
  assessCallRisk,
  type CallDescriptor,
  type CallSource,
  COMPILED_POLICY,
  createPreviewRuleOffers,
  evaluateCallPolicy,
  getPathMatcher,
  parseGateCall,
  type SeverityPolicy,
} from "./callJobs.ts";

interface EvaluatedPolicy<Rule extends EvaluatedRule> {
  /** A worker thread compiles these itself, so they must be plain data. */
  readonly rules: readonly Rule[];
  readonly compiledPolicy: CompiledPolicy<Rule>;
  readonly projectRoot?: string;
}

/**
 * Evaluates one tool call. `asksOnHighSeverity` defaults to true, because an exemption only stops the
 * machine from asking. No rule approves a call of severity 5.
 */
export type CallEvaluator = <Rule extends EvaluatedRule>(
  policy: EvaluatedPolicy<Rule>,
  asksOnHighSeverity?: boolean,
) => Effect.Effect<PolicyResult<Rule>, ApiError>;

const make = Effect.gen(function* () {
  const { dataDir } = yield* Settings;
  const jobRunner = yield* JobRunner;
  const protectedDirectories = [...new Set([resolve(dataDir), realpathSync(dataDir)])];
  const settings: AnalysisSettings = { homeDirectory: homedir(), protectedDirectories };
  const offersByRequest = new WeakMap<CheckpointRequest, RuleOffer[]>();
  const offerJobs = new WeakMap<CheckpointRequest, Fiber.Fiber<unknown, ApiError>>();

  const severityPolicyByAccount = new Map<string, SeverityPolicy>();
  const reader = yield* (yield* Runtime).followEntities(PolicyKind, ({ account, state }) => {
    const { severityOverrides } = state.context;
    if (severityOverrides.length > 0) severityPolicyByAccount.set(account, { severityOverrides });
    else severityPolicyByAccount.delete(account);
  });

  /** Returns the fields of a `CallSource` that apply the severity overrides of `session`'s account. */
  function findSeverityFields(session: AggregateAddress) {
    const severityPolicy = severityPolicyByAccount.get(session.account);
    const context = severityPolicy && findSession(reader.getAggregate(session))?.state.context;
    return severityPolicy && { severityPolicy, projectRoot: context?.details.projectRoot };
  }

  /** Without `session`, no severity override applies. */
  const createCallSource = (
    { toolName, context }: CallDescriptor,
    input: SerializedValue | undefined,
    session: AggregateAddress | undefined,
  ): CallSource => ({
    settings,
    descriptor: { toolName, context },
    input,
    ...(session && findSeverityFields(session)),
  });

  const getOfferArguments = (ask: CheckpointRequest) =>
    [
      createCallSource(ask, ask.input && serializeValue(ask.input.preview), undefined),
      ask.input?.truncated ?? false,
    ] as const;

  function computeRuleOffers(ask: CheckpointRequest) {
    const [source, isTruncated] = getOfferArguments(ask);
    return Effect.map(
      jobRunner.run(createPreviewRuleOffers, source.input?.byteLength ?? 0, source, isTruncated),
      (offers) => void offersByRequest.set(ask, offers),
    );
  }

  return {
    settings,
    protectedDirectories,
    createCallSource,
    findSeverityFields,

    containsProtectedFiles: (cwd: string) =>
      getPathMatcher(settings)(parseGateCall(settings, { toolName: "Grep", context: { cwd } }, {})),

    createCallEvaluator:
      (source: CallSource, inputBytes = source.input?.byteLength ?? 0): CallEvaluator =>
      <Rule extends EvaluatedRule>(policy: EvaluatedPolicy<Rule>, asksOnHighSeverity = true) =>
        jobRunner.run(
          evaluateCallPolicy<Rule>,
          inputBytes,
          source,
          {
            rules: policy.rules,
            projectRoot: policy.projectRoot,
            [COMPILED_POLICY]: policy.compiledPolicy,
          },
          asksOnHighSeverity,
        ),

    assessCallRisk: (source: CallSource) =>
      jobRunner.run(assessCallRisk, source.input?.byteLength ?? 0, source),

    /**
     * Computes the offers at read time, so they add no cost to opening a checkpoint. It blocks the
     * main thread unless `prefetchRuleOffers` has run.
     */
    listRuleOffers: (ask: CheckpointRequest): RuleOffer[] =>
      canRuleApprove(ask)
        ? offersByRequest.getOrInsertComputed(ask, () =>
            createPreviewRuleOffers(...getOfferArguments(ask)),
          )
        : [],

    /** Caches the offers of each of `asks`. Concurrent callers share one job for each. */
    prefetchRuleOffers: Effect.fnUntraced(function* (asks: readonly CheckpointRequest[]) {
      const runFork = Effect.runForkWith(yield* Effect.context());
      for (const ask of asks) {
        if (!canRuleApprove(ask) || offersByRequest.has(ask)) continue;
        yield* Fiber.await(
          offerJobs.getOrInsertComputed(ask, () => runFork(computeRuleOffers(ask))),
        );
        offerJobs.delete(ask);
      }
    }),
  };
});

/** Analyzes tool calls, treating this server's data directory as a protected path. */
export class CallAnalyzer extends Context.Service<CallAnalyzer, Effect.Success<typeof make>>()(
  "holdpoint/CallAnalyzer",
) {
  static readonly layer = Layer.effect(CallAnalyzer, make);
}
