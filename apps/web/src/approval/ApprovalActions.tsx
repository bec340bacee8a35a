import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { Navigation, Pencil } from "lucide-react";
import { showOutcomeToast } from "../api/submission.ts";
import { useApiMutation } from "../api/useApiQuery.ts";
import { useLayoutShiftGuard } from "../inbox/useLayoutShiftGuard.ts";
import { supportsCapability } from "../session/supportsCapability.ts";
import { ActionMenu } from "../ui/ActionMenu.tsx";
import { Button } from "../ui/Button.tsx";
import { AlwaysAllowSheet } from "./AlwaysAllowSheet.tsx";
import {
  ApprovePlanSheet,
  ConfirmSheet,
  DenySheet,
  EditSheet,
  SteerSheet,
  WakeSheet,
} from "./decisionSheets.tsx";
import { getApprovalPresentation } from "./getApprovalPresentation.ts";
import { approveRequest } from "./approvalDecisions.ts";
import { formatApprovalName } from "./approvalSettlement.ts";
import { openApprovalSheet } from "./ApprovalSheet.tsx";
import { needsSeveralApprovals } from "./needsSeveralApprovals.ts";
import { canChooseNextMode } from "./planModes.tsx";

const SHEETS = {
  deny: DenySheet,
  confirm: ConfirmSheet,
  edit: EditSheet,
  steer: SteerSheet,
  wake: WakeSheet,
  always: AlwaysAllowSheet,
  plan: ApprovePlanSheet,
};

/** Returns the name of the sheet that the approve button opens, if approving requires input. */
function findApproveSheetName(approval: PendingApproval) {
  if (approval.gateKind === "irreversible_ask") return "confirm";
  if (needsSeveralApprovals(approval)) return undefined;
  if (approval.gateKind === "task_done") return "wake";
  return canChooseNextMode(approval) ? "plan" : undefined;
}

interface ApprovalActionsProps {
  approval: PendingApproval;
  /**
   * Defined while the input is truncated or collapsed. "Show all" then replaces the approve button.
   */
  onExpand: (() => void) | undefined;
}

export function ApprovalActions({ approval, onExpand }: ApprovalActionsProps) {
  const { rev, gateKind, quorum } = approval;
  const canApprove = quorum?.canVote !== false;
  const { approveLabel, denyLabel } = getApprovalPresentation(approval);
  const [rowRef, guardProps] = useLayoutShiftGuard(
    `${rev} ${gateKind} ${!onExpand} ${quorum?.approvalCount} ${canApprove}`,
  );
  const createOpenHandler = (sheetName: keyof typeof SHEETS) => () =>
    openApprovalSheet(SHEETS[sheetName], approval);
  const approveMutation = useApiMutation(async () =>
    showOutcomeToast(await approveRequest(approval), formatApprovalName(approval)),
  );
  const isEditable =
    gateKind === "plan_review" || supportsCapability(approval.session, "edit_input");
  const canEdit =
    denyLabel !== undefined &&
    !onExpand &&
    isEditable &&
    canApprove &&
    quorum?.allowEdits !== false;
  // An allow rule cannot approve a call that has an `askReason` or a requirement.
  const canAlwaysAllow =
    !onExpand && !approval.askReason && !quorum && !!approval.ruleOffers?.length;
  const approveSheetName = findApproveSheetName(approval);
  const handleApprove = approveSheetName
    ? createOpenHandler(approveSheetName)
    : () => approveMutation.mutate();

  return (
    <div ref={rowRef} className="card-actions">
      {onExpand ? (
        <Button variant="primary" data-shortcut="a" onClick={onExpand}>
          Show all
        </Button>
      ) : (
        canApprove && (
          <Button
            variant="primary"
            data-shortcut="a"
            disabled={approveMutation.isPending}
            onClick={handleApprove}
            {...guardProps}
          >
            {approveLabel}
          </Button>
        )
      )}
      {denyLabel && (
        <Button data-shortcut="d" onClick={createOpenHandler("deny")} {...guardProps}>
          {denyLabel}
        </Button>
      )}
      {canAlwaysAllow && (
        <Button onClick={createOpenHandler("always")} {...guardProps}>
          Always allow
        </Button>
      )}
      <ActionMenu
        label="More actions"
        actions={[
          canEdit && {
            label: "Edit and approve",
            icon: Pencil,
            onSelect: createOpenHandler("edit"),
            shortcut: "e",
          },
          !quorum?.isSessionHidden && {
            label: "Steer",
            icon: Navigation,
            onSelect: createOpenHandler("steer"),
            shortcut: "s",
          },
        ]}
      />
    </div>
  );
}
