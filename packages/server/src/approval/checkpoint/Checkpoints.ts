import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type {
  Checkpoint,
  ExecutionOutcome,
  Steer,
} from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type { CallQuery } from "@holdpoint/contract/approval/checkpoint/CheckpointsApi";
import { extractRequirement } from "@holdpoint/contract/approval/quorum/requirements";
import { createInvalidFieldError, createNotFoundError } from "@holdpoint/contract/core/ApiError";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { recordOutcome } from "@holdpoint/domain/approval/checkpoint/agentCommands";
import type { CheckpointRequest } from "@holdpoint/domain/approval/checkpoint/checkpointEvents";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import {
  type CheckpointEntity,
  getCheckpointStatus,
} from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { isQuestionRequest, isToolGate } from "@holdpoint/domain/approval/checkpoint/gates";
import {
  deriveCheckpointId,
  openCheckpoint,
} from "@holdpoint/domain/approval/checkpoint/openCheckpoint";
import { listDistinctRequirements } from "@holdpoint/domain/approval/quorum/quorumCommands";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import { Context, Effect, Layer, Struct } from "effect";
import { JobRunner } from "../../core/JobRunner.ts";
import { serializeValue } from "../../core/SerializedValue.ts";
import { LongPolls } from "../../http/LongPolls.ts";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { findOutdatedDaemonDenial } from "../quorum/findOutdatedDaemonDenial.ts";
import { listReportedRequirements } from "../quorum/listReportedRequirements.ts";
import { Quorums } from "../quorum/Quorums.ts";
import { findQuorumProgress } from "../quorum/quorumViews.ts";
import { Rules } from "../rule/Rules.ts";
import { Sessions } from "../../session/Sessions.ts";
import {
  convertVetoToDenial,
  toDecisionView,
  getCheckpointIdentity,
  toOutcomeView,
  getCheckpointProgress,
} from "./checkpointViews.ts";
import { canUseDelegatedToken } from "./canUseDelegatedToken.ts";
import { type CallReference, findCheckpoint, listCheckpointsOfCall } from "./checkpointLookup.ts";
import { PayloadStore } from "./PayloadStore.ts";
import { CallAnalyzer } from "./CallAnalyzer.ts";
import { type OpenRequestBody, prepareCheckpointRequest } from "./callJobs.ts";

/** Omits a `requestedId` that is not a checkpoint id, because it may be a misplaced resume token. */
const failCheckpointNotFound = (requestedId?: string) =>
  Effect.fail(
    createNotFoundError("checkpoint", requestedId?.startsWith("cp_") ? requestedId : undefined),
  );

const REQUIRED_TOOL_GATE_FIELDS = ["toolName", "toolCallId"] as const;

/** The request stores only the `askReason` and `requirements` that are derived from these. */
const UNSTORED_FIELDS = [
  "isInputInexact",
  "requirementRuleIds",
  "group",
  "requiredApprovalCount",
  "allowEdits",
] as const;

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const sessions = yield* Sessions;
  const payloadStore = yield* PayloadStore;
  const longPolls = yield* LongPolls;
  const callAnalyzer = yield* CallAnalyzer;
  const jobRunner = yield* JobRunner;
  const rules = yield* Rules;
  const quorums = yield* Quorums;

  /** Returns the agent's view of the checkpoint's current state, with unredacted values. */
  const getAgentView = Effect.fnUntraced(function* (checkpointRef: CallReference) {
    const reader = yield* runtime.getReaderFor(checkpointRef);
    const [checkpoint, session] = [
      findCheckpoint(reader, checkpointRef),
      sessions.findByAddress(reader, checkpointRef),
    ];
    if (!checkpoint || !session) return yield* failCheckpointNotFound();
    const { ask, decision, steers, outcome, isStateReleased } = checkpoint.state.context;
    const payloadReader = payloadStore.createExactReader(checkpointRef.key);
    const exactSteers: Steer[] = [];
    for (const steer of steers) {
      exactSteers.push({
        seq: steer.seq,
        text: yield* payloadReader.readText(steer),
        inputId: steer.inputId,
      });
    }
    return omitUndefined<Checkpoint>({
      ...getCheckpointIdentity(checkpoint, session.state.context.sessionId),
      ...getCheckpointProgress(
        checkpoint,
        decision && (yield* toDecisionView(convertVetoToDenial(decision), payloadReader)),
        outcome && (yield* toOutcomeView(outcome, payloadReader)),
      ),
      steers: exactSteers,
      quorum: findQuorumProgress(reader, checkpoint),
      state:
        ask.resumeState && !isStateReleased
          ? yield* payloadReader.readBlobForResponse(ask.resumeState)
          : undefined,
    });
  });

  return {
    openCheckpoint: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      { fields: requestFields, inputs: { input, state }, byteLength }: OpenRequestBody,
    ) {
      const { token, sessionId, ...fields } = requestFields;
      const { gateKind, requirementRuleIds = [] } = fields;
      const missingField =
        isToolGate(gateKind) && REQUIRED_TOOL_GATE_FIELDS.find((name) => !fields[name]);
      if (missingField)
        return yield* Effect.fail(
          createInvalidFieldError(missingField, `Required for a ${gateKind} gate`),
        );
      if (fields.localDenial && !isToolGate(gateKind))
        return yield* Effect.fail(
          createInvalidFieldError("localDenial", `Requires a tool gate, got ${gateKind}`),
        );
      const requestedRequirement = extractRequirement(fields);
      if (requestedRequirement?.requiredApprovalCount && isQuestionRequest(fields))
        return yield* Effect.fail(
          createInvalidFieldError("requiredApprovalCount", "A question is answered by one member"),
        );

      const address = getSessionAddress(caller.account, sessionId);
      const reader = yield* runtime.getReaderFor(address);
      const severityFields = callAnalyzer.findSeverityFields(address);
      const source = {
        settings: callAnalyzer.settings,
        descriptor: fields,
        input,
        ...severityFields,
      };
      const { derivedFields, payload, hasRedactedPath } = yield* jobRunner.run(
        prepareCheckpointRequest,
        byteLength,
        source,
        token,
        state,
      );
      const draft = payloadStore.createDraft(address.key);
      let ask: CheckpointRequest = {
        ...Struct.omit(fields, UNSTORED_FIELDS),
        ...derivedFields,
        input: payload && draft.addPayload(payload),
        resumeState: state && draft.addBlob(state),
        exactContext: hasRedactedPath ? draft.addBlob(serializeValue(fields.context)) : undefined,
      };
      const { ruleDecision, askFields } = yield* rules.evaluateRequest(
        caller,
        address,
        ask,
        isToolGate(gateKind) ? callAnalyzer.createCallEvaluator(source, byteLength) : undefined,
      );

      // A tool gate without `askFields` matches no ask rule.
      if (
        askFields ||
        requestedRequirement ||
        requirementRuleIds.length > 0 ||
        !isToolGate(gateKind)
      ) {
        const ruleRequirements = yield* quorums.matchRequirements(reader, {
          session: address,
          machineId: caller.principal.id,
          request: ask,
          readSource: () => Effect.succeed(source),
        });
        const requirements = listDistinctRequirements(
          ruleRequirements.concat(
            listReportedRequirements(
              reader,
              address,
              caller.principal.id,
              isQuestionRequest(fields) ? [] : requirementRuleIds,
            ),
            requestedRequirement ?? [],
          ),
        );
        ask = { ...ask, ...askFields, ...(requirements.length > 0 && { requirements }) };
      }

      const id = deriveCheckpointId(address.key, token);
      const denial = ask.requirements && (yield* findOutdatedDaemonDenial(reader, address, ask));
      const openCommand = openCheckpoint(id, ask, ruleDecision ?? denial);
      const { created } = yield* draft.commit(openCommand, (command) =>
        sessions.executeAsMachine(caller, sessionId, command),
      );
      return { created, checkpoint: yield* getAgentView({ ...address, id }) };
    }),

    findCheckpoints: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      sessionId: string,
      query: CallQuery,
    ) {
      const session = yield* sessions.requireSession(caller, sessionId);
      const reader = yield* runtime.getReader;
      const { toolCallId, sourceTaskId, boundInputHash, since = 0 } = query;
      const checkpoints = listCheckpointsOfCall(reader, session, toolCallId).flatMap(
        (checkpoint) => {
          const { ask, createdAt } = checkpoint.state.context;
          const isSameRequest =
            ask.sourceTaskId === sourceTaskId &&
            (boundInputHash ?? ask.boundInputHash) === ask.boundInputHash;
          const status = getCheckpointStatus(checkpoint);
          return isSameRequest && createdAt >= since
            ? omitUndefined({
                ...getCheckpointIdentity(checkpoint, sessionId),
                status,
                createdAt,
                sourceTaskId,
              })
            : [];
        },
      );
      return { checkpoints };
    }),

    reportOutcome: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      checkpoint: CheckpointEntity,
      { disposition, detail }: ExecutionOutcome,
    ) {
      const draft = payloadStore.createDraft(checkpoint.key);
      const storedDetail =
        detail === undefined
          ? undefined
          : yield* draft.addText(detail, checkpoint.state.context.ask);
      const outcome = { disposition, detail: storedDetail?.text, exact: storedDetail?.exact };
      return yield* draft.commit(recordOutcome(checkpoint.id, outcome), (command) =>
        runtime.executeCommand(checkpoint, caller.principal, command),
      );
    }),

    /**
     * Returns checkpoint `id` if `token` is its resume token, and `caller` is its session's machine
     * or was given the token. Otherwise fails with 404.
     */
    findByResumeToken: (caller: CallerIdentity, id: string, token = "") =>
      Effect.flatMap(
        Effect.flatMapEager(runtime.getReaderFor(getAccountAddress(caller.account)), (reader) =>
          runtime.findEntity(
            CheckpointKind,
            id,
            (checkpoint) =>
              sessions.isVisible(reader, caller, checkpoint) ||
              canUseDelegatedToken(reader, caller, checkpoint, token),
          ),
        ),
        (checkpoint) =>
          checkpoint && deriveCheckpointId(checkpoint.key, token) === id
            ? Effect.succeed(checkpoint)
            : failCheckpointNotFound(id),
      ),

    /**
     * Returns the agent's view once the checkpoint is not pending, its sequence number changes, or
     * `timeoutSeconds` elapses.
     */
    waitForChange(checkpoint: CheckpointEntity, timeoutSeconds: number) {
      const isResponseReady = (reader: StateReader) =>
        getCheckpointStatus(checkpoint) !== "pending" ||
        findCheckpoint(reader, checkpoint)?.seq !== checkpoint.seq;
      return Effect.flatMap(
        Effect.flatMapEager(runtime.getReaderFor(checkpoint), (reader) =>
          longPolls.waitUntil(
            () => isResponseReady(reader),
            (wake) => runtime.subscribeToChanges(checkpoint.id, wake),
            timeoutSeconds * 1000,
          ),
        ),
        () => getAgentView(checkpoint),
      );
    },
  };
});

/** The agent-facing checkpoint operations. */
export class Checkpoints extends Context.Service<Checkpoints, Effect.Success<typeof make>>()(
  "holdpoint/Checkpoints",
) {
  static readonly layer = Layer.effect(Checkpoints, make);
}
