import type { Tone } from "../ui/status.tsx";

interface BarChartProps {
  title: string;
  /** The chart's main figure, such as its total. */
  headline: string;
  caption: string;
  /** The header of the table's first column. */
  categoryName: string;
  series: readonly { label: string; tone: Tone }[];
  /** `values` has one value for each of `series`, stacked from the bottom. Null means no data. */
  bars: readonly { label: string; values: readonly (number | null)[] }[];
  formatValue: (value: number) => string;
  /** The top of the axis. By default it fits the highest bar. */
  maxValue?: number;
  /** Labels every bar, instead of only the first and the last. */
  labelsEachBar?: boolean;
}

const BAR_WIDTH_RATIO = 0.72;

const sumValues = (values: readonly (number | null)[]) =>
  values.reduce((sum: number, value) => sum + (value ?? 0), 0);

/** Rounds `value` up to a round number whose half is an integer. */
function getAxisMaximum(value: number) {
  const step = Math.max(2, 10 ** Math.floor(Math.log10(value)));
  return Math.max(1, Math.ceil(value / step)) * step;
}

const toPercent = (fraction: number) => `${100 * fraction}%`;

/** A stacked bar chart, with its data as a table for screen readers and touch screens. */
export function BarChart({
  title,
  headline,
  caption,
  categoryName,
  series,
  bars,
  formatValue,
  maxValue = getAxisMaximum(Math.max(...bars.map(({ values }) => sumValues(values)))),
  labelsEachBar,
}: BarChartProps) {
  const formatCell = (value: number | null = null) => (value === null ? "–" : formatValue(value));
  const axisBars = labelsEachBar ? bars : [bars[0], bars.at(-1)];
  return (
    <section className="card chart stack tight" aria-label={title}>
      <header>
        <h2 className="muted small">{title}</h2>
        <p className="chart-headline">{headline}</p>
        <p className="muted small">{caption}</p>
      </header>
      <div className="chart-plot muted">
        <div className="chart-y-axis" aria-hidden>
          {[maxValue, maxValue / 2, 0].map((value) => (
            <span key={value}>{formatValue(value)}</span>
          ))}
        </div>
        {/* oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- An img cannot use the page's colours. */}
        <svg role="img" aria-label={`Bar chart: ${title}. The table below has its values.`}>
          {[0, 0.5, 1].map((fraction) => (
            <line key={fraction} x2="100%" y1={toPercent(fraction)} y2={toPercent(fraction)} />
          ))}
          {bars.map(({ label, values }, barIndex) => (
            <g key={label}>
              <title>
                {`${label}: ${series.map((item, index) => `${item.label} ${formatCell(values[index])}`).join(", ")}`}
              </title>
              {series.map(({ tone }, index) => (
                <rect
                  key={tone}
                  data-tone={tone}
                  x={toPercent((barIndex + (1 - BAR_WIDTH_RATIO) / 2) / bars.length)}
                  y={toPercent(1 - sumValues(values.slice(0, index + 1)) / maxValue)}
                  width={toPercent(BAR_WIDTH_RATIO / bars.length)}
                  height={toPercent((values[index] ?? 0) / maxValue)}
                />
              ))}
            </g>
          ))}
        </svg>
        <div className={labelsEachBar ? "chart-x-axis each-bar" : "chart-x-axis"} aria-hidden>
          {axisBars.map((bar) => (
            <span key={bar?.label}>{bar?.label}</span>
          ))}
        </div>
      </div>
      {series.length > 1 && (
        <p className="chart-legend muted small" aria-hidden>
          {series.map(({ label, tone }) => (
            <span key={label} data-tone={tone}>
              {label}
            </span>
          ))}
        </p>
      )}
      <details className="small">
        <summary className="muted">Show as a table</summary>
        <table>
          <thead>
            <tr>
              {[categoryName, ...series.map(({ label }) => label)].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {bars.map(({ label, values }) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                {values.map((value, index) => (
                  <td key={index}>{formatCell(value)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </section>
  );
}
