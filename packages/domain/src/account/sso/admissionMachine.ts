import { AdmissionTerms } from "@holdpoint/contract/account/sso/SsoApi";
import { Schema } from "effect";
import { setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import { type Aggregate, type EntityKind, SETTLED } from "../../core/entity.ts";
import type { InferEvent } from "../../core/eventDefinitions.ts";

const Admission = Schema.Struct({
  ...AdmissionTerms.fields,
  issuer: Schema.String,
  expiresAt: Schema.optional(Schema.Number),
});

const admissionEvents = {
  "admission.created": Admission.fields,
  "admission.used": {},
  "admission.revoked": {},
  "admission.expired": {},
};
export type AdmissionCreated = InferEvent<typeof admissionEvents, "admission.created">;
export type AdmissionEvent = Exclude<InferEvent<typeof admissionEvents>, AdmissionCreated>;

const admissionMachine = setup({
  types: {} as {
    context: typeof Admission.Type & { readonly creatorId: string };
    input: WithMetadata<AdmissionCreated>;
    events: WithMetadata<AdmissionEvent>;
  },
  guards: { isInvitation: ({ context }) => context.kind === "email" },
}).createMachine({
  id: "admission",
  context: ({ input: { kind, value, role, memberId, issuer, expiresAt, by } }) => ({
    kind,
    value,
    role,
    ...(memberId && { memberId }),
    issuer,
    expiresAt,
    creatorId: by.id,
  }),
  initial: "active",
  states: {
    active: {
      on: {
        "admission.used": { guard: "isInvitation", target: "used" },
        "admission.revoked": "revoked",
        "admission.expired": "expired",
      },
    },
    used: { tags: SETTLED },
    revoked: { tags: SETTLED },
    expired: { tags: SETTLED },
  },
});

/** An owner's permission for an email address, a domain or a group of one issuer to become members. */
export const AdmissionKind: EntityKind<typeof admissionMachine> = {
  name: "admission",
  machine: admissionMachine,
  events: admissionEvents,
  createdBy: "admission.created",
  getDueAt: ({ value, context }) => (value === "active" ? context.expiresAt : undefined),
  onDue: ({ id }): AdmissionEvent[] => [{ type: "admission.expired", id }],
  // It would readmit a person who was admitted and removed after the backup.
  onRestore: ({ id, state }): AdmissionEvent[] =>
    state.value === "active" ? [{ type: "admission.revoked", id }] : [],
  onMemberRemoved: ({ id, state: { context } }, memberId): AdmissionEvent[] =>
    context.kind === "email" && [context.creatorId, context.memberId].includes(memberId)
      ? [{ type: "admission.revoked", id }]
      : [],
};

/** Lists the admissions of `issuer` that are in effect at the time `at`. */
export const listAdmissions = (account: Aggregate, issuer: string, at: number) =>
  account
    .listUnsettled(AdmissionKind)
    .map(({ id, state }) => ({ id, ...state.context }))
    .filter((admission) => admission.issuer === issuer && at < (admission.expiresAt ?? Infinity));
