import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import type { NotificationView } from "@holdpoint/contract/notification/NotificationView";
import { useMemo } from "react";
import { ApprovalCard } from "../approval/ApprovalCard.tsx";
import { isAwaitingOthers } from "../approval/isAwaitingOthers.ts";
import { useOpenQuestionStore } from "../question/openQuestionStore.ts";
import { QuestionCard } from "../question/QuestionCard.tsx";
import { toEpochMs } from "../ui/time.tsx";
import type { InboxItem } from "./InboxItem.ts";
import { useQueueStore } from "./queueStore.ts";

const toApprovalItem = (approval: PendingApproval): InboxItem => ({
  kind: "item",
  id: approval.checkpointId,
  source: approval,
  href: `/approvals/${approval.checkpointId}`,
  project: approval.session.project,
  machineName: approval.session.machineName,
  sessionId: approval.sessionId,
  sessionLabel: approval.session.label,
  severity: approval.riskDescriptor?.severity ?? 0,
  createdAt: approval.createdAt,
  isAwaitingOthers: isAwaitingOthers(approval),
  renderCard: () => <ApprovalCard approval={approval} />,
});

const toQuestionItem = (item: NotificationView): InboxItem => ({
  kind: "item",
  id: item.request_id,
  source: item,
  href: `/questions/${item.request_id}`,
  project: item.project_name ?? undefined,
  machineName: item.machine_name,
  sessionId: item.session_id,
  sessionLabel: item.session_label ?? undefined,
  severity: 0,
  createdAt: toEpochMs(item.accepted_at),
  renderCard: () => <QuestionCard item={item} />,
});

const compareInboxItems = (a: InboxItem, b: InboxItem) =>
  b.severity - a.severity || a.createdAt - b.createdAt || (a.id < b.id ? -1 : 1);

/**
 * Returns the pending approvals and open questions, by descending severity and then oldest first.
 * Returns undefined until the approvals have loaded, and if there are none, the questions too.
 */
export function useInboxItems() {
  const approvals = useQueueStore((state) => state.approvals);
  const questions = useOpenQuestionStore((state) => state.questions);
  return useMemo(() => {
    const items = [
      ...Array.from(approvals?.values() ?? [], toApprovalItem),
      ...Array.from(questions?.values() ?? [], toQuestionItem),
    ];
    return approvals && (approvals.size > 0 || questions)
      ? items.sort(compareInboxItems)
      : undefined;
  }, [approvals, questions]);
}

/** Returns the number of requests that wait for the current member. */
export const usePendingCount = () =>
  useQueueStore(
    ({ approvals }) =>
      [...(approvals?.values() ?? [])].filter((approval) => !isAwaitingOthers(approval)).length,
  ) + useOpenQuestionStore(({ questions }) => questions?.size ?? 0);
