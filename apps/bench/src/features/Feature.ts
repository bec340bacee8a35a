import type { FeatureFixture } from "./FeatureFixture.ts";

/** The maximum ratio of a feature's duration at 10x scale to its duration at 1x. */
export const MAX_GROWTH_RATIO = {
  /** The cost is independent of the amount of stored data. */
  none: 2,
  /** The cost is proportional to the size of the input or of the data read. */
  linear: 12,
};

export const INTERFACE_NAMES = ["HTTP", "SDK", "MCP", "CLI", "Hook", "Browser", "Chat"] as const;
export type InterfaceName = (typeof INTERFACE_NAMES)[number];

/**
 * Adds the duration of `operation` to the trial's total, and returns its result. Code outside such
 * calls is not measured.
 */
export type StepTimer = <Result>(operation: () => Promise<Result>) => Promise<Result>;

/** Runs a feature once. Throws unless the result is the expected one. */
export type FeatureTrial = (fixture: FeatureFixture, measureStep: StepTimer) => Promise<unknown>;

export interface Feature {
  /** Features with the same name share a row of the table. */
  readonly name: string;
  readonly growth: keyof typeof MAX_GROWTH_RATIO;
  /** Overrides the interface's default number of runs. */
  readonly runCount?: number;
  readonly trials: Readonly<Partial<Record<InterfaceName, FeatureTrial>>>;
}
