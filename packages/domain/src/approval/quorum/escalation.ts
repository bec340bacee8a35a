import type { CheckpointContext } from "../checkpoint/checkpointMachine.ts";
import { listRequirements } from "./checkpointRequirements.ts";

export const getEscalationTime = (createdAt: number, afterMinutes: number) =>
  createdAt + Math.ceil(afterMinutes * 60_000);

/** Lists the escalation steps of all requirements, earliest first. `at` is when a step is due. */
const listSteps = (context: CheckpointContext) =>
  listRequirements(context)
    .flatMap(({ escalation = [] }) => escalation)
    .map((step) => ({ ...step, at: getEscalationTime(context.createdAt, step.afterMinutes) }))
    .toSorted((a, b) => a.afterMinutes - b.afterMinutes);

/** Lists the steps that have taken effect, earliest first. */
export const listEscalations = (context: CheckpointContext) =>
  listSteps(context).filter(({ afterMinutes }) => afterMinutes <= (context.escalatedMinutes ?? 0));

const listRemainingSteps = (context: CheckpointContext) =>
  listSteps(context).filter(({ afterMinutes }) => afterMinutes > (context.escalatedMinutes ?? 0));

/** Returns the time of the next step, or Infinity if none remains. */
export const getNextEscalationTime = (context: CheckpointContext) =>
  listRemainingSteps(context)[0]?.at ?? Infinity;

/** Combines the remaining steps that are due at `at`. After downtime, there can be several. */
export function findDueEscalation(context: CheckpointContext, at: number) {
  const steps = listRemainingSteps(context).filter((step) => step.at <= at);
  const afterMinutes = steps.at(-1)?.afterMinutes;
  const groups = [...new Set(steps.map(({ group }) => group))];
  return afterMinutes === undefined ? undefined : { afterMinutes, groups };
}

/**
 * Returns the `afterMinutes` of the latest escalation to a group that satisfies `includesRecipient`,
 * or 0. A recipient is alerted once for each level.
 */
export const getAlertLevel = (
  context: CheckpointContext,
  includesRecipient: (group: string) => boolean,
) => listEscalations(context).findLast(({ group }) => includesRecipient(group))?.afterMinutes ?? 0;
