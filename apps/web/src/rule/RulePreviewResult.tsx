import type { RuleEffect } from "@holdpoint/contract/approval/rule/Rule";
import type { RulePreview } from "@holdpoint/contract/approval/rule/RuleEvaluation";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { ListRow, RowList } from "../ui/layout.tsx";
import { MetadataList } from "../ui/status.tsx";
import { RelativeTime } from "../ui/time.tsx";
import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import { RuleWarning } from "./RuleWarning.tsx";

const RESULT_VERBS: Record<RuleEffect, string> = {
  allow: "allowed",
  deny: "denied",
  ask: "asked about",
};

/** On a phone, the preview would otherwise appear below the visible part of the sheet. */
const scrollIntoView = (element: HTMLElement | null) =>
  void element?.scrollIntoView({ block: "nearest" });

function formatPreviewSummary({ callCount, counts }: RulePreview) {
  if (callCount === 0) return "History has no calls to compare it with yet.";
  const results = Object.entries(RESULT_VERBS).flatMap(([result, verb]) => {
    const count = counts[result as RuleEffect];
    return count > 0 ? `${verb} ${count.toLocaleString()}` : [];
  });
  return `Of the last ${formatCount(callCount, "call")}, it would have ${results.join(" and ") || "decided none"}.`;
}

export function RulePreviewResult({ preview }: { preview: RulePreview }) {
  const { label, warning, skippedCount, examples } = preview;
  return (
    <section className="stack tight" aria-label="Preview" ref={scrollIntoView}>
      <RuleWarning warning={warning} />
      <p>
        <strong>{escapeHiddenCharacters(label)}</strong>
      </p>
      <p>{formatPreviewSummary(preview)}</p>
      {skippedCount > 0 && (
        <p className="muted small">Too large to check: {formatCount(skippedCount, "call")}.</p>
      )}
      {examples.length > 0 && (
        <RowList>
          {examples.map(({ checkpointId, result, summary, askedAt }) => (
            <ListRow
              key={checkpointId}
              title={<span className="clamped mono">{escapeHiddenCharacters(summary)}</span>}
            >
              <MetadataList
                items={[`Would be ${RESULT_VERBS[result]}`, <RelativeTime key="at" at={askedAt} />]}
              />
            </ListRow>
          ))}
        </RowList>
      )}
    </section>
  );
}
