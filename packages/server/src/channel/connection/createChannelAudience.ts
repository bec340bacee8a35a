import { Runtime } from "@holdpoint/actors/Runtime";
import type { TeamScope } from "@holdpoint/contract/channel/Channel";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { createAlertLevelFinder } from "@holdpoint/domain/approval/quorum/alertRecipients";
import { listCallGroupNames } from "@holdpoint/domain/approval/quorum/checkpointRequirements";
import { getAlertLevel } from "@holdpoint/domain/approval/quorum/escalation";
import { Effect } from "effect";
import { canAccessMachine } from "../../account/machine/machineAccess.ts";
import { ApprovalQueue } from "../../approval/queue/ApprovalQueue.ts";
import type { ChannelConnection } from "./ChannelConnection.ts";

/** A request or a notification. */
interface Subject {
  readonly machineId: string;
  readonly checkpoint?: CheckpointEntity;
}

/** Returns the checks of what a channel may show, and of what it sends without being asked. */
export const createChannelAudience = Effect.fnUntraced(function* (connection: ChannelConnection) {
  const reader = yield* (yield* Runtime).getReader;
  const queue = yield* ApprovalQueue;

  const canCallerRead = (caller: CallerIdentity, { machineId, checkpoint }: Subject) =>
    checkpoint
      ? queue.canRead(reader, caller, checkpoint)
      : canAccessMachine(reader, caller, machineId);

  function isInScope(
    { includesSharedMachines, groups }: TeamScope,
    { machineId, checkpoint }: Subject,
  ) {
    const callGroups = checkpoint ? listCallGroupNames(checkpoint.state.context) : [];
    return (
      callGroups.some((group) => groups.includes(group)) ||
      (includesSharedMachines && canAccessMachine(reader, connection.getAudience(), machineId))
    );
  }

  return {
    canCallerRead,

    canShow(subject: Subject) {
      const { team } = connection.getChannel().state.context;
      if (team) return isInScope(team, subject);
      return !connection.isAudienceExpired() && canCallerRead(connection.getAudience(), subject);
    },

    /** Returns undefined if the channel is not alerted. Each level is sent as a new message. */
    findAlertLevel(subject: Subject) {
      const { team, memberId } = connection.getChannel().state.context;
      const call = subject.checkpoint?.state.context;
      if (!team)
        return createAlertLevelFinder(connection.getAccount(), subject.machineId, call)(memberId);
      if (!isInScope(team, subject)) return undefined;
      return call ? getAlertLevel(call, (group) => team.groups.includes(group)) : 0;
    },
  };
});
