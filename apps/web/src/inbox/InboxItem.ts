import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import type { NotificationView } from "@holdpoint/contract/notification/NotificationView";
import type { ReactNode } from "react";

export interface InboxItem {
  readonly kind: "item";
  readonly id: string;
  readonly source: PendingApproval | NotificationView;
  readonly href: string;
  readonly project?: string;
  readonly machineName: string;
  readonly sessionId: string | null;
  readonly sessionLabel?: string;
  readonly severity: number;
  readonly createdAt: number;
  /** The item needs nothing from the current member, so it is not counted or listed with the others. */
  readonly isAwaitingOthers?: boolean;
  readonly renderCard: () => ReactNode;
}
