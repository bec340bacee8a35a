import type { StateReader } from "@holdpoint/actors/StateReader";
import { isIrreversible } from "@holdpoint/call-analysis/risk/assessRisk";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { isToolGate, type ResolutionRoute } from "@holdpoint/domain/approval/checkpoint/gates";
import { withWakeMessage } from "@holdpoint/domain/approval/checkpoint/resolveCheckpoint";
import { isApproval } from "@holdpoint/domain/approval/quorum/checkpointRequirements";
import { submitDecision } from "@holdpoint/domain/approval/quorum/quorumCommands";
import { Effect } from "effect";
import { JobRunner } from "../core/JobRunner.ts";
import { type SerializedValue, sumByteLengths } from "../core/SerializedValue.ts";
import { CallAnalyzer } from "./checkpoint/CallAnalyzer.ts";
import { preparePayload } from "./checkpoint/payloadJobs.ts";
import { PayloadStore } from "./checkpoint/PayloadStore.ts";
import { readExactContext } from "./checkpoint/readExactContext.ts";
import { readInputPair } from "./checkpoint/readInputPair.ts";
import { type DecisionRequest, inspectDecision, restorePlaceholders } from "./decisionJobs.ts";
import { createTallyFactory } from "./quorum/createTallyFactory.ts";
import { Quorums } from "./quorum/Quorums.ts";
import { Rules } from "./rule/Rules.ts";

const RISK_ESCALATION_VETO =
  "Denied by policy: the edit is destructive or touches protected files, which the original call did not.";

/**
 * Creates the function that converts a `DecisionRequest` to a resolve command and its payload
 * draft.
 */
export const makeDecisionResolver = Effect.gen(function* () {
  const payloadStore = yield* PayloadStore;
  const callAnalyzer = yield* CallAnalyzer;
  const jobRunner = yield* JobRunner;
  const rules = yield* Rules;
  const quorums = yield* Quorums;

  /** Returns the exact value of the request field `field`, and its payload. */
  const prepareInput = Effect.fnUntraced(function* (
    checkpoint: CheckpointEntity,
    field: string,
    submitted: SerializedValue,
    hasPlaceholder: boolean,
  ) {
    if (!hasPlaceholder) {
      const payload = yield* jobRunner.run(preparePayload, submitted.byteLength, submitted);
      return { exact: submitted, payload };
    }
    const values = [submitted, ...(yield* readInputPair(payloadStore, checkpoint))] as const;
    return yield* jobRunner.run(restorePlaceholders, sumByteLengths(...values), field, ...values);
  });

  /** Returns why a deny rule or its risk forbids the edit `input`. Fails if a requirement forbids it. */
  const findVeto = Effect.fnUntraced(function* (
    checkpoint: CheckpointEntity,
    input: SerializedValue,
  ) {
    const { ask } = checkpoint.state.context;
    const context = yield* readExactContext(payloadStore, checkpoint);
    const source = callAnalyzer.createCallSource({ ...ask, context }, input, checkpoint);
    if (checkpoint.state.value === "pending") yield* quorums.checkEdit(checkpoint, source);
    if (!isToolGate(ask.gateKind)) return undefined;
    const risk = yield* callAnalyzer.assessCallRisk(source);
    if (isIrreversible(risk) && ask.gateKind === "human") return RISK_ESCALATION_VETO;
    return yield* rules.findDenialReason(checkpoint, callAnalyzer.createCallEvaluator(source));
  });

  return Effect.fnUntraced(function* (
    reader: StateReader,
    checkpoint: CheckpointEntity,
    route: ResolutionRoute,
    request: DecisionRequest,
  ) {
    const { decision: verdict, updatedInput, answer, reason, message, passkeyId } = request;
    const { id, key, state } = checkpoint;
    const { ask } = state.context;
    const { hash, hasPlaceholder } = yield* jobRunner.run(
      inspectDecision,
      sumByteLengths(updatedInput, answer) + (message?.length ?? 0),
      request,
      route,
      ask.requestHash,
    );
    // Fails if the input blob is missing, so an input that cannot be displayed cannot be approved.
    if (verdict === "approve" && state.value === "pending" && ask.input?.blob) {
      yield* payloadStore.createExactReader(key).readSerialized(ask.input);
    }
    const preparedEdit =
      updatedInput &&
      (yield* prepareInput(checkpoint, "updatedInput", updatedInput, hasPlaceholder.updatedInput));
    const preparedAnswer =
      answer && (yield* prepareInput(checkpoint, "answer", answer, hasPlaceholder.answer));

    const draft = payloadStore.createDraft(key);
    const storedReason = reason === undefined ? undefined : yield* draft.addText(reason, ask);
    const resolution = {
      verdict,
      hash,
      updatedInput: preparedEdit && draft.addPayload(preparedEdit.payload),
      answer: preparedAnswer && draft.addPayload(preparedAnswer.payload),
      reason: storedReason?.text,
      exactReason: storedReason?.exact,
      veto:
        preparedEdit && isApproval({ verdict })
          ? yield* findVeto(checkpoint, preparedEdit.exact)
          : undefined,
    };
    const resolveCommand = submitDecision(
      id,
      { route, binding: request, resolution, hasMessage: message !== undefined, passkeyId },
      createTallyFactory(reader, checkpoint),
    );
    const command =
      message === undefined
        ? resolveCommand
        : withWakeMessage(id, resolveCommand, yield* draft.addText(message, ask));
    return { draft, command };
  });
});
