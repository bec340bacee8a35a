import type { GateKind } from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type { CheckpointRequest } from "./checkpointEvents.ts";

export type ResolutionRoute = "decide" | "plan_review" | "resume" | "wake";

export const ROUTE_BY_GATE: Record<GateKind, ResolutionRoute> = {
  human: "decide",
  irreversible_ask: "decide",
  plan_review: "plan_review",
  resource_limit: "resume",
  task_done: "wake",
};

export const isToolGate = (gateKind: GateKind) => ROUTE_BY_GATE[gateKind] === "decide";

/** Whether a decision on this gate kind must identify the input that it applies to. */
export const needsInputBinding = (gateKind: GateKind) =>
  isToolGate(gateKind) || gateKind === "plan_review";

export const isQuestionRequest = (request: Pick<CheckpointRequest, "gateKind" | "toolName">) =>
  isToolGate(request.gateKind) && request.toolName === "AskUserQuestion";
