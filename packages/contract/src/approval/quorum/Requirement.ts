import { Schema } from "effect";
import { GroupName } from "../../account/group/Group.ts";
import { createIntegerSchema } from "../../core/fields.ts";
import {
  MAX_APPROVAL_COUNT,
  MAX_ESCALATION_STEPS,
  MAX_TIMEOUT_SECONDS,
} from "./requirementLimits.ts";

/** `afterMinutes` after a call was opened, `group` is alerted and may also vote. */
export const EscalationStep = Schema.Struct({
  afterMinutes: Schema.Finite.check(
    Schema.isGreaterThan(0),
    Schema.isLessThanOrEqualTo(MAX_TIMEOUT_SECONDS / 60),
  ),
  group: GroupName,
});
export type EscalationStep = typeof EscalationStep.Type;

/** The fields that a machine may add to a checkpoint request. They never replace a rule's. */
export const requestedRequirementFields = {
  /** The group whose members may approve. Defaults to the approvers who can access the session. */
  group: Schema.optionalKey(GroupName),
  /** The number of distinct members who must approve. Defaults to 1. */
  requiredApprovalCount: Schema.optionalKey(createIntegerSchema(1, MAX_APPROVAL_COUNT)),
  /** Defaults to true. A call that needs several approvals can never be edited. */
  allowEdits: Schema.optionalKey(Schema.Boolean),
};

/** The optional fields of an `ask` rule. */
export const requirementFields = {
  ...requestedRequirementFields,
  /** Whether the member who owns the call's machine may approve. Defaults to true. */
  allowSelfApproval: Schema.optionalKey(Schema.Boolean),
  /** The time from the opening of the call until it is denied. */
  timeoutSeconds: Schema.optionalKey(createIntegerSchema(1, MAX_TIMEOUT_SECONDS)),
  /** Whether each approval needs a passkey assertion. Defaults to false. */
  requirePasskey: Schema.optionalKey(Schema.Boolean),
  escalation: Schema.optionalKey(
    Schema.Array(EscalationStep).check(Schema.isMaxLength(MAX_ESCALATION_STEPS)),
  ),
};

export const Requirement = Schema.Struct(requirementFields);
export type Requirement = typeof Requirement.Type;
