import { formatAuditActors } from "@holdpoint/client/presentation/formatAuditActors";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import type { AuditEntry } from "@holdpoint/contract/history/AuditApi";
import type { AuditKind } from "@holdpoint/contract/history/auditLabels";
import {
  Eye,
  FileCog,
  Gavel,
  Info,
  KeyRound,
  type LucideIcon,
  MessageCircle,
  Server,
  ShieldCheck,
  Trash2,
  Users,
  Vote,
} from "lucide-react";
import { Link } from "wouter";
import { IconButton } from "../ui/Button.tsx";
import { ListRow } from "../ui/layout.tsx";
import { DoneButton, Sheet } from "../ui/Sheet.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import { IconTile, MetadataList, Notice } from "../ui/status.tsx";
import { formatTime } from "../ui/time.tsx";
import "./audit.css";

const KIND_ICONS: Record<AuditKind, LucideIcon> = {
  decision: Gavel,
  vote: Vote,
  reveal: Eye,
  member: Users,
  credential: KeyRound,
  machine: Server,
  channel: MessageCircle,
  rule: ShieldCheck,
  policy: FileCog,
  deletion: Trash2,
};

const formatValue = (value: unknown) =>
  escapeHiddenCharacters(typeof value === "string" ? value : JSON.stringify(value, null, 2));

function AuditEntrySheet({ entry, onClose }: { entry: AuditEntry; onClose: () => void }) {
  const { by, call, details } = entry;
  const fields = Object.entries({
    time: new Date(entry.at).toISOString(),
    by: `${by.name} (${by.type} ${by.id})`,
    event: entry.type,
    subjectId: entry.subjectId,
    machine: entry.machineName,
    session: entry.sessionId,
    tool: call?.toolName,
    ...details,
    input: entry.input,
    updatedInput: entry.updatedInput,
  }).filter(([, value]) => value !== undefined);
  return (
    <Sheet title={entry.action} onClose={onClose}>
      <dl className="audit-fields small">
        {fields.map(([name, value]) => (
          <div key={name}>
            <dt className="muted">{name}</dt>
            <dd className="mono">{formatValue(value)}</dd>
          </div>
        ))}
      </dl>
      {entry.inputTruncated && <Notice>The input is shortened. An export has all of it.</Notice>}
      {call && <Link href={`/approvals/${entry.subjectId}`}>Open the call</Link>}
      <DoneButton onClose={onClose} />
    </Sheet>
  );
}

export function AuditRow({ entry }: { entry: AuditEntry }) {
  const { kind, action, subject, call, details, sessionLabel, machineName } = entry;
  const origin = kind === "machine" ? undefined : (sessionLabel ?? machineName);
  const qualifier = details.role ?? details.deviceName ?? details.purpose;
  return (
    <ListRow
      leading={<IconTile icon={KIND_ICONS[kind]} />}
      title={action}
      actions={
        <IconButton
          label="Details"
          icon={Info}
          onClick={() => openSheet((onClose) => <AuditEntrySheet {...{ entry, onClose }} />)}
        />
      }
    >
      {subject && (
        <p className={call ? "audit-subject clamped mono" : "audit-subject clamped"}>
          {escapeHiddenCharacters(subject)}
          {qualifier !== undefined && ` (${formatValue(qualifier)})`}
        </p>
      )}
      <MetadataList
        items={[
          `By ${formatAuditActors(entry)}`,
          origin && escapeHiddenCharacters(origin),
          <time key="at" dateTime={new Date(entry.at).toISOString()}>
            {formatTime(entry.at)}
          </time>,
        ]}
      />
    </ListRow>
  );
}
