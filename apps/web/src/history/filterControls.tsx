import { Download, FileDown } from "lucide-react";
import { useState } from "react";
import { ActionMenu } from "../ui/ActionMenu.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { useDraft } from "../ui/useDraft.ts";
import { CUSTOM_PERIOD, type PeriodValues, toTimeRange } from "./periodFilter.ts";

const PERIOD_OPTIONS = {
  0: "Any time",
  1: "Last 24 hours",
  7: "Last 7 days",
  30: "Last 30 days",
  [CUSTOM_PERIOD]: "Date range",
};

/**
 * Holds the filters `names` and a period under `draftKey`. `query` has the values that are set, as
 * query parameters.
 */
export function useFilters<Name extends string>(draftKey: string, names: readonly Name[]) {
  const [values, setValues] = useDraft<PeriodValues & Record<string, string>>(draftKey, {});
  const [openedAt] = useState(Date.now);
  const timeRange = toTimeRange(values, openedAt);
  const parameters = [...names.map((name) => [name, values[name]]), ...Object.entries(timeRange)];
  const query: Record<string, string> = Object.fromEntries(
    parameters.map(([name, value = ""]) => [name, String(value)]).filter(([, value]) => value),
  );
  const isRangeReversed = (timeRange.from ?? 0) >= (timeRange.to ?? Infinity);
  return {
    values,
    query,
    emptyTitle: isRangeReversed ? "The From date is after the To date" : "Nothing matches",
    getFieldProps: (name: Name | keyof PeriodValues) => ({
      isLabelHidden: true,
      value: values[name] ?? "",
      onChange: ({ target }: { target: { value: string } }) =>
        setValues({ ...values, [name]: target.value }),
    }),
  };
}

export function PeriodFields({ values, getFieldProps }: ReturnType<typeof useFilters<never>>) {
  const dateProps = { type: "date", isLabelHidden: false };
  return (
    <>
      <SelectField label="Period" options={PERIOD_OPTIONS} {...getFieldProps("period")} />
      {values.period === CUSTOM_PERIOD && (
        <>
          <TextField
            label="From"
            max={values.lastDay}
            {...getFieldProps("firstDay")}
            {...dateProps}
          />
          <TextField
            label="To"
            min={values.firstDay}
            {...getFieldProps("lastDay")}
            {...dateProps}
          />
        </>
      )}
    </>
  );
}

interface ExportMenuProps {
  path: string;
  query: Record<string, string>;
  /** Maps each value of `format` to its name. */
  formats: Record<string, string>;
}

export const ExportMenu = ({ path, query, formats }: ExportMenuProps) => (
  <ActionMenu
    label="Export"
    icon={Download}
    actions={Object.entries(formats).map(([format, name]) => ({
      label: `Export as ${name}`,
      icon: FileDown,
      onSelect: () =>
        Object.assign(document.createElement("a"), {
          download: "",
          href: `${path}?${new URLSearchParams({ ...query, format })}`,
        }).click(),
    }))}
  />
);
