import { formatNames } from "@holdpoint/client/presentation/quorumLabels";
import type { HistoryEntry } from "@holdpoint/contract/history/HistoryApi";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { Check, Clock, type LucideIcon, MessageCircle, Pencil, Play, X } from "lucide-react";
import {
  EXPIRY_REASON_LABELS,
  DECISION_LABELS,
} from "@holdpoint/client/presentation/decisionLabels";
import { EXECUTION_LABELS } from "../approval/outcomeLabels.ts";
import { MetadataList, IconTile, StatusBadge, type Tone } from "../ui/status.tsx";
import { RelativeTime } from "../ui/time.tsx";
import { ListRow } from "../ui/layout.tsx";

export const RESULT_LABELS = {
  ...DECISION_LABELS,
  answered: "Answered",
  expired: "Closed unanswered",
};

const RESULT_ICONS: Record<HistoryEntry["result"], { icon: LucideIcon; tone: Tone }> = {
  approve: { icon: Check, tone: "success" },
  edit: { icon: Pencil, tone: "success" },
  deny: { icon: X, tone: "danger" },
  reject: { icon: X, tone: "danger" },
  resume: { icon: Play, tone: "info" },
  wake: { icon: Play, tone: "info" },
  answered: { icon: MessageCircle, tone: "info" },
  expired: { icon: Clock, tone: "neutral" },
};

function getResultLabel({ kind, result, edited, veto }: HistoryEntry) {
  if (veto) return "Refused an edit";
  if (!edited) return RESULT_LABELS[result];
  return kind === "question" ? "Answered and edited" : RESULT_LABELS.edit;
}

const isApproved = ({ result }: HistoryEntry) => result === "approve" || result === "edit";

function formatResult(entry: HistoryEntry) {
  const { approvers, decidedBy, expiryReason, deniedLocally } = entry;
  if (deniedLocally) return "Denied on the machine by a rule";
  if (expiryReason) return EXPIRY_REASON_LABELS[expiryReason];
  const label = getResultLabel(entry);
  if (approvers && isApproved(entry)) return `${label} by ${formatNames(approvers)}`;
  return decidedBy
    ? `${label} by ${decidedBy.type === "rule" ? "a rule" : escapeHiddenCharacters(decidedBy.name)}`
    : label;
}

function formatReveals({ reveals }: HistoryEntry) {
  const names = [...new Set(reveals?.map(({ by }) => escapeHiddenCharacters(by.name)))];
  return reveals && `Secret revealed by ${names.join(", ")}`;
}

export function DecisionRow({
  entry,
  showSession = true,
}: {
  entry: HistoryEntry;
  showSession?: boolean;
}) {
  const { id, kind, summary, session, execution, result, originalSummary, veto } = entry;
  const reason = veto ?? entry.reason;
  const isToolCall = kind === "human" || kind === "irreversible_ask";
  return (
    <ListRow
      href={kind === "question" ? `/questions/${id}` : `/approvals/${id}`}
      leading={
        <IconTile
          {...RESULT_ICONS[veto ? "deny" : originalSummary === undefined ? result : "edit"]}
        />
      }
      title={
        <span className={isToolCall ? "clamped mono" : "clamped"}>
          {escapeHiddenCharacters(summary)}
        </span>
      }
      badge={isToolCall && execution && <StatusBadge status={EXECUTION_LABELS[execution]} />}
    >
      {originalSummary !== undefined && originalSummary !== summary && (
        <p className="truncate">
          Instead of <del className="mono">{escapeHiddenCharacters(originalSummary)}</del>
        </p>
      )}
      {reason &&
        // A rule's reason ends with the rule's label, which truncation would hide.
        (veto || entry.decidedBy?.type === "rule" ? (
          <p>{escapeHiddenCharacters(reason)}</p>
        ) : (
          <p className="truncate">“{escapeHiddenCharacters(reason)}”</p>
        ))}
      <MetadataList
        items={[
          formatResult(entry),
          entry.approvers && !isApproved(entry) && `${formatNames(entry.approvers)} had approved`,
          formatReveals(entry),
          showSession && session && escapeHiddenCharacters(session.label ?? session.machineName),
          <RelativeTime key="at" at={entry.decidedAt ?? entry.askedAt} />,
        ]}
      />
    </ListRow>
  );
}
