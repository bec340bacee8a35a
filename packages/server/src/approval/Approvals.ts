import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { ApprovalView } from "@holdpoint/contract/approval/ApprovalView";
import {
  createInvalidFieldError,
  createNotFoundError,
  createApiError,
} from "@holdpoint/contract/core/ApiError";
import type { RuleOfferSelection } from "@holdpoint/contract/approval/rule/Rule";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import type { ResolutionRoute } from "@holdpoint/domain/approval/checkpoint/gates";
import type { DecisionBinding } from "@holdpoint/domain/approval/checkpoint/resolveCheckpoint";
import { recordSecretReveal } from "@holdpoint/domain/approval/checkpoint/recordSecretReveal";
import { steerCheckpoint } from "@holdpoint/domain/approval/checkpoint/steerCheckpoint";
import {
  hasRequirements,
  isApproval,
} from "@holdpoint/domain/approval/quorum/checkpointRequirements";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import { CHUNK_BYTES } from "@holdpoint/event-log/blob/Blobs";
import { Context, Effect, Layer } from "effect";
import { randomUUID } from "node:crypto";
import {
  toDecisionView,
  toOutcomeView,
  getCheckpointProgress,
} from "./checkpoint/checkpointViews.ts";
import { findCheckpoint, findCheckpointInSession } from "./checkpoint/checkpointLookup.ts";
import { PayloadStore } from "./checkpoint/PayloadStore.ts";
import { Quorums } from "./quorum/Quorums.ts";
import { makeAssertionVerifier } from "./makeAssertionVerifier.ts";
import { omitUndefined } from "../core/omitUndefined.ts";
import { PendingCalls } from "./rule/PendingCalls.ts";
import { Rules } from "./rule/Rules.ts";
import { Sessions } from "../session/Sessions.ts";
import { ApprovalQueue } from "./queue/ApprovalQueue.ts";
import { getExecutionStatus } from "./approvalViews.ts";
import { readInputPair } from "./checkpoint/readInputPair.ts";
import { JobRunner } from "../core/JobRunner.ts";
import { sumByteLengths } from "../core/SerializedValue.ts";
import { type DecisionRequest, resolvePlaceholder } from "./decisionJobs.ts";
import { makeDecisionResolver } from "./decisionResolver.ts";

const failApprovalNotFound = (id: string) => Effect.fail(createNotFoundError("approval", id));

const sessionHiddenError = createApiError(
  "forbidden",
  "This call's machine is not shared with you, so you can only approve or deny it.",
);

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const sessions = yield* Sessions;
  const payloadStore = yield* PayloadStore;
  const queue = yield* ApprovalQueue;
  const quorums = yield* Quorums;
  const jobRunner = yield* JobRunner;
  const rules = yield* Rules;
  const pendingCalls = yield* PendingCalls;
  const prepareResolution = yield* makeDecisionResolver;
  const verifyAssertion = yield* makeAssertionVerifier;

  /**
   * Looks up `id` as a checkpoint id, then as a session id. Fails with 404 if neither is visible.
   */
  const requireCheckpoint = Effect.fnUntraced(function* (
    caller: CallerIdentity,
    id: string,
    route?: ResolutionRoute,
    binding: DecisionBinding = {},
  ) {
    const reader = yield* runtime.getReaderFor(getAccountAddress(caller.account));
    const checkpointById = yield* runtime.findEntity(CheckpointKind, id, (candidate) =>
      queue.canRead(reader, caller, candidate),
    );
    if (checkpointById) return checkpointById;
    const session = getSessionAddress(caller.account, id);
    if (!sessions.isVisible(yield* runtime.getReaderFor(session), caller, session))
      return yield* failApprovalNotFound(id);
    return (
      findCheckpointInSession(reader, session, route, binding) ?? (yield* failApprovalNotFound(id))
    );
  });

  /** Like `requireCheckpoint`, but fails with 403 if `caller` can read the call and not its session. */
  const requireSessionCheckpoint = Effect.fnUntraced(function* (
    caller: CallerIdentity,
    id: string,
  ) {
    const checkpoint = yield* requireCheckpoint(caller, id);
    if (sessions.isVisible(yield* runtime.getReader, caller, checkpoint)) return checkpoint;
    return yield* Effect.fail(sessionHiddenError);
  });

  /** Runs before the decision is committed, so an invalid rule leaves the checkpoint pending. */
  function getOfferedRuleTerms(
    caller: CallerIdentity,
    checkpoint: CheckpointEntity,
    request: DecisionRequest,
    selection: RuleOfferSelection,
  ) {
    if (request.decision !== "approve" || request.updatedInput !== undefined) {
      return Effect.fail(
        createInvalidFieldError("remember", "Only an unedited approval can be remembered"),
      );
    }
    return getOfferTerms(caller, checkpoint, selection);
  }

  function getOfferTerms(
    caller: CallerIdentity,
    checkpoint: CheckpointEntity,
    { offerId, scope }: RuleOfferSelection,
  ) {
    const offer = queue.listRuleOffers(checkpoint).find(({ id }) => id === offerId);
    return offer
      ? rules.getOfferTerms(caller, checkpoint, offer, scope)
      : Effect.fail(
          createApiError("unknown_choice", "remember.offerId matches no rule offer of this call."),
        );
  }

  const commitDecision = Effect.fnUntraced(function* (
    reader: StateReader,
    caller: CallerIdentity,
    checkpoint: CheckpointEntity,
    route: ResolutionRoute,
    request: DecisionRequest,
  ) {
    const { draft, command } = yield* prepareResolution(reader, checkpoint, route, request);
    const commit = draft.commit(command, (preparedCommand) =>
      runtime.executeCommand(checkpoint, caller.principal, preparedCommand),
    );
    // Preparing a large input can take seconds, during which a voter's role or groups may change.
    return yield* isApproval({ verdict: request.decision }) &&
    hasRequirements(checkpoint.state.context)
      ? runtime.withReadScope(() => commit)
      : commit;
  });

  /** Returns the decision and outcome of `call`, if the votes that are now stored have decided it. */
  const evaluateVotes = Effect.fnUntraced(function* (reader: StateReader, call: CheckpointEntity) {
    yield* quorums.evaluateVotes(findCheckpoint(reader, call) ?? call);
    const { value, context } = (findCheckpoint(reader, call) ?? call).state;
    const isDecided = value === "resolved" || value === "finished";
    return { decision: isDecided ? context.decision : undefined, outcome: context.outcome };
  });

  return {
    requireCheckpoint,
    getOfferTerms,

    /** An input of more than `maxInputBytes` is returned as its preview, with `inputTruncated`. */
    getApproval: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      id: string,
      maxInputBytes = Infinity,
    ) {
      const checkpoint = yield* requireCheckpoint(caller, id);
      yield* queue.prefetchRows([checkpoint]);
      const reader = yield* runtime.getReader;
      const row = queue.findRow(reader, checkpoint, caller) ?? (yield* failApprovalNotFound(id));
      const { ask, decision, outcome } = checkpoint.state.context;
      const payloadReader = payloadStore.createRedactedReader(checkpoint.key);
      return omitUndefined<ApprovalView>({
        ...row,
        ...(ask.input &&
          (ask.input.blob?.chunks ?? 0) * CHUNK_BYTES <= maxInputBytes && {
            input: yield* payloadReader.readForResponse(ask.input),
            inputTruncated: undefined,
          }),
        ...getCheckpointProgress(
          checkpoint,
          decision && (yield* toDecisionView(decision, payloadReader)),
          outcome && (yield* toOutcomeView(outcome, payloadReader)),
        ),
        execution: getExecutionStatus(checkpoint),
        deniedLocally: ask.localDenial && true,
      });
    }),

    /** Every member's decision goes through here. The reply has no `decision` if the call needs more votes. */
    resolveApproval: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      id: string,
      route: ResolutionRoute,
      request: DecisionRequest,
    ) {
      const isApproving = isApproval({ verdict: request.decision });
      let checkpoint = yield* requireCheckpoint(caller, id, route, request);
      const reader = yield* runtime.getReaderFor(checkpoint);
      const isVerdictOnly = !(request.updatedInput ?? request.message ?? request.remember);
      if (!isVerdictOnly && !sessions.isVisible(reader, caller, checkpoint))
        return yield* Effect.fail(sessionHiddenError);
      if (isApproving && checkpoint.state.value === "pending")
        checkpoint = yield* quorums.applyCurrentRules(reader, checkpoint);
      const ruleTerms =
        request.remember &&
        (yield* getOfferedRuleTerms(caller, checkpoint, request, request.remember));
      const reply = yield* commitDecision(reader, caller, checkpoint, route, request).pipe(
        Effect.catchIf(
          ({ error }) => error.code === "passkey_required",
          () =>
            Effect.flatMap(verifyAssertion(caller, checkpoint, route, request), (passkeyId) =>
              commitDecision(reader, caller, checkpoint, route, { ...request, passkeyId }),
            ),
        ),
      );
      const { replayed } = reply;
      const { decision, outcome } = reply.decision
        ? reply
        : yield* evaluateVotes(reader, checkpoint);
      const ruleCreation =
        decision &&
        ruleTerms?.[0] &&
        (yield* pendingCalls.createAndApplyRules(
          caller.account,
          ruleTerms[0].scope,
          rules.createRules(caller, ruleTerms, replayed),
        ));
      const payloadReader = payloadStore.createRedactedReader(checkpoint.key);
      return omitUndefined({
        replayed,
        decision: decision && (yield* toDecisionView(decision, payloadReader)),
        quorum: queue.findQuorum(reader, findCheckpoint(reader, checkpoint) ?? checkpoint, caller),
        executionOutcome: outcome && (yield* toOutcomeView(outcome, payloadReader)),
        released: ruleCreation?.released,
      });
    }),

    /** Returns the value of `placeholder` in the input, once the reveal has been committed. */
    revealSecret: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      id: string,
      placeholder: string,
    ) {
      const checkpoint = yield* requireSessionCheckpoint(caller, id);
      const inputs = yield* readInputPair(payloadStore, checkpoint);
      const secret = yield* jobRunner.run(
        resolvePlaceholder,
        sumByteLengths(...inputs),
        placeholder,
        ...inputs,
      );
      const command = recordSecretReveal(checkpoint.id, placeholder);
      yield* runtime.executeCommand(checkpoint, caller.principal, command);
      return secret;
    }),

    previewOffer: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      id: string,
      selection: RuleOfferSelection,
    ) {
      const checkpoint = yield* requireCheckpoint(caller, id);
      const terms = yield* getOfferTerms(caller, checkpoint, selection);
      return { approvedCount: yield* pendingCalls.countCoveredCalls(caller, checkpoint, terms) };
    }),

    steerApproval: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      id: string,
      text: string,
      inputId?: string,
    ) {
      const checkpoint = yield* requireSessionCheckpoint(caller, id);
      const draft = payloadStore.createDraft(checkpoint.key);
      const storedText = yield* draft.addText(text, checkpoint.state.context.ask);
      return yield* draft.commit(
        steerCheckpoint(checkpoint.id, storedText, inputId ?? randomUUID()),
        (command) => runtime.executeCommand(checkpoint, caller.principal, command),
      );
    }),
  };
});

/**
 * The member-facing checkpoint operations, used by the web app and chats. Only `revealSecret`
 * returns an unredacted value.
 */
export class Approvals extends Context.Service<Approvals, Effect.Success<typeof make>>()(
  "holdpoint/Approvals",
) {
  static readonly layer = Layer.effect(Approvals, make);
}
