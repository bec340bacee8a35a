import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { Users } from "lucide-react";
import { memo, useId, useMemo } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { getApprovalPresentation } from "../approval/getApprovalPresentation.ts";
import { Badge, StatusBadge } from "../ui/status.tsx";
import { Countdown, RelativeTime } from "../ui/time.tsx";
import { showToast } from "../ui/toast.tsx";
import { findBatchExclusion } from "./batchSelection.ts";
import { setChecked, useInboxStore } from "./inboxStore.ts";
import { ItemSummary } from "./ItemSummary.tsx";
import { SubagentLabel } from "./RequestCard.tsx";
import type { InboxItem } from "./InboxItem.ts";

/** Summarizes `item` in three lines. In `selection` mode, the whole row toggles its checkbox. */
export const CompactRow = memo(
  ({ item, mode }: { item: InboxItem; mode: "split" | "selection" }) => {
    const { id, source, project, sessionLabel, machineName, createdAt } = item;
    const { canAct } = useCurrentMember();
    const bodyId = useId();
    const approval = "checkpointId" in source ? source : undefined;
    const { title = "Question", risk } = approval ? getApprovalPresentation(approval) : {};
    const exclusion = useMemo(() => findBatchExclusion(source), [source]);
    const isChecked = useInboxStore(({ checkedIds }) => !exclusion && !!checkedIds?.has(id));
    const toggleChecked = () => (exclusion ? showToast(exclusion) : setChecked([id], !isChecked));
    return (
      <div className="compact-row">
        {canAct && (
          <label title={exclusion}>
            <input
              type="checkbox"
              aria-labelledby={bodyId}
              checked={isChecked}
              disabled={!!exclusion}
              onChange={toggleChecked}
            />
          </label>
        )}
        <button
          id={bodyId}
          type="button"
          className="compact-row-body"
          onClick={mode === "selection" ? toggleChecked : undefined}
        >
          <span className="compact-row-line">
            <strong className="truncate">{escapeHiddenCharacters(title)}</strong>
            {approval?.sourceTaskId && <SubagentLabel />}
            <span className="grow" />
            {approval?.quorum?.needsVotes && (
              <Badge icon={Users}>
                {approval.quorum.conditions.length > 1
                  ? `${approval.quorum.approvalCount} approved`
                  : `${approval.quorum.approvalCount} of ${approval.quorum.requiredApprovalCount}`}
              </Badge>
            )}
            {risk && risk[1] !== "neutral" && <StatusBadge status={risk} />}
          </span>
          <span className="truncate compact-row-summary">
            <ItemSummary source={source} />
          </span>
          <span className="compact-row-line muted">
            <span className="truncate grow">
              {escapeHiddenCharacters(
                [project, sessionLabel, machineName].filter(Boolean).join(" · "),
              )}
            </span>
            {approval?.deadline ? (
              <Countdown deadline={approval.deadline} />
            ) : (
              <RelativeTime at={createdAt} />
            )}
          </span>
        </button>
      </div>
    );
  },
);
