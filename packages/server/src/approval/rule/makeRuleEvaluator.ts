import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import { compilePolicy } from "@holdpoint/call-analysis/policy/compilePolicy";
import type { PolicyResult } from "@holdpoint/call-analysis/policy/evaluatePolicy";
import { formatMatcherLabel } from "@holdpoint/call-analysis/rules/matchers";
import type { LocalDenial } from "@holdpoint/contract/approval/checkpoint/CheckpointsApi";
import type { RuleMatcher } from "@holdpoint/contract/approval/rule/Rule";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import type { CheckpointRequest } from "@holdpoint/domain/approval/checkpoint/checkpointEvents";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import type { RuleDecision } from "@holdpoint/domain/approval/checkpoint/decideByRule";
import { hashResolution } from "@holdpoint/domain/approval/checkpoint/resolveCheckpoint";
import { canAuthorAccessMachine } from "@holdpoint/domain/approval/rule/ruleScopes";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import { findSession } from "@holdpoint/domain/session/sessionMachine";
import { Effect } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import type { CallEvaluator } from "../checkpoint/CallAnalyzer.ts";
import { findMachineRule } from "./findMachineRule.ts";
import {
  type EffectiveRule,
  getSessionSubject,
  makePolicyCache,
  type PolicySubject,
  type SubjectPolicy,
} from "./makePolicyCache.ts";
import type { RuleRootFinder } from "./makeRuleRootFinder.ts";

const MAX_NAME_LENGTH = 200;

const EMPTY_POLICY = { rules: [], compiledPolicy: compilePolicy<EffectiveRule>([]) };

type RuleResult = PolicyResult<EffectiveRule>;

interface RuleEvaluation {
  readonly ruleDecision?: RuleDecision;
  /** Set if an ask rule matches. */
  readonly askFields?: Pick<CheckpointRequest, "askReason" | "askRuleId">;
}

/** Without `denialReason`, the decision is an approval. */
export function createRuleDecision(
  request: CheckpointRequest,
  ruleIds: readonly string[],
  matchers: readonly RuleMatcher[],
  denialReason?: string,
): RuleDecision {
  const [ruleId = ""] = ruleIds;
  const resolution =
    denialReason === undefined
      ? ({ verdict: "approve" } as const)
      : ({ verdict: "deny", reason: denialReason } as const);
  const labels = matchers.map(formatMatcherLabel).join(", ") || ruleId;
  return {
    resolution: {
      ...resolution,
      hash: hashResolution(request, resolution),
      ...(ruleIds.length > 1 && { ruleIds }),
    },
    decider: { type: "rule", id: ruleId, name: `Rule: ${labels}`.slice(0, MAX_NAME_LENGTH) },
  };
}

function toRuleEvaluation(request: CheckpointRequest, result: RuleResult): RuleEvaluation {
  switch (result.type) {
    case "deny": {
      const { ruleId, matcher } = result.rule;
      return { ruleDecision: createRuleDecision(request, [ruleId], [matcher], result.reason) };
    }
    case "allow": {
      const matchers = result.rules.map(({ matcher }) => matcher);
      const ruleIds = result.rules.map(({ ruleId }) => ruleId);
      return { ruleDecision: createRuleDecision(request, ruleIds, matchers) };
    }
    case "ask":
      return {
        askFields: result.rule && {
          askReason: request.askReason ?? result.reason,
          askRuleId: result.rule.ruleId,
        },
      };
    case "none":
      return {};
  }
}

/** Creates the operations that evaluate a session's rules. */
export const makeRuleEvaluator = Effect.fnUntraced(function* (findRuleRoot: RuleRootFinder) {
  const runtime = yield* Runtime;
  const findPolicy = yield* makePolicyCache(findRuleRoot);

  const evaluateCall = (
    policy: SubjectPolicy | undefined,
    call: CallEvaluator,
  ): Effect.Effect<RuleResult, ApiError> =>
    policy?.rules.length ? call(policy) : Effect.succeed({ type: "none" });

  const findSessionPolicy = (reader: StateReader, session: AggregateAddress, machineId?: string) =>
    findPolicy(reader, getSessionSubject(reader, session, machineId));

  /**
   * Evaluates `call`. A job can take seconds, so an approval or a denial is confirmed with the rules
   * of `getCurrentReader`.
   */
  function evaluateSessionCall(
    reader: StateReader,
    getCurrentReader: Effect.Effect<StateReader, ApiError>,
    session: AggregateAddress,
    call: CallEvaluator,
    machineId?: string,
  ): Effect.Effect<RuleResult, ApiError> {
    const policy = findSessionPolicy(reader, session, machineId);
    return Effect.flatMapEager(evaluateCall(policy, call), (result) => {
      if (result.type === "ask" || result.type === "none") return Effect.succeed(result);
      return Effect.flatMapEager(getCurrentReader, (currentReader) => {
        const currentPolicy = findSessionPolicy(currentReader, session, machineId);
        return currentPolicy === policy
          ? Effect.succeed(result)
          : evaluateCall(currentPolicy, call);
      });
    });
  }

  /** The rule may have been revoked since the denial. */
  function createLocalDenialDecision(
    reader: StateReader,
    machine: CallerIdentity,
    session: AggregateAddress,
    request: CheckpointRequest,
    { ruleId, reason }: LocalDenial,
  ) {
    const rule = findMachineRule(reader, session, machine.principal.id, ruleId)?.state.context;
    const matchers = rule?.effect === "deny" ? [rule.matcher] : [];
    return createRuleDecision(request, [ruleId], matchers, reason);
  }

  return {
    findSessionPolicy,

    /** Evaluates a call that is not being decided. The result includes the built-in ask for severity 5. */
    evaluateSubjectCall: (
      reader: StateReader,
      subject: PolicySubject,
      call: CallEvaluator,
      asksOnHighSeverity?: boolean,
    ) => call(findPolicy(reader, subject) ?? EMPTY_POLICY, asksOnHighSeverity),

    listEffectiveRules: (reader: StateReader, session: AggregateAddress, machineId?: string) =>
      findSessionPolicy(reader, session, machineId)?.rules ?? [],

    /** Applies the rules to a checkpoint request. `call` is undefined unless it is a tool gate. */
    evaluateRequest: (
      machine: CallerIdentity,
      session: AggregateAddress,
      request: CheckpointRequest,
      call: CallEvaluator | undefined,
    ) =>
      Effect.flatMap(
        runtime.getReaderFor(session),
        (reader): Effect.Effect<RuleEvaluation, ApiError> => {
          if (!call) return Effect.succeed({});
          const { localDenial } = request;
          if (localDenial) {
            return Effect.succeed({
              ruleDecision: createLocalDenialDecision(
                reader,
                machine,
                session,
                request,
                localDenial,
              ),
            });
          }
          return Effect.mapEager(
            evaluateSessionCall(
              reader,
              Effect.succeed(reader),
              session,
              call,
              machine.principal.id,
            ),
            (result) => toRuleEvaluation(request, result),
          );
        },
      ),

    /**
     * Returns the current rules' decision on the pending `checkpoint`, whose call is `call`.
     * An approval requires that the author of each rule can access the session.
     */
    findPendingDecision: Effect.fnUntraced(function* (
      checkpoint: CheckpointEntity,
      call: CallEvaluator,
    ) {
      const reader = yield* runtime.getReader;
      // A worker's scope may be old, so this passes a new barrier.
      const getCurrentReader = runtime.withReadScope(Effect.succeed, {
        findAddresses: () => [checkpoint],
      });
      const result = yield* evaluateSessionCall(reader, getCurrentReader, checkpoint, call);
      const account = getAccountAggregate(reader, checkpoint.account);
      const machineId = findSession(reader.getAggregate(checkpoint))?.state.context.machineId ?? "";
      const isAuthorized =
        result.type !== "allow" ||
        result.rules.every(({ createdBy }) =>
          canAuthorAccessMachine(account, createdBy.id, machineId),
        );
      return isAuthorized
        ? toRuleEvaluation(checkpoint.state.context.ask, result).ruleDecision
        : undefined;
    }),

    /** Returns the denial reason if a deny rule matches `call` in `session`. */
    findDenialReason: (session: AggregateAddress, call: CallEvaluator) =>
      Effect.flatMapEager(runtime.getReaderFor(session), (reader) =>
        Effect.map(evaluateCall(findSessionPolicy(reader, session), call), (result) =>
          result.type === "deny" ? result.reason : undefined,
        ),
      ),
  };
});
