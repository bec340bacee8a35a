import type { Principal } from "@holdpoint/contract/core/access";
import { MachineKind } from "../account/machine/machineMachine.ts";
import { LinkKind } from "../channel/link/linkMachine.ts";
import type { CommitMetadata, DomainEvent } from "../core/commit.ts";
import type { Aggregate, Entity } from "../core/entity.ts";
import { TombstoneKind } from "../session/erasure/tombstoneMachine.ts";
import { findSession } from "../session/sessionMachine.ts";
import { isSessionKey } from "../session/transcript/transcriptMachine.ts";
import { AUDITED_EVENTS } from "./auditedEvents.ts";

/** What the audit trail stores of one event. `details` is not redacted yet. */
export interface AuditRecord {
  readonly type: string;
  readonly subjectId: string;
  /** `name` is absent if the commit's principal is the system, acting for this member. */
  readonly by: Omit<Principal, "name"> & { readonly name?: string };
  readonly details: Readonly<Record<string, unknown>>;
}

const fieldPathsByType = new Map(
  Object.entries(AUDITED_EVENTS).map(([type, [, , ...fields]]) => [
    type,
    fields.map((field) => field.split(".")),
  ]),
);

const getField = (source: unknown, path: readonly string[]) =>
  path.reduce((value, name) => (value as Record<string, unknown> | undefined)?.[name], source);

/** The deletion of a transcript follows from its session's, and that of an upload is housekeeping. */
const isInternalDeletion = ({ kind, key }: Entity) =>
  kind === TombstoneKind.name && !isSessionKey(key) && !key.startsWith("notification.");

/** A link that was never confirmed has no `claim` after its removal, and never let anyone act. */
const isAbandonedLink = ({ kind, state }: Entity) => kind === LinkKind.name && !state.context.claim;

/** The server commits these for a member who has just authenticated, or has approved a pairing. */
const MEMBER_INITIATED_TYPES: ReadonlySet<string> = new Set([
  "credential.redeemed",
  "credential.issued",
  "identity.linked",
  "identity.verified",
  "machine.registered",
]);

function getActor({ type }: DomainEvent, by: Principal, { state }: Entity): AuditRecord["by"] {
  if (by.type !== "system" || !MEMBER_INITIATED_TYPES.has(type)) return by;
  const { memberId, ownerId } = state.context;
  const id = memberId ?? ownerId;
  return id ? { type: "member", id } : by;
}

/** Returns undefined if the trail omits `event`. `entity` is the state immediately after it. */
export function toAuditRecord(
  event: DomainEvent & { readonly decider?: Principal },
  { by }: CommitMetadata,
  entity: Entity,
): AuditRecord | undefined {
  const fieldPaths = fieldPathsByType.get(event.type);
  if (!fieldPaths || isInternalDeletion(entity) || isAbandonedLink(entity)) return undefined;
  const details: Record<string, unknown> = {};
  for (const path of fieldPaths)
    details[path.at(-1) ?? ""] = getField(event, path) ?? getField(entity.state.context, path);
  const actor = event.decider ?? getActor(event, by, entity);
  return { type: event.type, subjectId: event.id, by: actor, details };
}

/** Returns the machine that `entity` is, runs on or is scoped to. */
export function findAuditMachineId(entity: Entity, aggregate: Aggregate): string | undefined {
  if (entity.kind === MachineKind.name) return entity.id;
  if (isSessionKey(entity.key)) return findSession(aggregate)?.state.context.machineId;
  const { machineId, scope } = entity.state.context;
  return machineId ?? scope?.machineId;
}
