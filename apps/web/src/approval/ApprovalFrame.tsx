import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { ShieldQuestionMark } from "lucide-react";
import type { ReactNode } from "react";
import { EscapedText } from "../call/EscapedText.tsx";
import { ProjectPathProvider } from "../call/ProjectPath.tsx";
import { RequestCard } from "../inbox/RequestCard.tsx";
import { Notice, StatusBadge } from "../ui/status.tsx";
import { getApprovalPresentation } from "./getApprovalPresentation.ts";
import { RiskReason } from "./RiskReason.tsx";

const REOPEN_MESSAGES = {
  env_failed:
    "This was decided before, but the agent's environment failed. Only the same decision can be given again.",
  tool_unavailable: "This was decided before, but the tool was unavailable. Decide again.",
};

export function ApprovalFrame({
  approval,
  children,
}: {
  approval: PendingApproval;
  children: ReactNode;
}) {
  const { checkpointId, session, createdAt, deadline, reopenReason, hasBidiControls } = approval;
  const { title, icon, tone, risk } = getApprovalPresentation(approval);
  return (
    <RequestCard
      {...{ title, icon, tone, session, createdAt, deadline }}
      href={`/approvals/${checkpointId}`}
      badge={risk && <StatusBadge status={risk} />}
      project={session.project}
      machineName={session.machineName}
      isSessionHidden={approval.quorum?.isSessionHidden}
      isSubagent={approval.sourceTaskId !== undefined}
    >
      <ProjectPathProvider approval={approval}>
        {risk && <RiskReason riskDescriptor={approval.riskDescriptor} />}
        {reopenReason && <Notice tone="warn">{REOPEN_MESSAGES[reopenReason]}</Notice>}
        {approval.askReason && (
          <Notice tone="info" icon={ShieldQuestionMark}>
            <EscapedText text={approval.askReason} />
          </Notice>
        )}
        {hasBidiControls && (
          <Notice tone="danger">
            This holds characters that change the order in which text is drawn. They are marked
            below.
          </Notice>
        )}
        {children}
      </ProjectPathProvider>
    </RequestCard>
  );
}
