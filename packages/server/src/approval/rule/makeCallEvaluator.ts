import { Runtime } from "@holdpoint/actors/Runtime";
import { isSameProject } from "@holdpoint/call-analysis/policy/scopes";
import type {
  CallEvaluation,
  EvaluateCallRequest,
} from "@holdpoint/contract/approval/rule/RuleEvaluation";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { createNotFoundError } from "@holdpoint/contract/core/ApiError";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import { ExemptionKind } from "@holdpoint/domain/approval/policy/exemptionMachine";
import { RuleKind } from "@holdpoint/domain/approval/rule/ruleMachine";
import { Effect } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import { canAccessMachine } from "../../account/machine/machineAccess.ts";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { serializeValue } from "../../core/SerializedValue.ts";
import { CallAnalyzer } from "../checkpoint/CallAnalyzer.ts";
import type { PolicySubject } from "./makePolicyCache.ts";
import { Rules } from "./Rules.ts";

/** Creates the function that evaluates a hypothetical call against the current rules. */
export const makeCallEvaluator = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const callAnalyzer = yield* CallAnalyzer;
  const rules = yield* Rules;

  return Effect.fnUntraced(function* (caller: CallerIdentity, request: EvaluateCallRequest) {
    const { toolName, input, project: { machineId, project, root } = {}, cwd = root } = request;
    const reader = yield* runtime.getReader;
    const account = getAccountAggregate(reader, caller.account);
    if (
      machineId !== undefined &&
      !(account.get(MachineKind, machineId) && canAccessMachine(reader, caller, machineId))
    )
      return yield* Effect.fail(createNotFoundError("machine", machineId));

    const subject: PolicySubject = {
      account: caller.account,
      origin: machineId === undefined ? { memberId: caller.principal.id } : { machineId },
      project,
      projectRoot: root,
    };
    const isExempt = account
      .listUnsettled(ExemptionKind)
      .some(
        ({ state: { context } }) =>
          context.machineId === machineId && isSameProject(context, subject),
      );
    const source = callAnalyzer.createCallSource(
      { toolName, context: { cwd, projectRoot: root } },
      input === undefined ? undefined : serializeValue(input),
      getAccountAddress(caller.account),
    );
    const call = callAnalyzer.createCallEvaluator(source);
    const result = yield* rules.evaluateSubjectCall(reader, subject, call, !isExempt);
    const decidingRules =
      result.type === "allow"
        ? result.rules
        : result.type !== "none" && result.rule
          ? [result.rule]
          : [];
    return omitUndefined<CallEvaluation>({
      result: result.type,
      reason: "reason" in result ? result.reason : undefined,
      rules: decidingRules.flatMap(({ ruleId }) => {
        const rule = account.get(RuleKind, ruleId);
        return rule && rules.isVisible(reader, caller, rule) ? rules.toRuleView(reader, rule) : [];
      }),
      riskDescriptor: yield* callAnalyzer.assessCallRisk(source),
    });
  });
});
