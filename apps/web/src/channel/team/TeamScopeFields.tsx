import type { TeamScope } from "@holdpoint/contract/channel/Channel";
import { useApiQuery } from "../../api/useApiQuery.ts";
import { ChoiceField } from "../../ui/fields.tsx";
import type { FormValues } from "../../ui/Form.tsx";

const GROUP_FIELD_PREFIX = "group:";

export const readTeamScope = (values: FormValues): TeamScope => ({
  includesSharedMachines: "includesSharedMachines" in values,
  groups: Object.keys(values)
    .filter((name) => name.startsWith(GROUP_FIELD_PREFIX))
    .map((name) => name.slice(GROUP_FIELD_PREFIX.length)),
});

export function TeamScopeFields({ scope }: { scope?: TeamScope }) {
  // Until the list has loaded, the current groups are shown, so that saving does not drop them.
  const groupNames =
    useApiQuery("GET /v1/groups").data?.groups.map(({ name }) => name) ?? scope?.groups ?? [];
  return (
    <fieldset className="question">
      <legend>What is posted</legend>
      <p className="muted small">Everyone in the chat can read what is posted, linked or not.</p>
      <ChoiceField
        name="includesSharedMachines"
        defaultChecked={scope?.includesSharedMachines ?? true}
        description="Machines that use a token and belong to no member"
      >
        Requests of shared machines
      </ChoiceField>
      {groupNames.map((name) => (
        <ChoiceField
          key={name}
          name={GROUP_FIELD_PREFIX + name}
          defaultChecked={scope?.groups.includes(name)}
          description="From any machine, including escalations"
        >
          Calls for the group {name}
        </ChoiceField>
      ))}
    </fieldset>
  );
}
