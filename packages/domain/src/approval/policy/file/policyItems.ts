import { canLowerSeverity } from "@holdpoint/call-analysis/risk/severityOverrides";
import type { SeverityOverride } from "@holdpoint/contract/approval/policy/Policy";
import type { PolicyEntry, PolicySection } from "@holdpoint/contract/approval/policy/PolicyFile";
import { extractRequirement } from "@holdpoint/contract/approval/quorum/requirements";
import type { RuleDefinition } from "@holdpoint/contract/approval/rule/Rule";
import { GroupKind } from "../../../account/group/groupMachine.ts";
import { MachineKind } from "../../../account/machine/machineMachine.ts";
import type { DomainEvent } from "../../../core/commit.ts";
import { hashCanonicalJson } from "../../../core/digest.ts";
import type { Aggregate } from "../../../core/entity.ts";
import { isFileRuleId } from "../../rule/fileRuleIds.ts";
import { type RuleEntity, RuleKind } from "../../rule/ruleMachine.ts";
import { isRuleEffective } from "../../rule/ruleScopes.ts";
import { ExemptionKind } from "../exemptionMachine.ts";
import { listSeverityOverrides } from "../policyMachine.ts";
import type { ReferenceResolver } from "./ReferenceResolver.ts";

/** One entry of the account's policy or of a file, in a form in which the two can be compared. */
export interface PolicyItem<Section extends PolicySection> {
  /** Items with equal hashes have the same effect. */
  readonly hash: string;
  /** A removed and an added item with equal keys are one change. */
  readonly key: string;
  readonly entry: PolicyEntry<Section>;
  /** The events that remove an item of the account, or add an item of a file. */
  readonly events: readonly DomainEvent[];
  readonly note?: string;
}

export type GroupItem = PolicyItem<"groups"> & { readonly memberIds: readonly string[] };

export function createGroupItem(
  resolver: ReferenceResolver,
  name: string,
  memberIds: readonly string[],
  events: readonly DomainEvent[],
): GroupItem {
  const sortedIds = memberIds.toSorted();
  const members = sortedIds.map((id) => resolver.toReference("member", id));
  return {
    hash: JSON.stringify([name, sortedIds]),
    key: name,
    entry: { name, members },
    events,
    memberIds,
  };
}

export const createOverrideItem = (entry: SeverityOverride): PolicyItem<"severityOverrides"> => ({
  hash: hashCanonicalJson(entry),
  key: hashCanonicalJson(entry.matcher),
  entry,
  events: [],
});

export const addLoweringNote = (item: PolicyItem<"severityOverrides">) =>
  canLowerSeverity(item.entry)
    ? { ...item, note: "also lowers the calls that it covers, even from severity 5" }
    : item;

export const getExemptionKey = (machineId: string, root?: string) =>
  JSON.stringify([machineId, root]);

export function createExemptionItem(
  resolver: ReferenceResolver,
  { machineId, root }: { machineId: string; root: string },
  events: readonly DomainEvent[],
): PolicyItem<"severityExemptions"> {
  const key = getExemptionKey(machineId, root);
  return {
    hash: key,
    key,
    entry: { machine: resolver.toReference("machine", machineId), root },
    events,
  };
}

/** The result has no `events`. `terms` in the result has only the fields that are not defaults. */
export function createRuleItem(resolver: ReferenceResolver, definition: RuleDefinition) {
  const { effect, matcher, scope } = definition;
  const requirement = extractRequirement(definition);
  const policyScope = resolver.toPolicyScope(scope);
  const key = hashCanonicalJson({ effect, matcher, scope });
  return {
    hash: requirement ? hashCanonicalJson([key, requirement]) : key,
    key,
    // `matcher` is last, so that an exported entry that is truncated is invalid.
    entry: { effect, ...(policyScope && { scope: policyScope }), ...requirement, matcher },
    terms: { effect, matcher, scope, ...requirement },
  };
}

/** "Always allow" on a card makes such rules. The log does not distinguish them from an owner's. */
const isCardRule = ({ id, state: { context } }: RuleEntity) =>
  !isFileRuleId(id) && context.effect === "allow" && context.scope.type !== "account";

/** Lists the account's policy. `settingsRules` were made in Settings or through the API. */
export function listCurrentItems(account: Aggregate, resolver: ReferenceResolver) {
  const rules = account.listUnsettled(RuleKind);
  const ruleItems = rules
    .filter((rule) => !isCardRule(rule))
    .map((rule) => ({
      ...createRuleItem(resolver, rule.state.context),
      events: [{ type: "rule.revoked", id: rule.id }] satisfies DomainEvent[],
      ruleId: rule.id,
      authorName: rule.state.context.createdBy.name,
      isEffective: isRuleEffective(account, rule),
    }));
  return {
    groups: account
      .listUnsettled(GroupKind)
      .map(({ id, state: { context } }) =>
        createGroupItem(resolver, context.name, context.memberIds, [{ type: "group.deleted", id }]),
      ),
    severityOverrides: listSeverityOverrides(account).map(createOverrideItem),
    severityExemptions: account
      .listUnsettled(ExemptionKind)
      .filter(
        ({ state }) => account.get(MachineKind, state.context.machineId)?.state.value === "active",
      )
      .map(({ id, state }) =>
        createExemptionItem(resolver, state.context, [{ type: "exemption.revoked", id }]),
      ),
    fileRules: ruleItems.filter(({ ruleId }) => isFileRuleId(ruleId)),
    settingsRules: ruleItems.filter(({ ruleId }) => !isFileRuleId(ruleId)),
    cardRuleCount: rules.length - ruleItems.length,
  };
}

export const listDistinctItems = <Item extends { readonly hash: string }>(
  items: readonly Item[],
) => [...new Map(items.map((item) => [item.hash, item])).values()];
