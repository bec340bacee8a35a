import { INTERFACE_NAMES, type InterfaceName } from "./Feature.ts";

export interface FeatureCell {
  readonly featureName: string;
  readonly interfaceName: InterfaceName;
  /** Both durations are NaN if the trial failed. */
  readonly baselineMs: number;
  readonly scaledMs: number;
  readonly maxRatio: number;
}

const numberFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

export function formatDurations({ baselineMs, scaledMs }: FeatureCell) {
  if (Number.isNaN(baselineMs)) return "failed";
  return [baselineMs, scaledMs].map(numberFormat.format).join(" / ");
}

function formatCell(cell: FeatureCell | undefined) {
  if (!cell) return "";
  const isTargetMet = cell.scaledMs / cell.baselineMs <= cell.maxRatio;
  return isTargetMet ? formatDurations(cell) : `**${formatDurations(cell)}**`;
}

/** Formats a Markdown table with a row for each feature. A cell that misses its target is bold. */
export function formatFeatureTable(cells: readonly FeatureCell[]) {
  const rows = Map.groupBy(cells, ({ featureName }) => featureName)
    .entries()
    .map(([featureName, rowCells]) => [
      featureName,
      ...INTERFACE_NAMES.map((name) =>
        formatCell(rowCells.find(({ interfaceName }) => interfaceName === name)),
      ),
    ]);
  return [["Feature", ...INTERFACE_NAMES], ["---", ...INTERFACE_NAMES.map(() => "---:")], ...rows]
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");
}
