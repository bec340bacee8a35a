import { Bot } from "lucide-react";
import { formatExcerpt } from "../../api/submission.ts";
import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import type { StatusLabel } from "../../ui/status.tsx";
import type { SubagentRow } from "./ConversationRow.ts";
import { type DisclosureProps, DisclosureRow } from "./DisclosureRow.tsx";
import { summarizeToolInput } from "./getToolPresentation.ts";

const MAX_DESCRIPTION_LENGTH = 200;

function getSubagentStatus({ status, children }: SubagentRow): StatusLabel {
  if (status === "failed") return ["Failed", "danger"];
  if (status === "stopped") return ["Stopped", "neutral"];
  return [
    formatCount(children.filter(({ kind }) => kind === "tool_call").length, "call"),
    "neutral",
  ];
}

/** The subagent's entries are separate rows, so that they are virtualized too. */
export const SubagentView = ({
  row,
  ...disclosureProps
}: DisclosureProps & { row: SubagentRow }) => (
  <DisclosureRow
    {...disclosureProps}
    icon={Bot}
    title="Subagent"
    summary={formatExcerpt(
      row.description ?? summarizeToolInput(row.callRow?.call.input, {}),
      MAX_DESCRIPTION_LENGTH,
    )}
    isRunning={row.isRunning}
    status={getSubagentStatus(row)}
  />
);
