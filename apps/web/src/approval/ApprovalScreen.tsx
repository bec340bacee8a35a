import type { ApprovalView } from "@holdpoint/contract/approval/ApprovalView";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createQueryOptions } from "../api/useApiQuery.ts";
import { usePreviousPath } from "../app/navigationHistory.ts";
import { useRouteParam } from "../app/useRouteParam.ts";
import { ToolInputView } from "../call/ToolInputView.tsx";
import { ExpandedContext } from "../call/Collapsible.tsx";
import { EscapedText } from "../call/EscapedText.tsx";
import { Preformatted } from "../call/textBlocks.tsx";
import { useQueueStore } from "../inbox/queueStore.ts";
import { clickFocusedCardShortcut, useKeyboardShortcuts } from "../inbox/shortcuts.tsx";
import { PageLayout } from "../ui/layout.tsx";
import { QueryBoundary } from "../ui/QueryBoundary.tsx";
import { MetadataList, Notice, StatusBadge } from "../ui/status.tsx";
import { formatTime } from "../ui/time.tsx";
import { ApprovalCard } from "./ApprovalCard.tsx";
import { ApprovalFrame } from "./ApprovalFrame.tsx";
import { ApprovalContext } from "./ApprovalContext.tsx";
import { formatVerdict } from "./approvalSettlement.ts";
import { EXPIRY_REASON_LABELS } from "@holdpoint/client/presentation/decisionLabels";
import { EXECUTION_LABELS } from "./outcomeLabels.ts";
import { findNextModeLabel } from "./planModes.tsx";

const OUTCOME_POLL_INTERVAL_MS = 2000;

const VoteRecords = ({ approval }: { approval: ApprovalView }) =>
  approval.quorum?.needsVotes &&
  approval.quorum.votes.map(({ memberId, name, at, reason }) => (
    <p key={memberId} className="small">
      <EscapedText text={name} /> approved · {formatTime(at)}
      {reason && <EscapedText text={` · “${reason}”`} />}
    </p>
  ));

function ApprovalResult({ approval }: { approval: ApprovalView }) {
  const { gateKind, decision, execution, executionOutcome, expiryReason, deniedLocally } = approval;
  if (!decision)
    return (
      <section className="card stack">
        <h2>{expiryReason ? EXPIRY_REASON_LABELS[expiryReason] : "Expired"}</h2>
        <VoteRecords approval={approval} />
      </section>
    );
  const nextModeLabel = gateKind === "plan_review" && findNextModeLabel(decision.answer);
  const replacement = decision.updatedInput ?? (nextModeLabel ? undefined : decision.answer);
  return (
    <section className="card stack" aria-label="Result">
      <div className="cluster">
        <div className="grow">
          <h2>{deniedLocally ? "Denied on the machine" : formatVerdict(approval, decision)}</h2>
          <MetadataList
            items={[
              decision.decider.name,
              formatTime(decision.decidedAt),
              nextModeLabel && `Next mode: ${nextModeLabel}`,
            ]}
          />
        </div>
        {execution && <StatusBadge status={EXECUTION_LABELS[execution]} />}
      </div>
      <VoteRecords approval={approval} />
      {decision.reason && (
        <blockquote className="quote">
          <EscapedText text={decision.reason} />
        </blockquote>
      )}
      {decision.veto && <Notice tone="danger">{decision.veto}</Notice>}
      {replacement !== undefined && (
        <h3>{decision.updatedInput === undefined ? "Answer" : "Changed to"}</h3>
      )}
      <ToolInputView input={replacement} />
      {executionOutcome?.detail && (
        <div className="code">
          <Preformatted text={executionOutcome.detail} />
        </div>
      )}
    </section>
  );
}

const isAwaitingOutcome = (approval?: ApprovalView) =>
  approval?.status === "resolved" && !approval.executionOutcome;

export default function ApprovalScreen() {
  const id = useRouteParam("id");
  const liveVersion = useQueueStore(({ approvals }) => {
    const queuedApproval = approvals?.get(id);
    return (
      queuedApproval &&
      `${queuedApproval.rev} ${queuedApproval.steers.length} ${queuedApproval.reveals?.length} ${JSON.stringify(queuedApproval.quorum)}`
    );
  });
  const options = createQueryOptions("GET /v1/approvals/:id", { params: { id } });
  const query = useQuery({
    ...options,
    queryKey: [...options.queryKey, liveVersion],
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => isAwaitingOutcome(state.data) && OUTCOME_POLL_INTERVAL_MS,
  });
  useKeyboardShortcuts(clickFocusedCardShortcut);

  return (
    <PageLayout title="Request" backHref={usePreviousPath()}>
      <ExpandedContext value>
        <QueryBoundary query={query}>
          {(approval) =>
            approval.status === "pending" ? (
              <ApprovalCard key={approval.checkpointId} approval={approval} />
            ) : (
              <>
                <ApprovalResult approval={approval} />
                {approval.decision?.updatedInput !== undefined && (
                  <h2>The original request, which did not run</h2>
                )}
                <ApprovalFrame approval={{ ...approval, deadline: null, reopenReason: undefined }}>
                  <ToolInputView input={approval.input} />
                  <ApprovalContext approval={approval} />
                </ApprovalFrame>
              </>
            )
          }
        </QueryBoundary>
      </ExpandedContext>
    </PageLayout>
  );
}
