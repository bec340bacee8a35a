import { AUDIT_KIND_LABELS } from "@holdpoint/contract/history/auditLabels";
import { SearchX } from "lucide-react";
import { callApi } from "../api/api.ts";
import { useApiQuery } from "../api/useApiQuery.ts";
import { usePagedQuery } from "../api/usePagedQuery.ts";
import { ExportMenu, PeriodFields, useFilters } from "../history/filterControls.tsx";
import { noAutocorrectProps, SelectField, TextField } from "../ui/fields.tsx";
import { Form } from "../ui/Form.tsx";
import { PagedRows } from "../ui/PagedRows.tsx";
import { EmptyState } from "../ui/status.tsx";
import { AuditRow } from "./AuditRow.tsx";

const ACTOR_TYPE_OPTIONS = {
  rule: "A rule",
  machine: "A machine",
  operator: "The operator",
  system: "The server",
};

export default function AuditSection() {
  const filters = useFilters("audit filter", ["sessionId", "kind", "actor", "machineId"]);
  const { query, getFieldProps } = filters;
  const members = useApiQuery("GET /v1/members").data?.members ?? [];
  const machines = useApiQuery("GET /v1/machines").data?.machines ?? [];
  const entriesQuery = usePagedQuery(["GET /v1/audit", query], async (cursor) => {
    const page = await callApi("GET /v1/audit", { query: { ...query, cursor } });
    return [page.entries, page.nextCursor];
  });
  // Removed members and disconnected machines are named only by the entries.
  const entries = entriesQuery.data ?? [];
  const memberOptions = Object.fromEntries([
    ...entries.filter(({ by }) => by.type === "member").map(({ by }) => [by.id, by.name]),
    ...members.map(({ memberId, name }) => [memberId, name]),
  ]);
  const machineOptions = Object.fromEntries([
    ...entries.flatMap(({ machineId, machineName }) =>
      machineId ? [[machineId, machineName]] : [],
    ),
    ...machines.map(({ machineId, name }) => [machineId, name]),
  ]);
  return (
    <>
      <Form className="filters" onSubmit={() => entriesQuery.refetch()}>
        <div className="search">
          <TextField
            type="search"
            label="Session id"
            placeholder="Session id"
            maxLength={128}
            {...noAutocorrectProps}
            {...getFieldProps("sessionId")}
          />
          <ExportMenu
            path="/v1/audit/export"
            query={query}
            formats={{ csv: "CSV", jsonl: "JSON Lines" }}
          />
        </div>
        <SelectField
          label="Kind"
          options={{ "": "Any kind", ...AUDIT_KIND_LABELS }}
          {...getFieldProps("kind")}
        />
        <SelectField
          label="Actor"
          options={{ "": "By anyone", ...memberOptions, ...ACTOR_TYPE_OPTIONS }}
          {...getFieldProps("actor")}
        />
        <SelectField
          label="Machine"
          options={{ "": "Any machine", ...machineOptions }}
          {...getFieldProps("machineId")}
        />
        <PeriodFields {...filters} />
      </Form>
      <PagedRows
        query={entriesQuery}
        emptyState={<EmptyState icon={SearchX} title={filters.emptyTitle} />}
      >
        {(entry) => <AuditRow key={entry.id} entry={entry} />}
      </PagedRows>
    </>
  );
}
