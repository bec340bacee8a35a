import {
  POLICY_SCHEMA_PATH,
  type PolicyEntry,
  type PolicyFile,
} from "@holdpoint/contract/approval/policy/PolicyFile";
import type {
  CallOutcome,
  PolicyChange,
  PolicyPlan,
  PolicyTestResult,
} from "@holdpoint/contract/approval/policy/PolicyPlan";
import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import { Document, isScalar, Scalar, visit } from "yaml";
import { escapeTerminalLine } from "../escapeTerminalText.ts";

const MAX_LISTED_KEPT_RULES = 20;
const FLOW_KEYS = new Set<unknown>(["matcher", "scope", "machine"]);
const YAML_OPTIONS = { lineWidth: 0, doubleQuotedAsJSON: true };

const OUTCOME_LABELS: Record<CallOutcome["result"], string> = {
  deny: "deny",
  ask: "ask",
  allow: "allow",
  none: "no rule",
};

/** Quotes each string that needs an escape, so that escaping the YAML text keeps its value. */
function createDocument(value: unknown, isFlow = false) {
  const document = new Document(value, { flow: isFlow, aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "string" && escapeTerminalLine(node.value) !== node.value)
        node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return document;
}

const formatInline = (value: unknown) => createDocument(value, true).toString(YAML_OPTIONS).trim();

export function formatPolicyYaml(policy: PolicyFile, serverUrl: string) {
  const document = createDocument(policy);
  visit(document, {
    Map(_, node, ancestors) {
      const { key } = ancestors.at(-1) as { key?: unknown };
      // A member of a group, or an escalation step, is nested in two sequences.
      node.flow = (isScalar(key) && FLOW_KEYS.has(key.value)) || ancestors.length > 6;
    },
  });
  return `# yaml-language-server: $schema=${serverUrl}${POLICY_SCHEMA_PATH}\n${document.toString(YAML_OPTIONS).trimEnd()}`;
}

function formatChange({ before, after, note }: PolicyChange) {
  const lines = [
    ...(before === undefined ? [] : [`  - ${formatInline(before)}`]),
    ...(after === undefined ? [] : [`  + ${formatInline(after)}`]),
  ];
  return note ? [...lines, `    (${note})`] : lines;
}

function formatTotals(changes: readonly PolicyChange[]) {
  if (changes.length === 0) return ["No changes."];
  const { add = [], change = [], remove = [] } = Object.groupBy(changes, ({ action }) => action);
  const restrictionCount = remove.filter(
    ({ section, before }) =>
      section === "rules" && (before as PolicyEntry<"rules">).effect !== "allow",
  ).length;
  return [
    `${add.length} to add, ${change.length} to change, ${remove.length} to remove.`,
    ...(restrictionCount > 0
      ? [`Warning: this removes ${formatCount(restrictionCount, "deny or ask rule")}.`]
      : []),
  ];
}

function formatUnchangedParts({ omittedSections, keptRules, cardRuleCount }: PolicyPlan) {
  const lines = [];
  if (omittedSections.length > 0)
    lines.push(`Not in the file, so unchanged: ${omittedSections.join(", ")}.`);
  if (cardRuleCount > 0)
    lines.push(`Unchanged: ${formatCount(cardRuleCount, "rule")} made from cards.`);
  if (keptRules.length === 0) return lines;
  const unlistedCount = keptRules.length - MAX_LISTED_KEPT_RULES;
  return [
    ...lines,
    `Unchanged: ${formatCount(keptRules.length, "rule")} made in Settings or through the API, which --prune would remove:`,
    ...keptRules.slice(0, MAX_LISTED_KEPT_RULES).map((rule) => `    ${formatInline(rule)}`),
    ...(unlistedCount > 0 ? [`    and ${unlistedCount} more`] : []),
  ];
}

/** Each line is escaped, so that no name or pattern can imitate a line of the difference. */
export const joinEscapedLines = (lines: readonly string[]) =>
  lines.map(escapeTerminalLine).join("\n");

export const formatPlan = (plan: PolicyPlan) =>
  joinEscapedLines([
    ...[...Map.groupBy(plan.changes, ({ section }) => section)].flatMap(([section, changes]) => [
      `${section}:`,
      ...changes.flatMap(formatChange),
    ]),
    ...formatUnchangedParts(plan),
    ...formatTotals(plan.changes),
  ]);

function formatOutcome({ result, severity, requirements }: CallOutcome, other: CallOutcome) {
  const severityLabel = severity === other.severity ? [] : [`at severity ${severity}`];
  return [OUTCOME_LABELS[result], ...requirements.map(formatInline), ...severityLabel].join(" ");
}

export function formatTestResult({ callCount, skippedCount, changedCalls }: PolicyTestResult) {
  const callsByTransition = Map.groupBy(
    changedCalls,
    ({ before, after }) => `${formatOutcome(before, after)} -> ${formatOutcome(after, before)}`,
  );
  const skippedLine = `Not evaluated, because the input is too large: ${formatCount(skippedCount, "call")}.`;
  return joinEscapedLines([
    ...[...callsByTransition].flatMap(([transition, calls]) => [
      `${transition}: ${formatCount(calls.length, "call")}`,
      ...[...Map.groupBy(calls, ({ summary }) => summary)].map(
        ([summary, { length }]) => `  ${String(length).padStart(4)}  ${summary}`,
      ),
    ]),
    `The file changes the outcome of ${changedCalls.length} of the last ${formatCount(callCount, "call")} in History.`,
    ...(skippedCount > 0 ? [skippedLine] : []),
  ]);
}
