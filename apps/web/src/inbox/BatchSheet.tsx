import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { useRef, useState } from "react";
import { formatRequestError } from "../api/requestErrors.ts";
import { ApprovalContext } from "../approval/ApprovalContext.tsx";
import { approveRequest, denyRequest } from "../approval/approvalDecisions.ts";
import { getApprovalPresentation } from "../approval/getApprovalPresentation.ts";
import { QuorumStatus } from "../approval/QuorumStatus.tsx";
import { RiskReason } from "../approval/RiskReason.tsx";
import { ExpandedContext } from "../call/Collapsible.tsx";
import { ProjectPathProvider } from "../call/ProjectPath.tsx";
import { ToolInputView } from "../call/ToolInputView.tsx";
import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import { Button } from "../ui/Button.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, type FormValues } from "../ui/Form.tsx";
import { DoneButton, Sheet } from "../ui/Sheet.tsx";
import { MetadataList, Notice, StatusBadge } from "../ui/status.tsx";
import { showToast } from "../ui/toast.tsx";
import { endSelection } from "./inboxStore.ts";
import { ItemSummary } from "./ItemSummary.tsx";
import { SubagentLabel } from "./RequestCard.tsx";
import { useLayoutShiftGuard } from "./useLayoutShiftGuard.ts";

interface BatchResult {
  /**
   * `voted`: the call waits for other approvers. `superseded`: the request had been settled in
   * another way. `failed`: nothing was recorded.
   */
  readonly status: "applied" | "voted" | "superseded" | "failed";
  readonly message: string;
}

const RESULT_TONES = {
  applied: "success",
  voted: "info",
  superseded: "warn",
  failed: "danger",
} as const;

async function decideApproval(
  approval: PendingApproval,
  isApproved: boolean,
  reason?: string,
): Promise<BatchResult> {
  try {
    const { isApplied, isAwaitingOthers, message } = await (isApproved
      ? approveRequest(approval, {}, { canPrompt: false })
      : denyRequest(approval, reason));
    if (isApplied) return { status: isAwaitingOthers ? "voted" : "applied", message };
    return { status: "superseded", message: `Not applied. ${message}` };
  } catch (error) {
    return { status: "failed", message: `Not applied. ${formatRequestError(error as Error)}` };
  }
}

function formatSummary(results: readonly BatchResult[], isApproved: boolean) {
  const countResults = (expectedStatus: BatchResult["status"]) =>
    results.filter(({ status }) => status === expectedStatus).length;
  const summary = `${isApproved ? "Approved" : "Denied"} ${countResults("applied")} of ${results.length}`;
  const votedCount = countResults("voted");
  return votedCount > 0 ? `${summary}, and ${votedCount} waiting for others` : summary;
}

function BatchEntry({ approval, result }: { approval: PendingApproval; result?: BatchResult }) {
  const { title, risk } = getApprovalPresentation(approval);
  const { project, label, machineName } = approval.session;
  return (
    <li className="stack">
      <header>
        <div className="request-title">
          <h3 className="grow">{escapeHiddenCharacters(title)}</h3>
          {risk && <StatusBadge status={risk} />}
        </div>
        <MetadataList
          items={[
            ...[project, label, machineName].map((text) => text && escapeHiddenCharacters(text)),
            approval.sourceTaskId && <SubagentLabel />,
          ]}
        />
      </header>
      {result ? (
        <>
          <p className="truncate">
            <ItemSummary source={approval} />
          </p>
          <Notice tone={RESULT_TONES[result.status]}>{result.message}</Notice>
        </>
      ) : (
        <ProjectPathProvider approval={approval}>
          <RiskReason riskDescriptor={approval.riskDescriptor} />
          {approval.askReason && (
            <Notice tone="info">{escapeHiddenCharacters(approval.askReason)}</Notice>
          )}
          <ToolInputView input={approval.input} />
          <ApprovalContext approval={approval} />
          <QuorumStatus approval={approval} />
        </ProjectPathProvider>
      )}
    </li>
  );
}

interface BatchSheetProps {
  /** The approvals as they were when the sheet opened. Each decision is bound to its input hash. */
  approvals: readonly PendingApproval[];
  isApproved: boolean;
  onClose: () => void;
}

/** Lists `approvals` in full, decides them all, and then displays the result of each. */
export function BatchSheet({ approvals, isApproved, onClose }: BatchSheetProps) {
  const [results, setResults] = useState<readonly BatchResult[]>();
  const [rowRef, guardProps] = useLayoutShiftGuard("batch");
  const listRef = useRef<HTMLOListElement>(null);
  const actionLabel = `${isApproved ? "Approve" : "Deny"} ${formatCount(approvals.length, "call")}`;

  const approvalDescription = approvals.some(({ quorum }) => quorum?.needsVotes)
    ? "Each runs with exactly the input below, once it has all its approvals."
    : "Each runs with exactly the input below.";

  async function decideAll({ reason }: FormValues) {
    const finalResults = await Promise.all(
      approvals.map((approval) => decideApproval(approval, isApproved, reason)),
    );
    setResults(finalResults);
    // After a failure, the selection and the reason are kept for another attempt.
    const isComplete = finalResults.every(({ status }) => status !== "failed");
    if (isComplete) endSelection();
    const wasClosed = listRef.current === null;
    if (wasClosed) showToast(formatSummary(finalResults, isApproved));
    return isComplete;
  }

  const entries = approvals
    .map((approval, index) => ({ approval, result: results?.[index] }))
    // The exceptions are listed first.
    .toSorted(
      (a, b) => Number(a.result?.status === "applied") - Number(b.result?.status === "applied"),
    );
  const list = (
    // The sheet focuses its first focusable element, which would otherwise scroll it past the list.
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex
    <ol ref={listRef} className="batch-list" tabIndex={0} aria-label="Selected calls">
      <ExpandedContext value>
        {entries.map((entry) => (
          <BatchEntry key={entry.approval.checkpointId} {...entry} />
        ))}
      </ExpandedContext>
    </ol>
  );

  if (results)
    return (
      <Sheet key="results" title={formatSummary(results, isApproved)} onClose={onClose}>
        {list}
        <DoneButton onClose={onClose} />
      </Sheet>
    );
  return (
    <Sheet
      title={`${actionLabel}?`}
      description={isApproved ? approvalDescription : "None of them runs."}
      onClose={onClose}
    >
      <Form
        draftKey={isApproved ? undefined : "batch denial"}
        onSubmit={decideAll}
        footer={
          <div ref={rowRef} className="sheet-actions">
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant={isApproved ? "primary" : "danger"} {...guardProps}>
              {actionLabel}
            </Button>
          </div>
        }
      >
        {list}
        {!isApproved && (
          <TextField
            name="reason"
            label="Reason"
            hint="Optional. Each agent reads it."
            maxLength={4000}
          />
        )}
      </Form>
    </Sheet>
  );
}
