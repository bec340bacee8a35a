import { History, SearchX } from "lucide-react";
import { useApiQuery } from "../api/useApiQuery.ts";
import { EXECUTION_LABELS } from "../approval/outcomeLabels.ts";
import { PagedRows } from "../ui/PagedRows.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { Form } from "../ui/Form.tsx";
import { EmptyState } from "../ui/status.tsx";
import { DecisionRow, RESULT_LABELS } from "./DecisionRow.tsx";
import { useDecisions } from "./historyQueries.ts";
import { ExportMenu, PeriodFields, useFilters } from "./filterControls.tsx";

const EXECUTION_OPTIONS = Object.fromEntries(
  Object.entries(EXECUTION_LABELS).map(([value, [label]]) => [value, label]),
);

export function DecisionHistory() {
  const filters = useFilters("history filter", ["q", "result", "execution", "decidedBy"]);
  const { query, getFieldProps } = filters;
  const members = useApiQuery("GET /v1/members").data?.members ?? [];
  const decisionsQuery = useDecisions(query);
  const deciderOptions = {
    ...Object.fromEntries(members.map(({ memberId, name }) => [memberId, name])),
    rule: "A rule",
    system: "A deadline",
  };

  if (
    Object.keys(query).length === 0 &&
    decisionsQuery.data?.length === 0 &&
    !decisionsQuery.isPlaceholderData
  ) {
    return (
      <EmptyState icon={History} title="Nothing has been decided yet">
        <p className="muted">
          Each request that is settled in the inbox is kept here: who decided, when, and whether it
          ran.
        </p>
      </EmptyState>
    );
  }
  return (
    <>
      <Form className="filters" onSubmit={() => decisionsQuery.refetch()}>
        <div className="search">
          <TextField
            type="search"
            label="Search"
            placeholder="Search calls, reasons, names"
            maxLength={256}
            {...getFieldProps("q")}
          />
          <ExportMenu
            path="/v1/history/export"
            query={query}
            formats={{ csv: "CSV", json: "JSON" }}
          />
        </div>
        <SelectField
          label="Decision"
          options={{ "": "Any decision", ...RESULT_LABELS }}
          {...getFieldProps("result")}
        />
        <SelectField
          label="Outcome"
          options={{ "": "Any outcome", ...EXECUTION_OPTIONS }}
          {...getFieldProps("execution")}
        />
        <SelectField
          label="Decided by"
          options={{ "": "By anyone", ...deciderOptions }}
          {...getFieldProps("decidedBy")}
        />
        <PeriodFields {...filters} />
      </Form>
      <PagedRows
        query={decisionsQuery}
        emptyState={<EmptyState icon={SearchX} title={filters.emptyTitle} />}
      >
        {(entry) => <DecisionRow key={entry.id} entry={entry} />}
      </PagedRows>
    </>
  );
}
