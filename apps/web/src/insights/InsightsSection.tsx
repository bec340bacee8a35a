import type { Insights } from "@holdpoint/contract/history/InsightsApi";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import { createQueryOptions } from "../api/useApiQuery.ts";
import { RowList, Section } from "../ui/layout.tsx";
import { QueryBoundary } from "../ui/QueryBoundary.tsx";
import { SegmentedControl } from "../ui/SegmentedControl.tsx";
import { EmptyState } from "../ui/status.tsx";
import { useDraft } from "../ui/useDraft.ts";
import { InsightsCharts } from "./InsightsCharts.tsx";
import { RepeatedPromptRow } from "./RepeatedPromptRow.tsx";
import "./insights.css";

const PERIOD_LABELS = { "7": "7 days", "30": "30 days", "90": "90 days" };

function InsightsContent({ insights }: { insights: Insights }) {
  const { counts, days, repeatedPrompts } = insights;
  if (Object.values(counts).every((count) => count === 0)) {
    return (
      <EmptyState icon={ChartColumn} title={`No calls in the last ${days.length} days`}>
        <p className="muted">
          Once your agents ask for approval, this page shows how often they ask, how long they wait,
          and which prompts a rule could answer.
        </p>
      </EmptyState>
    );
  }
  return (
    <>
      <InsightsCharts insights={insights} />
      <Section
        title="Most repeated prompts"
        hint={repeatedPrompts.length === 0 && "No prompt was repeated in this period."}
      >
        {repeatedPrompts.length > 0 && (
          <RowList>
            {repeatedPrompts.map((prompt) => (
              <RepeatedPromptRow key={prompt.checkpointId} prompt={prompt} />
            ))}
          </RowList>
        )}
      </Section>
    </>
  );
}

export default function InsightsSection() {
  const [period, setPeriod] = useDraft<keyof typeof PERIOD_LABELS>("insights period", "30");
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const insightsQuery = useQuery({
    ...createQueryOptions("GET /v1/insights", { query: { days: Number(period), timeZone } }),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <div className="cluster">
        <SegmentedControl
          label="Period"
          options={PERIOD_LABELS}
          value={period}
          onChange={setPeriod}
        />
        <p className="muted small">Days in {timeZone}</p>
      </div>
      <QueryBoundary query={insightsQuery}>
        {(insights) => <InsightsContent insights={insights} />}
      </QueryBoundary>
    </>
  );
}
