import {
  createAnswerButtons,
  formatAnswerHint,
  createQuestionParts,
} from "@holdpoint/channels/chat/questions";
import type { MessagePart } from "@holdpoint/channels/message/ChannelMessage";
import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { formatRiskReason } from "@holdpoint/contract/approval/formatRiskReason";
import { MAX_CONTEXT_LENGTH } from "@holdpoint/contract/core/limits";
import { Predicate, Schema } from "effect";
import { formatReplyPath } from "@holdpoint/domain/notification/push/alertTopics";
import { type ChatCard, createSessionPart } from "./ChatCard.ts";
import { listEscalatedGroups } from "./quorumParts.ts";

const MAX_FIELDS = 12;

const isQuestionInput = Schema.is(
  Schema.Struct({
    questions: Schema.NonEmptyArray(
      Schema.Struct({
        question: Schema.String,
        multiSelect: Schema.optional(Schema.Boolean),
        options: Schema.optional(
          Schema.Array(
            Schema.Struct({ label: Schema.String, description: Schema.optional(Schema.String) }),
          ),
        ),
      }),
    ),
  }),
);

/** Returns the questions of a `content_ask` approval, or undefined for any other approval. */
/** A chat cannot show a larger input, and parsing one would block the main thread. */
export const MAX_CHAT_INPUT_BYTES = 512 * 1024;

export function parseApprovalQuestions({ contentKind, input }: PendingApproval) {
  if (contentKind !== "content_ask" || !isQuestionInput(input)) return undefined;
  const chatQuestions = input.questions.map(({ question, options = [], multiSelect = false }) => ({
    text: question,
    choices: options.map(({ label, description }) =>
      description ? `${label}: ${description}` : label,
    ),
    isMultiple: multiSelect,
  }));
  return { chatQuestions, originalQuestions: input.questions };
}

const formatValue = (value: unknown) =>
  typeof value === "string" && value.trim() !== "" ? value : JSON.stringify(value);

/**
 * Renders every field of `input`. Field names are agent-controlled, so they become labels only if
 * all are plain identifiers; otherwise `input` is quoted as JSON.
 */
function createInputParts(input: unknown): MessagePart[] {
  if (input === null) return [];
  const fields = Predicate.isObject(input) ? Object.entries(input) : undefined;
  return fields &&
    fields.length <= MAX_FIELDS &&
    fields.every(([name]) => /^[a-z_]\w{0,31}$/.test(name))
    ? fields.map(([name, value]) => ({ text: `${name}:`, quote: formatValue(value) }))
    : [{ text: "Input:", quote: formatValue(input) }];
}

/** A low severity says nothing about a program that is not recognized. */
const formatRiskLabel = (risk: PendingApproval["riskDescriptor"]) =>
  risk?.isUnrecognized && risk.severity < 4
    ? "Not recognised"
    : `Risk ${risk?.severity ?? "?"} of 5`;

function renderCardContent(approval: PendingApproval, name: string): Omit<ChatCard, "data"> {
  const { gateKind, toolName, input, context, riskDescriptor, ruleOffers, askReason } = approval;
  const createButton = (label: string, verb: string) => ({ label, command: `${verb} ${name}` });
  const questions = parseApprovalQuestions(approval)?.chatQuestions;
  if (questions) {
    const [parts, buttons] = [createQuestionParts(questions), createAnswerButtons(questions, name)];
    return { title: "Question", parts, buttons, hint: formatAnswerHint(questions, name) };
  }
  switch (gateKind) {
    case "task_done": {
      const hint = `To go on, send "answer ${name}" and then your reply.`;
      const quote = context?.lastMessage ?? "";
      const text =
        [...quote].length >= MAX_CONTEXT_LENGTH ? "Only its end is shown here:" : undefined;
      return {
        title: "The task replied",
        parts: [{ text, quote }],
        isReply: true,
        path: formatReplyPath(approval.sessionId),
        buttons: [],
        hint,
      };
    }
    case "resource_limit":
      return {
        title: "The task has paused",
        parts: createInputParts(input),
        buttons: [createButton("Resume", "approve")],
      };
    case "plan_review": {
      const buttons = [createButton("Approve", "approve"), createButton("Reject", "deny")];
      return { title: "Plan to review", parts: createInputParts(input), buttons };
    }
  }
  const riskReason = riskDescriptor && formatRiskReason(riskDescriptor);
  const ruleOffer = approval.quorum?.needsVotes ? undefined : ruleOffers?.[0];
  return {
    title:
      gateKind === "irreversible_ask"
        ? "Approval needed: this may not be undoable"
        : "Approval needed",
    parts: [
      { text: `${formatRiskLabel(riskDescriptor)}. Tool:`, quote: toolName ?? "" },
      ...createInputParts(input),
      ...(riskReason ? [{ text: "Effect:", quote: riskReason }] : []),
      ...(askReason ? [{ text: "Why you are asked:", quote: askReason }] : []),
      ...(context?.cwd ? [{ text: "In folder:", quote: context.cwd }] : []),
      ...(ruleOffer
        ? [{ text: '"Always" allows, for this session:', quote: ruleOffer.label }]
        : []),
    ],
    buttons: [
      createButton("Approve", "approve"),
      createButton("Deny", "deny"),
      ...(ruleOffer ? [createButton("Always", "always")] : []),
    ],
  };
}

export function renderApprovalCard(approval: PendingApproval, name: string): ChatCard {
  const { checkpointId, sessionId, gateKind, rev, quorum } = approval;
  const content = renderCardContent(approval, name);
  const escalatedTo = listEscalatedGroups(quorum);
  const isEscalated = escalatedTo.length > 0;
  return {
    ...content,
    ...(isEscalated && { title: `Escalated: ${content.title}` }),
    ...(quorum?.requirePasskey && {
      buttons: content.buttons.filter(({ command }) => command.startsWith("deny")),
      hint: `Request ${name} needs a passkey. Approve it in the app:`,
    }),
    quorum,
    parts: [createSessionPart(approval.session), ...content.parts],
    isPreview: approval.inputTruncated,
    data: { checkpointId, sessionId, gateKind, rev, ...(isEscalated && { escalatedTo }) },
  };
}
