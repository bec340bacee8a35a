import type { StateReader } from "@holdpoint/actors/StateReader";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import {
  type CheckpointEntity,
  getCheckpointStatus,
} from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { type ResolutionRoute, ROUTE_BY_GATE } from "@holdpoint/domain/approval/checkpoint/gates";
import type { DecisionBinding } from "@holdpoint/domain/approval/checkpoint/resolveCheckpoint";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";

const ACTIVE_RUN_ROUTES: readonly ResolutionRoute[] = ["decide", "plan_review", "resume"];

export type CallReference = AggregateAddress & { readonly id: string };

export const findCheckpoint = (reader: StateReader, call: CallReference) =>
  reader.getAggregate(call).get(CheckpointKind, call.id);

export const listCheckpointsOfCall = (
  reader: StateReader,
  session: AggregateAddress,
  toolCallId: string,
) =>
  reader
    .queryProjection("selectCheckpointIdsByCall", session.key, toolCallId)
    .flatMap((id) => reader.getAggregate(session).get(CheckpointKind, id) ?? []);

function findNewestPending(
  reader: StateReader,
  session: AggregateAddress,
  routes: readonly ResolutionRoute[],
) {
  const [newestRow] = routes
    .flatMap((route) => reader.queryProjection("findPendingByRoute", session.key, route) ?? [])
    .sort((a, b) => b.created_at - a.created_at || (a.id < b.id ? 1 : -1));
  return newestRow && reader.getAggregate(session).get(CheckpointKind, newestRow.id);
}

/**
 * Resolves a session to one of its checkpoints. A binding with both `boundCallId` and
 * `boundInputHash` matches in any status, so a retried decision finds the same checkpoint. Without
 * `route`, the gate of an active run takes precedence over the `wake` gate of a finished run.
 */
export function findCheckpointInSession(
  reader: StateReader,
  session: AggregateAddress,
  route: ResolutionRoute | undefined,
  { boundCallId, boundInputHash }: DecisionBinding,
): CheckpointEntity | undefined {
  if (route === undefined) {
    return (
      findNewestPending(reader, session, ACTIVE_RUN_ROUTES) ??
      findNewestPending(reader, session, ["wake"])
    );
  }
  const boundCheckpoints = (
    boundCallId === undefined ? [] : listCheckpointsOfCall(reader, session, boundCallId)
  ).filter(({ state }) => ROUTE_BY_GATE[state.context.ask.gateKind] === route);
  return (
    boundCheckpoints.find(
      ({ state }) => boundInputHash && state.context.ask.boundInputHash === boundInputHash,
    ) ??
    boundCheckpoints.findLast((checkpoint) => getCheckpointStatus(checkpoint) === "pending") ??
    findNewestPending(reader, session, [route]) ??
    boundCheckpoints.at(-1)
  );
}
