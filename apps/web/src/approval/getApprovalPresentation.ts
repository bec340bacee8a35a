import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import {
  CirclePause,
  FilePen,
  Flag,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import { formatToolName } from "../call/formatToolName.ts";
import { isRecord } from "@holdpoint/client/presentation/splitToolInput";
import type { Tone, StatusLabel } from "../ui/status.tsx";

interface ApprovalPresentation {
  readonly title: string;
  readonly icon: LucideIcon;
  readonly tone: Tone;
  readonly risk?: StatusLabel;
  readonly approveLabel: string;
  readonly denyLabel?: string;
}

function findRiskLabel({ gateKind, riskDescriptor }: PendingApproval): StatusLabel | undefined {
  if (gateKind === "irreversible_ask") return ["Irreversible", "danger"];
  if (!riskDescriptor) return undefined;
  if (riskDescriptor.severity >= 4) return ["High risk", "danger"];
  if (riskDescriptor.isUnrecognized) return ["Not recognised", "warn"];
  return riskDescriptor.severity === 3 ? ["Medium risk", "warn"] : ["Low risk", "neutral"];
}

const getToolIcon = ({ input, toolName }: PendingApproval) =>
  isRecord(input) && "command" in input
    ? SquareTerminal
    : /edit|write|patch/i.test(toolName ?? "")
      ? FilePen
      : Wrench;

/** Returns the title, icon, tone and button labels for the gate kind of `approval`. */
export function getApprovalPresentation(approval: PendingApproval): ApprovalPresentation {
  if (approval.contentKind === "content_ask") {
    return {
      title: "Question",
      icon: MessageCircleQuestion,
      tone: "info",
      approveLabel: "Approve",
      denyLabel: "Dismiss",
    };
  }
  switch (approval.gateKind) {
    case "plan_review":
      return {
        title: "Review a plan",
        icon: ListChecks,
        tone: "info",
        approveLabel: "Approve",
        denyLabel: "Reject",
      };
    case "resource_limit":
      return {
        title: "Paused at a limit",
        icon: CirclePause,
        tone: "warn",
        approveLabel: "Resume",
      };
    case "task_done":
      return { title: "Task finished", icon: Flag, tone: "success", approveLabel: "Wake" };
    default: {
      const risk = findRiskLabel(approval);
      const title = formatToolName(approval.toolName ?? "Tool call");
      return {
        title,
        icon: getToolIcon(approval),
        tone: risk?.[1] ?? "neutral",
        risk,
        approveLabel: approval.context?.isRetryOffer ? "Allow and retry" : "Approve",
        denyLabel: "Deny",
      };
    }
  }
}
