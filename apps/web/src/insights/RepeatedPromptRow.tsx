import { appendReleaseCounts } from "@holdpoint/client/presentation/ruleLabels";
import type { OfferScope } from "@holdpoint/contract/approval/rule/Rule";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import type { RepeatedPrompt } from "@holdpoint/contract/history/InsightsApi";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { useApiMutation } from "../api/useApiQuery.ts";
import { AlwaysAllowFields } from "../approval/AlwaysAllowFields.tsx";
import { formatToolName } from "../call/formatToolName.ts";
import { Button } from "../ui/Button.tsx";
import { ListRow } from "../ui/layout.tsx";
import { FormSheet } from "../ui/Sheet.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import { MetadataList } from "../ui/status.tsx";
import { showToast } from "../ui/toast.tsx";

const RULE_STATUS_LABELS: Record<RepeatedPrompt["ruleStatus"], string> = {
  offered: "",
  allowed: "A rule now allows it",
  denied: "A rule now denies it",
  ask: "Policy requires an approval",
  secret: "Contains a secret",
  unavailable: "No rule is offered",
};

async function openRuleSheet({ checkpointId, summary }: RepeatedPrompt) {
  const approval = await callApi("GET /v1/approvals/:id", { params: { id: checkpointId } });
  async function createRule({ offerId = "", scope }: Record<string, string>) {
    const body = { checkpointId, offerId, scope: scope as OfferScope };
    const { released } = await callApi("POST /v1/insights/rules", { body });
    showToast(appendReleaseCounts("Rule created", released));
  }
  openSheet((onClose) => (
    <FormSheet
      title="Always allow"
      subject={escapeHiddenCharacters(summary)}
      description="Approves every call that matches, now and later. You can revoke the rule in Settings."
      submitLabel="Create rule"
      onSubmit={createRule}
      onClose={onClose}
    >
      <AlwaysAllowFields approval={approval} prefersProject />
    </FormSheet>
  ));
}

export function RepeatedPromptRow({ prompt }: { prompt: RepeatedPrompt }) {
  const { summary, toolName, count, ruleStatus } = prompt;
  const canCreateRule = useCurrentMember().role !== "viewer" && ruleStatus === "offered";
  const { mutate, isPending } = useApiMutation(openRuleSheet);
  return (
    <ListRow
      title={<span className="clamped mono">{escapeHiddenCharacters(summary)}</span>}
      actions={
        canCreateRule && (
          <Button disabled={isPending} onClick={() => mutate(prompt)}>
            Always allow…
          </Button>
        )
      }
    >
      <MetadataList
        items={[
          `${count.toLocaleString()} times`,
          escapeHiddenCharacters(formatToolName(toolName)),
          RULE_STATUS_LABELS[ruleStatus],
        ]}
      />
    </ListRow>
  );
}
