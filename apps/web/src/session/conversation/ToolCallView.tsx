import type { TranscriptEntryView } from "@holdpoint/contract/session/transcript/TranscriptEntry";
import { use } from "react";
import { formatExcerpt } from "../../api/submission.ts";
import { Collapsible } from "../../call/Collapsible.tsx";
import { formatToolName } from "../../call/formatToolName.ts";
import { PathContext } from "../../call/ProjectPath.tsx";
import { Preformatted } from "../../call/textBlocks.tsx";
import { ToolInputView } from "../../call/ToolInputView.tsx";
import { DecisionRow } from "../../history/DecisionRow.tsx";
import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import { RowList } from "../../ui/layout.tsx";
import type { StatusLabel } from "../../ui/status.tsx";
import type { ToolCallRow } from "./ConversationRow.ts";
import { type DisclosureProps, DisclosureRow } from "./DisclosureRow.tsx";
import { findFirstQuestion, getToolIcon, summarizeToolInput } from "./getToolPresentation.ts";

const MAX_SUMMARY_LENGTH = 200;
const LONG_OUTPUT_LENGTH = 1500;
const LONG_OUTPUT_LINE_COUNT = 18;

export function TruncationNote({
  entry,
  subject,
}: {
  entry: TranscriptEntryView;
  subject: string;
}) {
  if (!entry.truncation) return null;
  const { reason, originalLength } = entry.truncation;
  return (
    <p className="muted small">
      {reason === "binary"
        ? `This ${subject} is not text, so its ${formatCount(originalLength, "byte")} were left out.`
        : `This ${subject} was cut. It had ${formatCount(originalLength, "character")}.`}
    </p>
  );
}

/** Returns undefined for a call that runs, or that succeeded without a member's decision. */
function findCallStatus({
  call,
  result,
  decision,
  isEdited,
  isRunning,
}: ToolCallRow): StatusLabel | undefined {
  if (decision?.veto || decision?.result === "deny" || decision?.result === "reject")
    return ["Denied", "danger"];
  if (result?.isError) return ["Failed", "danger"];
  if (isEdited || decision?.edited) return ["Edited", "info"];
  if (!result && !isRunning) return ["No result", "neutral"];
  if (decision?.decidedBy?.type !== "member") return undefined;
  return [findFirstQuestion(call.input) ? "Answered" : "Approved", "success"];
}

function ToolOutput({ result }: { result: TranscriptEntryView }) {
  const text = result.text ?? "";
  const isLong =
    text.length > LONG_OUTPUT_LENGTH || text.split("\n").length > LONG_OUTPUT_LINE_COUNT;
  if (!text) return <p className="muted small">No output.</p>;
  return (
    <>
      <Collapsible isLong={isLong} label="Show the whole output">
        {() => (
          <figure className="code">
            <figcaption className="muted">{result.isError ? "Error" : "Output"}</figcaption>
            <Preformatted text={text} />
          </figure>
        )}
      </Collapsible>
      <TruncationNote entry={result} subject="output" />
    </>
  );
}

export function ToolCallView({ row, ...disclosureProps }: DisclosureProps & { row: ToolCallRow }) {
  const { call, result, decision } = row;
  const toolName = call.toolName ?? "Tool";
  const summary = summarizeToolInput(call.input, use(PathContext));
  const status = findCallStatus(row);
  return (
    <DisclosureRow
      {...disclosureProps}
      icon={getToolIcon(toolName)}
      title={formatToolName(toolName)}
      summary={<code>{formatExcerpt(summary, MAX_SUMMARY_LENGTH)}</code>}
      isRunning={row.isRunning && !result && status?.[0] !== "Denied"}
      status={status}
    >
      <ToolInputView input={call.input} isTruncated={call !== result && !!call.truncation} />
      {call !== result && <TruncationNote entry={call} subject="input" />}
      {result && <ToolOutput result={result} />}
      {decision && (
        <RowList>
          <DecisionRow entry={decision} showSession={false} />
        </RowList>
      )}
    </DisclosureRow>
  );
}
