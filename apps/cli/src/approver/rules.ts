import { listRequirementLabels } from "@holdpoint/client/presentation/quorumLabels";
import {
  formatCount,
  formatRuleScope,
  formatRuleTitle,
} from "@holdpoint/client/presentation/ruleLabels";
import type { RuleWithUsage } from "@holdpoint/contract/approval/rule/Rule";
import { escapeTerminalLine } from "../escapeTerminalText.ts";
import { connectAsMember } from "./connectAsMember.ts";
import {
  type Field,
  getTerminalWidth,
  layOutFields,
  printJson,
  printRows,
} from "./display/rows.ts";
import { selectByPrefix } from "./selectByPrefix.ts";

const listRuleFields = (rule: RuleWithUsage, memberId: string): Field[] => [
  ["Rule", formatRuleTitle(rule), "bold"],
  [
    "",
    `${formatRuleScope(rule.scope, memberId)} · by ${rule.createdBy.name} · ${rule.useCount === undefined ? "usage unavailable" : formatCount(rule.useCount, "use")} · ${rule.ruleId}`,
  ],
  ["Requires", listRequirementLabels(rule).join(" · ") || undefined],
  [
    "Warning",
    rule.needsProjectRoot ? "It no longer applies. Create it again." : rule.warning,
    "yellow",
  ],
];

export async function listRules(json: boolean) {
  const { call, profile } = await connectAsMember();
  const { rules } = await call("GET /v1/rules");
  if (json) return printJson({ rules });
  if (rules.length === 0) return console.log("There are no rules.");
  printRows(
    layOutFields(
      rules.flatMap((rule) => listRuleFields(rule, profile.id)),
      getTerminalWidth(),
    ),
  );
}

export async function revokeRule(idOrPrefix: string, json: boolean) {
  const { call } = await connectAsMember();
  const { rules } = await call("GET /v1/rules");
  const titlesById = new Map(rules.map((rule) => [rule.ruleId, formatRuleTitle(rule)]));
  const ruleId = selectByPrefix(titlesById.keys(), idOrPrefix, "rule");
  const { revoked } = await call("DELETE /v1/rules/:ruleId", { params: { ruleId } });
  if (json) printJson({ ruleId, revoked });
  else console.log(escapeTerminalLine(`Revoked: ${titlesById.get(ruleId)}`));
}
