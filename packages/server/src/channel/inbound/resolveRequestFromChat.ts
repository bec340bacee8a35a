import type { ChatCommand } from "@holdpoint/channels/chat/parseChatCommand";
import {
  type ChatQuestion,
  formatAnswerHint,
  parseAnswers,
} from "@holdpoint/channels/chat/questions";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { ApprovalView } from "@holdpoint/contract/approval/ApprovalView";
import { SubmittedAnswers } from "@holdpoint/contract/notification/question/SubmittedAnswer";
import { createApiError } from "@holdpoint/contract/core/ApiError";
import type { RequestTopic } from "@holdpoint/domain/channel/outbound/deliveryMachine";
import { ROUTE_BY_GATE } from "@holdpoint/domain/approval/checkpoint/gates";
import { Effect, Schema } from "effect";
import { Approvals } from "../../approval/Approvals.ts";
import type { DecisionRequest } from "../../approval/decisionJobs.ts";
import { serializeValue } from "../../core/SerializedValue.ts";
import { ServerUrls } from "../../http/ServerUrls.ts";
import { Notifications } from "../../notification/Notifications.ts";
import { Questions } from "../../notification/question/Questions.ts";
import { MAX_CHAT_INPUT_BYTES, parseApprovalQuestions } from "../rendering/approvalCard.ts";
import { getRequestPath } from "../rendering/ChatCard.ts";
import { toChatQuestions } from "../rendering/questionCard.ts";

type IdentifiedChatCommand = ChatCommand & { readonly id: string };

const failAsInvalidRequest = (message: string) =>
  Effect.fail(createApiError("invalid_request", message));

function requireAnswers(
  questions: readonly ChatQuestion[],
  { verb, name = "", text }: IdentifiedChatCommand,
) {
  const answers = verb === "answer" ? parseAnswers(questions, text) : undefined;
  return answers
    ? Effect.succeed(answers)
    : failAsInvalidRequest(formatAnswerHint(questions, name));
}

const createDecisionRequest = Effect.fnUntraced(function* (
  approval: ApprovalView,
  command: IdentifiedChatCommand,
) {
  const { verb, name, text } = command;
  const asDecisionRequest = (request: DecisionRequest) => request;
  const route = ROUTE_BY_GATE[approval.gateKind];
  const questions = parseApprovalQuestions(approval);
  if (route === "wake") {
    if (verb === "answer" && text) return asDecisionRequest({ decision: "wake", message: text });
    return yield* failAsInvalidRequest(`Send "answer ${name}" and then your reply.`);
  }
  if (verb === "deny" && route !== "resume") {
    return asDecisionRequest({
      decision: route === "decide" ? "deny" : "reject",
      reason: text || undefined,
    });
  }
  if (questions) {
    const answers = yield* requireAnswers(questions.chatQuestions, command);
    const entries = answers.map(({ choiceIndexes, ...freeText }, index) => {
      const { question, options = [] } = questions.originalQuestions[index] ?? {};
      return [
        question,
        { choices: choiceIndexes.map((choiceIndex) => options[choiceIndex]?.label), ...freeText },
      ];
    });
    return asDecisionRequest({
      decision: "approve",
      answer: serializeValue(Object.fromEntries(entries)),
    });
  }
  if (verb === "approve")
    return asDecisionRequest({ decision: route === "resume" ? "resume" : "approve" });
  const offerId = approval.quorum?.needsVotes ? undefined : approval.ruleOffers?.[0]?.id;
  if (verb !== "always" || !offerId)
    return yield* failAsInvalidRequest(`${name} does not take "${verb}".`);
  return asDecisionRequest({ decision: "approve", remember: { offerId, scope: "session" } });
});

const answerQuestion = Effect.fnUntraced(function* (
  caller: CallerIdentity,
  id: string,
  command: IdentifiedChatCommand,
) {
  const questions = yield* Questions;
  if (command.verb === "deny") return yield* questions.dismiss(caller, id);
  const { draft } = (yield* (yield* Notifications).requireNotification(caller, id)).state.context;
  const answers = (yield* requireAnswers(toChatQuestions(draft), command)).map(
    ({ choiceIndexes, ...freeText }, index) => {
      const { id: question_id, choices = [] } = draft.reply?.questions[index] ?? {};
      const choice_ids = choiceIndexes.map((choiceIndex) => choices[choiceIndex]?.id);
      return { question_id, ...(choiceIndexes.length > 0 && { choice_ids }), ...freeText };
    },
  );
  // The ids and counts come from the validated `draft`, so only the length of `text` can be invalid.
  if (!Schema.is(SubmittedAnswers)(answers))
    return yield* failAsInvalidRequest("An answer has at most 4,000 characters.");
  return yield* questions.reply(caller, id, {
    client_reply_id: command.id,
    answers,
    source: "chat",
  });
});

/**
 * Decides the approval or answers the question in `topic`. A decision carries `topic.rev`, the
 * revision that the chat message displayed.
 */
export const resolveRequestFromChat = Effect.fnUntraced(function* (
  caller: CallerIdentity,
  topic: RequestTopic,
  command: IdentifiedChatCommand,
) {
  if (topic.type === "question")
    return yield* Effect.asVoid(answerQuestion(caller, topic.id, command));
  const approvals = yield* Approvals;
  const approval = yield* approvals.getApproval(caller, topic.id, MAX_CHAT_INPUT_BYTES);
  const { boundCallId, boundInputHash, gateKind } = approval;
  if (approval.quorum?.requirePasskey && approval.status === "pending" && command.verb !== "deny") {
    const url = (yield* ServerUrls).publicUrl + getRequestPath(topic);
    return yield* failAsInvalidRequest(
      `${command.name} needs a passkey. Approve it in the app: ${url}`,
    );
  }
  const request = {
    ...(yield* createDecisionRequest(approval, command)),
    boundCallId,
    boundInputHash,
    rev: topic.rev,
  };
  yield* approvals.resolveApproval(caller, topic.id, ROUTE_BY_GATE[gateKind], request);
});
