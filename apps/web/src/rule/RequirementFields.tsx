import type { Group } from "@holdpoint/contract/account/group/Group";
import type { Requirement } from "@holdpoint/contract/approval/quorum/Requirement";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import {
  MAX_APPROVAL_COUNT,
  MAX_ESCALATION_STEPS,
  MAX_TIMEOUT_SECONDS,
} from "@holdpoint/contract/approval/quorum/requirementLimits";
import { type ChangeEvent, type SyntheticEvent, useState } from "react";
import { useApiQuery } from "../api/useApiQuery.ts";
import { ChoiceField, SelectField, TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/Form.tsx";
import { ErrorAlert } from "../ui/QueryBoundary.tsx";

const minutesProps = { type: "number", min: 1, max: MAX_TIMEOUT_SECONDS / 60 };

/** Converts the values of `RequirementFields`. Without those fields, every property is undefined. */
export function parseRequirementValues(values: FormValues): Requirement {
  const escalation = [];
  for (let index = 0, group; (group = values[`stepGroup${index}`]); index++)
    escalation.push({ group, afterMinutes: Number(values[`stepMinutes${index}`]) });
  return {
    group: values.group || undefined,
    requiredApprovalCount: Number(values.requiredApprovalCount) || undefined,
    allowSelfApproval: values.forbidsSelfApproval ? false : undefined,
    allowEdits: values.forbidsEdits ? false : undefined,
    requirePasskey: values.requirePasskey ? true : undefined,
    timeoutSeconds: 60 * Number(values.timeoutMinutes) || undefined,
    escalation: escalation.length > 0 ? escalation : undefined,
  };
}

interface GroupFieldProps {
  name: string;
  label: string;
  emptyLabel: string;
  hint?: string;
  groups: readonly Group[] | undefined;
  value: string;
  onChange: (groupName: string) => void;
}

/** A text field until `groups` has loaded, because a select would drop the group of a restored draft. */
function GroupField({ groups, emptyLabel, onChange, ...fieldProps }: GroupFieldProps) {
  const props = {
    ...fieldProps,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      onChange(target.value),
  };
  if (!groups) return <TextField {...props} />;
  const names = [...groups.map(({ name }) => name), props.value].filter(Boolean);
  const options = Object.fromEntries(names.map((name) => [name, escapeHiddenCharacters(name)]));
  return <SelectField {...props} options={{ "": emptyLabel, ...options }} />;
}

/** A step with a group is followed by the fields of the next step. */
function EscalationFields({ index, groups }: { index: number; groups: GroupFieldProps["groups"] }) {
  const [group, setGroup] = useState("");
  return (
    <>
      <GroupField
        name={`stepGroup${index}`}
        label={index === 0 ? "Escalate to" : "Then escalate to"}
        emptyLabel="Nobody"
        hint={
          index === 0
            ? "This group is alerted if nobody decides in time, and may then approve too."
            : undefined
        }
        groups={groups}
        value={group}
        onChange={setGroup}
      />
      {group && (
        <TextField
          name={`stepMinutes${index}`}
          label="Minutes after the request"
          required
          {...minutesProps}
        />
      )}
      {group && index + 1 < MAX_ESCALATION_STEPS && (
        <EscalationFields index={index + 1} groups={groups} />
      )}
    </>
  );
}

const openDisclosure = ({ currentTarget }: SyntheticEvent<HTMLDetailsElement>) =>
  void (currentTarget.open = true);

/** The team options of an ask rule. They open for a restored draft and for an invalid value. */
export function RequirementFields() {
  const groupsQuery = useApiQuery("GET /v1/groups");
  const groups = groupsQuery.data?.groups;
  const [group, setGroup] = useState("");
  return (
    <details className="disclosure" onChange={openDisclosure} onInvalid={openDisclosure}>
      <summary>More options</summary>
      <div className="stack">
        <GroupField
          name="group"
          label="Who may approve"
          emptyLabel="Any approver"
          hint={groups?.length === 0 ? "Create groups in Settings → Groups." : undefined}
          groups={groups}
          value={group}
          onChange={setGroup}
        />
        <ErrorAlert error={groupsQuery.error} />
        <TextField
          name="requiredApprovalCount"
          label="Approvals needed"
          type="number"
          min={1}
          max={MAX_APPROVAL_COUNT}
          placeholder="1"
          hint="With more than one, the call cannot be edited. One denial ends it."
        />
        <ChoiceField name="forbidsSelfApproval">
          The machine's own member cannot approve
        </ChoiceField>
        <ChoiceField name="forbidsEdits">The call cannot be edited</ChoiceField>
        <ChoiceField name="requirePasskey">Each approval needs a passkey</ChoiceField>
        <TextField
          name="timeoutMinutes"
          label="Deadline in minutes"
          hint="After that the call is denied."
          {...minutesProps}
        />
        {groups?.length !== 0 && <EscalationFields index={0} groups={groups} />}
      </div>
    </details>
  );
}
