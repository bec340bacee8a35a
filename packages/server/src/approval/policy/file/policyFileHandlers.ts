import { Runtime } from "@holdpoint/actors/Runtime";
import {
  createPolicyJsonSchema,
  type PolicyFile,
} from "@holdpoint/contract/approval/policy/PolicyFile";
import type { PolicyRequest } from "@holdpoint/contract/approval/policy/PolicyFileApi";
import type { PolicyIssue } from "@holdpoint/contract/approval/policy/PolicyPlan";
import { Caller } from "@holdpoint/contract/core/access";
import { createApiError } from "@holdpoint/contract/core/ApiError";
import { exportPolicy } from "@holdpoint/domain/approval/policy/file/exportPolicy";
import {
  applyPolicy,
  type PlannedPolicy,
  planPolicy,
} from "@holdpoint/domain/approval/policy/file/planPolicy";
import { EventLog } from "@holdpoint/event-log/log/EventLog";
import { Effect } from "effect";
import { bindCallerAccount, getAccountAggregate } from "../../../account/callerAccount.ts";
import { JobRunner } from "../../../core/JobRunner.ts";
import { defineHandlers } from "../../../http/handlerGroups.ts";
import { PendingCalls } from "../../rule/PendingCalls.ts";
import { RuleIndex } from "../../rule/RuleIndex.ts";
import { makePolicyTester } from "./makePolicyTester.ts";
import { normalizePolicyFile, omitUnnormalizedRules } from "./policyFileJobs.ts";

/** An upper bound for a commit's metadata, and for the file's name and hash. */
const COMMIT_OVERHEAD_BYTES = 4096;

const getByteLength = (value: object) => Buffer.byteLength(JSON.stringify(value));

const failWithIssues = (errors: readonly PolicyIssue[]) =>
  Effect.fail(
    createApiError(
      "invalid_content",
      `The policy is invalid at ${errors[0]?.path.join(".") || "its root"}: ${errors[0]?.message}`,
      errors,
    ),
  );

function listSizeErrors(
  { appliedEvent, events }: PlannedPolicy,
  maxCommitBytes: number,
): PolicyIssue[] {
  const byteCount = getByteLength([appliedEvent, events]) + COMMIT_OVERHEAD_BYTES;
  const message = `The changes need a commit of ${byteCount} bytes; the maximum is ${maxCommitBytes}. Apply a part of them first`;
  return byteCount > maxCommitBytes ? [{ path: [], message }] : [];
}

export const policyFileHandlers = defineHandlers(
  "policyFile",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const jobRunner = yield* JobRunner;
    const ruleIndex = yield* RuleIndex;
    const pendingCalls = yield* PendingCalls;
    const { maxCommitBytes } = yield* EventLog;
    const account = bindCallerAccount(runtime);
    const testPolicy = yield* makePolicyTester;

    const normalizePolicy = (policy: PolicyFile) =>
      jobRunner.run(normalizePolicyFile, getByteLength(policy), policy);

    const listSessionRules = (accountName: string) =>
      ruleIndex
        .listAccountRules(accountName)
        .filter(({ state }) => state.context.scope.type === "session");

    /** Fails with every error of the request's policy. */
    const createPlan = Effect.fnUntraced(function* (request: PolicyRequest) {
      const caller = yield* Caller;
      const normalized = yield* normalizePolicy(request.policy);
      const reader = yield* runtime.getReader;
      const planned = planPolicy(
        getAccountAggregate(reader, caller.account),
        { ...request, policy: normalized.policy },
        caller.principal.id,
        listSessionRules(caller.account),
      );
      const errors = [
        ...normalized.errors,
        ...planned.errors,
        ...listSizeErrors(planned, maxCommitBytes),
      ];
      if (errors.length > 0) return yield* failWithIssues(errors);
      const warnings = [...normalized.warnings, ...planned.plan.warnings];
      return { caller, reader, planned, warnings };
    });

    return handlers.handleAll({
      export: Effect.fnUntraced(function* () {
        const policy = exportPolicy(yield* account.getAggregate);
        return {
          policy: yield* jobRunner.run(omitUnnormalizedRules, getByteLength(policy), policy),
        };
      }),

      plan: ({ payload }) =>
        Effect.map(createPlan(payload), ({ planned, warnings }) => ({ ...planned.plan, warnings })),

      test: Effect.fnUntraced(function* ({ payload }) {
        const { caller, reader, planned, warnings } = yield* createPlan(payload);
        return { ...(yield* testPolicy(reader, caller, planned)), warnings };
      }),

      apply: Effect.fnUntraced(function* ({ payload }) {
        const caller = yield* Caller;
        const { policy, errors } = yield* normalizePolicy(payload.policy);
        if (errors.length > 0) return yield* failWithIssues(errors);
        const changedIds = account.executeCommand(() =>
          applyPolicy({ ...payload, policy }, listSessionRules(caller.account)),
        );
        const { ruleIds, released } = yield* pendingCalls.createAndApplyRules(
          caller.account,
          { type: "account" },
          Effect.provideService(changedIds, Caller, caller),
        );
        return { applied: ruleIds.length > 0, released };
      }),
    });
  }),
);

export const policySchemaHandlers = defineHandlers(
  "policySchema",
  Effect.fnUntraced(function* (handlers) {
    const getSchema = yield* Effect.cached(Effect.sync(createPolicyJsonSchema));
    return handlers.handleAll({ get: () => getSchema });
  }),
);
