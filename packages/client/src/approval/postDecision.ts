import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import type { Client } from "../http/createClient.ts";
import type { RouteRequest } from "../http/routes.ts";

type DecideBody = RouteRequest<"POST /v1/approvals/:id/decide">["body"];
export type DecisionDetails = Omit<
  DecideBody,
  "decision" | "boundCallId" | "boundInputHash" | "rev"
> & {
  message?: string;
};

/** Posts a decision, bound to the call id, input hash and revision of the displayed `approval`. */
export function postDecision(
  call: Client["call"],
  approval: PendingApproval,
  isApproved: boolean,
  details: DecisionDetails,
) {
  const { checkpointId, gateKind, rev, boundCallId = "", boundInputHash = "" } = approval;
  const params = { id: checkpointId };
  const body = { ...details, rev };
  switch (gateKind) {
    case "resource_limit":
      return call("POST /v1/approvals/:id/resume", { params, body });
    case "task_done":
      return call("POST /v1/approvals/:id/wake", { params, body });
    case "plan_review": {
      const decision = !isApproved
        ? "reject"
        : details.updatedInput === undefined
          ? "approve"
          : "edit";
      return call("POST /v1/approvals/:id/plan_review", {
        params,
        body: { ...body, decision, boundInputHash },
      });
    }
    default:
      return call("POST /v1/approvals/:id/decide", {
        params,
        body: { ...body, decision: isApproved ? "approve" : "deny", boundCallId, boundInputHash },
      });
  }
}
