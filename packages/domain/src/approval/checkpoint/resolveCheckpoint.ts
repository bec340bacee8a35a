import type { Verdict } from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import { isApiError, createApiError } from "@holdpoint/contract/core/ApiError";
import type { CommitMetadata } from "../../core/commit.ts";
import { hashCanonicalJson } from "../../core/digest.ts";
import { acceptCommand, canApplyEvent, type Command } from "../../core/entity.ts";
import type { StoredText } from "../../core/payload.ts";
import type {
  CheckpointRequest,
  CheckpointEvent,
  CheckpointOutcome,
  CheckpointResolution,
} from "./checkpointEvents.ts";
import {
  type CheckpointContext,
  type CheckpointEntity,
  isAwaitingDecision,
  getCheckpointStatus,
} from "./checkpointMachine.ts";
import { type ResolutionRoute, ROUTE_BY_GATE } from "./gates.ts";
import { createCheckpointCommand } from "./createCheckpointCommand.ts";
import { steerCheckpoint } from "./steerCheckpoint.ts";

/** Identifies the call, input and revision that were displayed to the member who decided. */
export interface DecisionBinding {
  readonly boundCallId?: string;
  readonly boundInputHash?: string;
  readonly rev?: number;
}

export interface ResolveReply {
  readonly replayed: boolean;
  /** Undefined if only a vote was recorded. */
  readonly decision?: CheckpointResolution & CommitMetadata;
  readonly outcome?: CheckpointOutcome;
}

const matchesBinding = (
  { ask: request }: CheckpointContext,
  { boundCallId, boundInputHash }: DecisionBinding,
) =>
  request.boundInputHash === undefined ||
  (boundInputHash === request.boundInputHash &&
    (boundCallId ?? request.toolCallId) === request.toolCallId);

const createStaleError = (cause: string) =>
  createApiError("approval_stale", `${cause} Fetch the approval again before deciding.`);

export const createVetoError = (veto: string) =>
  createApiError("edit_vetoed", `${veto.replace(/\.?$/, ".")} The request is still pending.`);

/** Returns why a decision on `route` with `binding` does not apply to `checkpoint`, if it does not. */
export function findBindingError(
  checkpoint: CheckpointEntity,
  route: ResolutionRoute,
  binding: DecisionBinding,
) {
  const { context } = checkpoint.state;
  const { gateKind } = context.ask;
  const status = getCheckpointStatus(checkpoint);
  if (ROUTE_BY_GATE[gateKind] !== route) {
    return createApiError(
      "wrong_gate",
      `A ${gateKind} gate is resolved by ${ROUTE_BY_GATE[gateKind]}.`,
    );
  }
  if (!matchesBinding(context, binding))
    return createStaleError("boundCallId or boundInputHash does not match the pending call.");
  if (status === "expired") return createApiError("expired", "This checkpoint has expired.");

  // A retry carries the revision from before its first attempt, which is `rev - 1`.
  const expectedRev = binding.rev ?? 0;
  if (expectedRev !== context.rev && !(status === "resolved" && expectedRev === context.rev - 1)) {
    return createStaleError(`The checkpoint is at rev ${context.rev}, not ${expectedRev}.`);
  }

  return undefined;
}

export const resolveCheckpoint = (
  id: string,
  route: ResolutionRoute,
  binding: DecisionBinding,
  resolution: CheckpointResolution,
) =>
  createCheckpointCommand<ResolveReply>(id, (checkpoint, metadata) => {
    const bindingError = findBindingError(checkpoint, route, binding);
    if (bindingError) return bindingError;
    const { context } = checkpoint.state;
    const event: CheckpointEvent = { type: "checkpoint.decided", id, resolution };
    if (canApplyEvent(checkpoint, event, metadata)) {
      return resolution.veto === undefined
        ? acceptCommand({ replayed: false, decision: { ...resolution, ...metadata } }, event)
        : createVetoError(resolution.veto);
    }
    if (getCheckpointStatus(checkpoint) === "resolved") {
      return context.decision?.hash === resolution.hash
        ? acceptCommand({ replayed: true, decision: context.decision, outcome: context.outcome })
        : createApiError("already_resolved", "This checkpoint already has a different decision.");
    }
    return isAwaitingDecision(checkpoint, metadata.at)
      ? createApiError(
          "reopen_revote",
          "After env_failed, only the earlier decision may be repeated.",
        )
      : createApiError("expired", "This checkpoint's deadline has passed.");
  });

/** Wraps `resolveCommand` to queue `message` as a final steer, atomically with the resolution. */
export const withWakeMessage =
  (id: string, resolveCommand: Command<ResolveReply>, message: StoredText): Command<ResolveReply> =>
  (session, metadata) => {
    const resolveResult = resolveCommand(session, metadata);
    if (isApiError(resolveResult) || resolveResult.reply.replayed || !resolveResult.reply.decision)
      return resolveResult;
    const inputId = `wake:${resolveResult.reply.decision.hash.slice(0, 16)}`;
    const steerResult = steerCheckpoint(id, message, inputId)(session, metadata);
    return isApiError(steerResult)
      ? steerResult
      : acceptCommand(resolveResult.reply, ...steerResult.events, ...resolveResult.events);
  };

/**
 * Hashes all fields of `decision`, in any key order, salted with the checkpoint's `requestHash`.
 */
export const hashResolution = (
  { requestHash }: Pick<CheckpointRequest, "requestHash">,
  decision: { readonly verdict: Verdict } & Record<string, unknown>,
) => hashCanonicalJson({ ...decision, salt: requestHash });
