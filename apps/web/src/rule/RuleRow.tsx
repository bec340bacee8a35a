import { listRequirementLabels } from "@holdpoint/client/presentation/quorumLabels";
import type { Rule, RuleWithUsage } from "@holdpoint/contract/approval/rule/Rule";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { ShieldBan, ShieldCheck, ShieldOff, ShieldQuestionMark } from "lucide-react";
import { Fragment } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { Button } from "../ui/Button.tsx";
import { ConfirmButton } from "../ui/ConfirmButton.tsx";
import { ListRow } from "../ui/layout.tsx";
import { IconTile, MetadataList, Notice } from "../ui/status.tsx";
import { RelativeTime } from "../ui/time.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import { NewRuleSheet } from "./NewRuleSheet.tsx";
import { ProjectRoot } from "./ProjectRoot.tsx";
import {
  formatCount,
  formatRuleScope,
  formatRuleTitle,
} from "@holdpoint/client/presentation/ruleLabels";
import { RuleWarning } from "./RuleWarning.tsx";

const EFFECT_ICONS = {
  allow: <IconTile icon={ShieldCheck} tone="success" />,
  ask: <IconTile icon={ShieldQuestionMark} tone="warn" />,
  deny: <IconTile icon={ShieldBan} tone="danger" />,
};

function MissingRootNotice({ rule }: { rule: Rule }) {
  const { isOwner } = useCurrentMember();
  const openRuleSheet = () =>
    openSheet((onClose) => <NewRuleSheet initialRule={rule} onClose={onClose} />);
  return (
    <Notice tone="warn">
      <div className="stack tight">
        <p>
          <strong>No longer applies to up-to-date coding agents.</strong> It has only a project's
          name, which another repository could share. To make it again, choose “Always allow” on the
          next such request. Then revoke this one.
        </p>
        {isOwner && (
          <div>
            <Button onClick={openRuleSheet}>Make it again now</Button>
          </div>
        )}
      </div>
    </Notice>
  );
}

/** `machineName` is the name of the machine in a project scope. */
export function RuleRow({ rule, machineName }: { rule: RuleWithUsage; machineName?: string }) {
  const { ruleId, effect, scope, createdBy, createdAt, needsProjectRoot, warning, lastUsedAt } =
    rule;
  const isFromFile = rule.managedBy === "policyFile";
  const currentMember = useCurrentMember();
  const requirementLabels = listRequirementLabels(rule);
  const canRevoke =
    currentMember.isOwner || (currentMember.canAct && createdBy.id === currentMember.id);
  return (
    <ListRow
      leading={needsProjectRoot ? <IconTile icon={ShieldOff} /> : EFFECT_ICONS[effect]}
      title={formatRuleTitle(rule)}
      actions={
        canRevoke && (
          <ConfirmButton
            label="Revoke"
            title="Revoke this rule?"
            description={
              (effect === "allow"
                ? "Calls that it covered will ask again."
                : "Calls that it covered may then run without asking, if the agent's own settings or another rule allow them.") +
              (isFromFile ? " Applying the policy file again restores the rule." : "")
            }
            onConfirm={() => callApi("DELETE /v1/rules/:ruleId", { params: { ruleId } })}
          />
        )
      }
      footer={
        needsProjectRoot ? (
          <MissingRootNotice rule={rule} />
        ) : (
          warning && <RuleWarning warning={warning} />
        )
      }
    >
      {requirementLabels.length > 0 && (
        <MetadataList
          items={requirementLabels.map((label) => (
            <strong key={label}>{label}</strong>
          ))}
        />
      )}
      {scope.type === "project" && scope.root && <ProjectRoot root={scope.root} />}
      <MetadataList
        items={[
          formatRuleScope(scope, currentMember.id),
          machineName && escapeHiddenCharacters(machineName),
          isFromFile && "From the policy file",
          createdBy.name,
          <RelativeTime key="at" at={createdAt} />,
        ]}
      />
      <MetadataList
        items={
          rule.useCount === undefined
            ? ["Usage is unavailable"]
            : lastUsedAt === undefined
              ? ["No use in History"]
              : [
                  `Used ${formatCount(rule.useCount, "time")}`,
                  <Fragment key="at">
                    Last used <RelativeTime at={lastUsedAt} />
                  </Fragment>,
                ]
        }
      />
    </ListRow>
  );
}
