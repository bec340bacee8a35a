import type { StateReader } from "@holdpoint/actors/StateReader";
import { redactText } from "@holdpoint/call-analysis/redaction/redaction";
import type { RuleDefinition } from "@holdpoint/contract/approval/rule/Rule";
import type { AuditEntry } from "@holdpoint/contract/history/AuditApi";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import { getAskedAt } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { AUDITED_EVENTS } from "@holdpoint/domain/audit/auditedEvents";
import type { Aggregate } from "@holdpoint/domain/core/entity";
import type { StoredPayload } from "@holdpoint/domain/core/payload";
import { redactFields } from "@holdpoint/domain/session/replay/toEventView";
import { findSession } from "@holdpoint/domain/session/sessionMachine";
import { isSessionKey } from "@holdpoint/domain/session/transcript/transcriptMachine";
import type { AuditRow } from "@holdpoint/projections/audit/auditTrail";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import { describeMatcher } from "../../approval/rule/ruleDefinitions.ts";
import { omitUndefined } from "../../core/omitUndefined.ts";
import type { ExportSource } from "../makeExportReader.ts";

type Details = AuditEntry["details"];

const VERDICT_ACTIONS: Record<string, string> = {
  approve: "Approved",
  deny: "Denied",
  reject: "Rejected",
  edit: "Approved with changes",
  resume: "Resumed",
  wake: "Woke",
};

/** Returns a more specific action than that of the event's type, if there is one. */
function findSpecificAction({ key, record: { type, by, details } }: AuditRow) {
  if (type === "checkpoint.decided") {
    const isEdit = details.verdict === "approve" && details.updatedInput;
    return details.veto
      ? "Made an edit that policy refused"
      : VERDICT_ACTIONS[isEdit ? "edit" : String(details.verdict)];
  }
  if (type === "checkpoint.timed_out" && !details.expiryReason) return "Denied at its deadline";
  if (type !== "tombstone.placed" || by.type !== "system") return undefined;
  return `Deleted a ${isSessionKey(key) ? "session and its audit entries" : "notification"} by retention`;
}

const findMemberName = (account: Aggregate, id: unknown) =>
  typeof id === "string" ? account.get(MemberKind, id)?.state.context.name : undefined;

/** Adds `memberName`, `ownerName` and `memberNames` for the ids in `details`. */
function addMemberNames(account: Aggregate, details: Details): Details {
  const findName = (id: unknown) => findMemberName(account, id);
  const { memberId, ownerId, memberIds } = details;
  return omitUndefined({
    ...details,
    memberName: findName(memberId),
    ownerName: details.ownerName ?? findName(ownerId),
    memberNames: Array.isArray(memberIds) ? memberIds.map(findName) : undefined,
  });
}

function findSubject(details: Details) {
  if (details.matcher) {
    const { effect, matcher } = details as RuleDefinition;
    return `${effect} ${describeMatcher(matcher).label}`;
  }
  return [details.name, details.memberName, details.project, details.value, details.fileName].find(
    (value) => typeof value === "string",
  );
}

/** Joins `row` with the current names and its call. Every field of the entry is redacted. */
export function toAuditSource(
  reader: StateReader,
  accountName: string,
  row: AuditRow,
): ExportSource<AuditEntry> {
  const { id, at, key, machineId, record } = row;
  const { type, subjectId } = record;
  const [kind = "policy", action = type] = AUDITED_EVENTS[type] ?? [];
  const account = getAccountAggregate(reader, accountName);
  const by = { ...record.by, name: record.by.name ?? findMemberName(account, record.by.id) ?? "" };
  const aggregate = reader.getAggregate({ account: accountName, key });
  const session = findSession(aggregate)?.state.context;
  const checkpoint = aggregate.get(CheckpointKind, subjectId)?.state.context;
  const ask = checkpoint?.ask;
  const { updatedInput, ...storedDetails } = record.details;
  const details = addMemberNames(account, redactFields(storedDetails));
  const entry = omitUndefined<AuditEntry>({
    id,
    at,
    kind,
    type,
    action: findSpecificAction(row) ?? action,
    // A rule's name contains its pattern.
    by: by.type === "rule" ? redactText(by) : by,
    subjectId,
    subject: ask
      ? (ask.risk?.summary ?? ask.context?.lastMessage ?? ask.toolName)
      : findSubject(details),
    details,
    machineId: machineId ?? undefined,
    machineName: machineId ? account.get(MachineKind, machineId)?.state.context.name : undefined,
    sessionId: session?.sessionId,
    sessionLabel: session?.details.label,
    call:
      checkpoint &&
      omitUndefined({
        gateKind: checkpoint.ask.gateKind,
        toolName: checkpoint.ask.toolName,
        askedAt: getAskedAt(checkpoint),
      }),
  });
  return { entry, key, payloads: [ask?.input, updatedInput as StoredPayload | undefined] };
}
