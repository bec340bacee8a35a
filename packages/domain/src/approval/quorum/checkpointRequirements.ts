import { listGroupNames, needsVotes } from "@holdpoint/contract/approval/quorum/requirements";
import type {
  CheckpointRequest,
  CheckpointRequirement,
  CheckpointResolution,
} from "../checkpoint/checkpointEvents.ts";

/** The fields of a checkpoint's context that its requirements depend on. */
interface RequirementContext {
  readonly ask: CheckpointRequest;
  readonly createdAt: number;
  readonly addedRequirements?: readonly CheckpointRequirement[];
  readonly votes?: readonly { readonly passkeyId?: string }[];
  readonly escalatedMinutes?: number;
}

const NO_REQUIREMENTS: readonly CheckpointRequirement[] = [];

/** Lists the requirements that the checkpoint was opened with, and those added since. */
export const listRequirements = ({
  ask: { requirements = NO_REQUIREMENTS },
  addedRequirements,
}: Pick<RequirementContext, "ask" | "addedRequirements">) =>
  addedRequirements ? [...requirements, ...addedRequirements] : requirements;

export const hasRequirements = (context: RequirementContext) =>
  listRequirements(context).length > 0;

/** Lists the group of `requirement`, and the groups that the call has escalated to. */
export const listActiveGroupNames = (
  { group, escalation = [] }: CheckpointRequirement,
  escalatedMinutes = 0,
) =>
  listGroupNames({
    group,
    escalation: escalation.filter(({ afterMinutes }) => afterMinutes <= escalatedMinutes),
  });

/** Lists the groups whose members may read the call, whichever machine it comes from. */
export const listCallGroupNames = (context: RequirementContext) =>
  listRequirements(context).flatMap((requirement) =>
    listActiveGroupNames(requirement, context.escalatedMinutes),
  );

export const isApproval = ({ verdict }: Pick<CheckpointResolution, "verdict">) =>
  verdict !== "deny" && verdict !== "reject";

/** Combines `requirements` into the strictest value of each field that applies to the whole call. */
export function combineRequirements(requirements: readonly CheckpointRequirement[]) {
  const requiredApprovalCount = Math.max(
    1,
    ...requirements.map((requirement) => requirement.requiredApprovalCount ?? 1),
  );
  const groups = new Set(requirements.flatMap(({ group }) => group ?? []));
  return {
    requiredApprovalCount,
    needsVotes: requirements.some(needsVotes),
    allowEdits:
      requiredApprovalCount === 1 &&
      groups.size <= 1 &&
      requirements.every(({ allowEdits }) => allowEdits !== false),
    allowSelfApproval: requirements.every(({ allowSelfApproval }) => allowSelfApproval !== false),
    requirePasskey: requirements.some(({ requirePasskey }) => requirePasskey),
  };
}

/** Returns the earliest of the request's deadline and those of its requirements, if it has any. */
export function getDeadline(context: RequirementContext) {
  let { deadline } = context.ask;
  for (const { timeoutSeconds } of listRequirements(context)) {
    if (timeoutSeconds !== undefined)
      deadline = Math.min(deadline ?? Infinity, context.createdAt + timeoutSeconds * 1000);
  }
  return deadline;
}

/**
 * Whether the recorded votes permit `resolution`. The commands also check each voter's role and
 * groups, which are in another aggregate.
 */
export function hasRequiredVotes(context: RequirementContext, resolution: CheckpointResolution) {
  const requirements = listRequirements(context);
  if (requirements.length === 0 || !isApproval(resolution)) return true;
  const combined = combineRequirements(requirements);
  if (resolution.updatedInput && !combined.allowEdits) return false;
  const voteCount = (context.votes ?? []).filter(
    ({ passkeyId }) => passkeyId !== undefined || !combined.requirePasskey,
  ).length;
  return !combined.needsVotes || voteCount >= combined.requiredApprovalCount;
}
