import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { ToolInputView } from "../call/ToolInputView.tsx";
import { ExpandedContext } from "../call/Collapsible.tsx";
import { isRecord } from "@holdpoint/client/presentation/splitToolInput";
import { AnswerButtons } from "../question/AnswerButtons.tsx";
import { type FormAnswer, type FormQuestion, QuestionForm } from "../question/QuestionForm.tsx";
import { openApprovalSheet, trackApproval } from "./ApprovalSheet.tsx";
import { DenySheet } from "./decisionSheets.tsx";
import { approveRequest } from "./approvalDecisions.ts";

const filterRecords = (list: unknown) => (Array.isArray(list) ? list.filter(isRecord) : []);
const toOptionalString = (value: unknown) => (typeof value === "string" ? value : undefined);

/** Parses the questions in the `input` of an `AskUserQuestion` tool call. */
export const parseAgentQuestions = (input: unknown): FormQuestion[] =>
  filterRecords(isRecord(input) && input.questions).map(
    ({ question, options, multiSelect }, index) => ({
      id: String(index),
      text: toOptionalString(question) ?? "",
      multi: multiSelect === true,
      choices: filterRecords(options).map(({ label, description, preview }) => ({
        id: toOptionalString(label) ?? "",
        label: toOptionalString(label) ?? "",
        description: [description, preview].filter(toOptionalString).join("\n"),
      })),
    }),
  );

export function AgentQuestion({ approval }: { approval: PendingApproval }) {
  const questions = parseAgentQuestions(approval.input);
  const { questions: _, ...otherFields } = approval.input as Record<string, unknown>;

  const submitAnswers = (answers: readonly FormAnswer[]) =>
    approveRequest(approval, {
      answer: Object.fromEntries(
        answers.map(({ choiceIds, text }, index) => [
          questions[index]?.text,
          { choices: choiceIds, text: text.trim() ? text : undefined },
        ]),
      ),
    });

  return (
    <>
      <ExpandedContext value>
        <ToolInputView input={otherFields} />
      </ExpandedContext>
      <QuestionForm
        request={trackApproval(approval)}
        questions={questions}
        onAnswer={submitAnswers}
        footer={
          <AnswerButtons
            revision={String(approval.rev)}
            onDismiss={() => openApprovalSheet(DenySheet, approval)}
          />
        }
      />
    </>
  );
}
