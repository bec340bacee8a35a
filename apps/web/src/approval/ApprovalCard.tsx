import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { useQuery } from "@tanstack/react-query";
import { memo, use, useMemo, useState } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { ToolInputView, hasLongPart } from "../call/ToolInputView.tsx";
import { ExpandedContext } from "../call/Collapsible.tsx";
import { Markdown } from "../call/Markdown.tsx";
import { isFileChange } from "@holdpoint/client/presentation/splitToolInput";
import { Button } from "../ui/Button.tsx";
import { ErrorAlert } from "../ui/QueryBoundary.tsx";
import { AgentQuestion, parseAgentQuestions } from "./AgentQuestion.tsx";
import { ApprovalActions } from "./ApprovalActions.tsx";
import { ApprovalFrame } from "./ApprovalFrame.tsx";
import { ApprovalContext } from "./ApprovalContext.tsx";
import { QuorumStatus } from "./QuorumStatus.tsx";
import { RedactedValues } from "./RedactedValues.tsx";

/** Displays a pending approval. It cannot be approved while its input is truncated or collapsed. */
export const ApprovalCard = memo(({ approval: queuedApproval }: { approval: PendingApproval }) => {
  const { canAct } = useCurrentMember();
  // The diff of a truncated input would have wrong line counts, and may show no change at all.
  const isPrefetched = queuedApproval.inputTruncated === true && isFileChange(queuedApproval.input);
  const fullInputQuery = useQuery({
    queryKey: ["full input", queuedApproval.checkpointId],
    queryFn: () =>
      callApi("GET /v1/approvals/:id", { params: { id: queuedApproval.checkpointId } }),
    enabled: isPrefetched,
    staleTime: "static",
  });
  const approval = fullInputQuery.data
    ? {
        ...queuedApproval,
        input: fullInputQuery.data.input,
        inputTruncated: fullInputQuery.data.inputTruncated,
      }
    : queuedApproval;
  const [isExpanded, setExpanded] = useState(
    use(ExpandedContext) || (!isPrefetched && fullInputQuery.data !== undefined),
  );
  const isLong = useMemo(
    () => !isExpanded && (isPrefetched || hasLongPart(queuedApproval.input)),
    [isExpanded, isPrefetched, queuedApproval.input],
  );
  const isPartial = approval.inputTruncated === true || isLong;
  function expandInput() {
    setExpanded(true);
    if (approval.inputTruncated) void fullInputQuery.refetch();
  }
  const isAnswerable =
    canAct &&
    approval.quorum?.canVote !== false &&
    approval.contentKind === "content_ask" &&
    !approval.inputTruncated &&
    parseAgentQuestions(approval.input).length > 0;

  if (isAnswerable)
    return (
      <ApprovalFrame approval={approval}>
        <QuorumStatus approval={approval} />
        <AgentQuestion approval={approval} />
        <RedactedValues approval={approval} />
      </ApprovalFrame>
    );
  return (
    <ApprovalFrame approval={approval}>
      <ExpandedContext value>
        {isPartial ? (
          <div className="stack collapsed">
            <ToolInputView input={approval.input} isPreview isTruncated={approval.inputTruncated} />
          </div>
        ) : (
          <ToolInputView input={approval.input} />
        )}
      </ExpandedContext>
      {isPartial && (
        <p className="muted small">This is only the start. Show all of it to approve it.</p>
      )}
      {approval.gateKind === "task_done" && approval.context?.lastMessage && (
        <Markdown text={approval.context.lastMessage} />
      )}
      <ErrorAlert error={fullInputQuery.error} />
      <RedactedValues approval={approval} />
      <ApprovalContext approval={approval} />
      <QuorumStatus approval={approval} />
      {canAct ? (
        <ApprovalActions approval={approval} onExpand={isPartial ? expandInput : undefined} />
      ) : (
        isPartial && <Button onClick={expandInput}>Show all</Button>
      )}
    </ApprovalFrame>
  );
});
