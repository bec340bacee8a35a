import { SeverityOverride } from "@holdpoint/contract/approval/policy/Policy";
import { MAX_SEVERITY } from "@holdpoint/call-analysis/risk/findings";
import { Schema } from "effect";
import { assign, setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import { hashCanonicalJson } from "../../core/digest.ts";
import type { Aggregate, EntityKind } from "../../core/entity.ts";
import type { InferEvent } from "../../core/eventDefinitions.ts";

/** An account has one policy entity. */
export const POLICY_ID = "policy";

const policyEvents = {
  /** The other events of its commit are the changes to rules, groups and exemptions. */
  "policy.applied": {
    fileName: Schema.optional(Schema.String),
    /** The SHA-256 of the file's bytes, in hexadecimal, as the client reported it. */
    fileChecksum: Schema.optional(Schema.String),
    addedCount: Schema.Number,
    changedCount: Schema.Number,
    removedCount: Schema.Number,
    addedOverrides: Schema.Array(SeverityOverride),
    removedOverrides: Schema.Array(SeverityOverride),
  },
  /** Removes each override that can lower a severity, after the account has lost commits. */
  "policy.lowering_revoked": {},
};
export type PolicyApplied = InferEvent<typeof policyEvents, "policy.applied">;

function updateOverrides(
  overrides: readonly SeverityOverride[],
  { addedOverrides, removedOverrides }: PolicyApplied,
) {
  const replacedHashes = new Set([...addedOverrides, ...removedOverrides].map(hashCanonicalJson));
  return [
    ...overrides.filter((override) => !replacedHashes.has(hashCanonicalJson(override))),
    ...addedOverrides,
  ];
}

const policyMachine = setup({
  types: {} as {
    context: { readonly severityOverrides: readonly SeverityOverride[] };
    input: WithMetadata<PolicyApplied>;
    events: WithMetadata<InferEvent<typeof policyEvents>>;
  },
}).createMachine({
  id: "policy",
  context: ({ input }) => ({ severityOverrides: input.addedOverrides }),
  initial: "active",
  states: {
    active: {
      on: {
        "policy.applied": {
          actions: assign(({ context, event }) => ({
            severityOverrides: updateOverrides(context.severityOverrides, event),
          })),
        },
        "policy.lowering_revoked": {
          actions: assign(({ context }) => ({
            severityOverrides: context.severityOverrides.filter(
              ({ severity }) => severity === MAX_SEVERITY,
            ),
          })),
        },
      },
    },
  },
});

/** Records each application of a policy file, and holds the account's severity overrides. */
export const PolicyKind: EntityKind<typeof policyMachine> = {
  name: "policy",
  machine: policyMachine,
  events: policyEvents,
  createdBy: "policy.applied",
};

export const listSeverityOverrides = (account: Aggregate) =>
  account.get(PolicyKind, POLICY_ID)?.state.context.severityOverrides ?? [];
