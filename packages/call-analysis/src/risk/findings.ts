import type { Effect } from "../programs/ProgramSpec.ts";

export const MAX_SEVERITY = 5;

/** In increasing order. Of two findings of equal severity, the later axis gives the reason. */
export const SEVERITY_BY_AXIS = {
  read: 1,
  write: 2,
  execute: 2,
  outside_project: 3,
  network: 3,
  credential: 3,
  unparsed: 4,
  infrastructure: 4,
  privilege: 4,
  destructive: 5,
  protected: 5,
} as const;

export type RiskAxis = keyof typeof SEVERITY_BY_AXIS;

/** One cause of a call's severity. `reason` is not redacted. */
export interface RiskFinding {
  readonly axis: RiskAxis;
  readonly reason: string;
}

const AXES = Object.keys(SEVERITY_BY_AXIS);

export const toRiskFinding = ({
  effect,
  reason,
}: {
  effect: Effect;
  reason: string;
}): RiskFinding => ({
  axis: effect === "remoteWrite" ? "network" : effect,
  reason,
});

/** Returns the first finding on the highest axis. */
export const findWorstFinding = (findings: readonly RiskFinding[]) =>
  findings.reduce<RiskFinding | undefined>(
    (worst, finding) =>
      worst && AXES.indexOf(worst.axis) >= AXES.indexOf(finding.axis) ? worst : finding,
    undefined,
  );
