import { POLICY_SECTIONS } from "@holdpoint/contract/approval/policy/PolicyFile";
import type {
  ApplyPolicyRequest,
  PolicyRequest,
} from "@holdpoint/contract/approval/policy/PolicyFileApi";
import type { PolicyChange, PolicyPlan } from "@holdpoint/contract/approval/policy/PolicyPlan";
import { listGroupNames } from "@holdpoint/contract/approval/quorum/requirements";
import { MAX_RULES } from "@holdpoint/contract/approval/rule/Rule";
import { createApiError } from "@holdpoint/contract/core/ApiError";
import { MemberKind } from "../../../account/member/memberMachine.ts";
import type { DomainEvent } from "../../../core/commit.ts";
import { hashCanonicalJson } from "../../../core/digest.ts";
import { acceptCommand, type Aggregate, type Command } from "../../../core/entity.ts";
import { type RuleEntity, RuleKind } from "../../rule/ruleMachine.ts";
import { POLICY_ID, type PolicyApplied } from "../policyMachine.ts";
import { checkRuleGroups } from "./checkRuleGroups.ts";
import { diffItems } from "./diffItems.ts";
import { listFileItems } from "./listFileItems.ts";
import { listCurrentItems, listDistinctItems } from "./policyItems.ts";
import { ReferenceResolver } from "./ReferenceResolver.ts";

const stalePlanError = createApiError(
  "conflict",
  "The account's policy changed after the difference was computed, so nothing was applied. Review the difference again.",
);

/**
 * Without `prune`, a rule from Settings is never removed, and an equal rule of the file is not added
 * next to it. An item whose hash is its rule id matches nothing, so it is removed or replaced.
 */
function diffRules(
  { fileRules, settingsRules }: ReturnType<typeof listCurrentItems>,
  fileItems: ReturnType<typeof listFileItems>["rules"],
  prune: boolean,
) {
  const fileHashes = new Set(fileItems?.map(({ hash }) => hash));
  const keptItems =
    prune && fileItems ? [] : settingsRules.filter(({ isEffective }) => isEffective);
  const currentItems = [
    ...fileRules.map((item) =>
      item.isEffective
        ? item
        : {
            ...item,
            hash: item.ruleId,
            note: `had no effect, because ${item.authorName} can no longer approve`,
          },
    ),
    ...(prune
      ? settingsRules.map((item) => ({
          ...item,
          hash: item.ruleId,
          note: `made in Settings or through the API by ${item.authorName}`,
        }))
      : keptItems.filter(({ hash }) => fileHashes.has(hash))),
  ];
  const unlistedItems = fileItems ? keptItems.filter(({ hash }) => !fileHashes.has(hash)) : [];
  return {
    ...diffItems("rules", currentItems, fileItems),
    keptRules: listDistinctItems(unlistedItems).map(({ entry }) => entry),
  };
}

const collectKeys = (items: readonly { key: string }[]) => new Set(items.map(({ key }) => key));

const listEvents = (...itemLists: (readonly { events: readonly DomainEvent[] }[])[]) =>
  itemLists.flat().flatMap(({ events }) => events);

/**
 * Compares a normalized `policy` with `account`. `sessionRules` are the active rules that are stored
 * outside the account's aggregate. The rest of the result is valid only if `errors` is empty.
 */
export function planPolicy(
  account: Aggregate,
  { policy, prune = false }: PolicyRequest,
  authorId: string,
  sessionRules: readonly RuleEntity[],
) {
  const resolver = new ReferenceResolver(account);
  const current = listCurrentItems(account, resolver);
  const file = listFileItems(account, policy, authorId, resolver);
  const groups = diffItems("groups", current.groups, file.groups);
  const overrides = diffItems(
    "severityOverrides",
    current.severityOverrides,
    file.severityOverrides,
  );
  const exemptions = diffItems(
    "severityExemptions",
    current.severityExemptions,
    file.severityExemptions,
  );
  const rules = diffRules(current, file.rules, prune);

  const addedHashes = new Set(rules.addedItems.map(({ hash }) => hash));
  const groupIssues = checkRuleGroups(account, policy, file.groups ?? current.groups, (index) =>
    addedHashes.has(file.rules?.[index]?.hash ?? ""),
  );
  const errors = [...resolver.errors, ...groupIssues.errors];
  const removedRuleIds = new Set(rules.removedItems.map(({ ruleId }) => ruleId));
  const remainingRules = account
    .listUnsettled(RuleKind)
    .filter(({ id }) => !removedRuleIds.has(id));
  const ruleIdByGroup = new Map(
    [...remainingRules, ...sessionRules].flatMap(({ id, state }) =>
      listGroupNames(state.context).map((name) => [name, id] as const),
    ),
  );
  for (const { key: name } of groups.deletedItems.filter(({ key }) => ruleIdByGroup.has(key)))
    errors.push({
      path: ["groups"],
      message: `The group ${JSON.stringify(name)} is missing, but the rule ${ruleIdByGroup.get(name)} stays in effect and names it`,
    });
  const ruleCount = remainingRules.length + rules.addedItems.length;
  if (ruleCount > MAX_RULES)
    errors.push({
      path: ["rules"],
      message: `The account would have ${ruleCount} rules, including those that no file made; the maximum is ${MAX_RULES}`,
    });

  const changes = [groups, overrides, exemptions, rules].flatMap((diff) => diff.changes);
  const countChanges = (expectedAction: PolicyChange["action"]) =>
    changes.filter(({ action }) => action === expectedAction).length;
  const appliedEvent: PolicyApplied = {
    type: "policy.applied",
    id: POLICY_ID,
    addedCount: countChanges("add"),
    changedCount: countChanges("change"),
    removedCount: countChanges("remove"),
    addedOverrides: overrides.addedItems.map(({ entry }) => entry),
    removedOverrides: overrides.removedItems.map(({ entry }) => entry),
  };
  const events = listEvents(
    groups.addedItems,
    exemptions.addedItems,
    rules.addedItems,
    rules.removedItems,
    exemptions.removedItems,
    groups.deletedItems,
  );
  const plan: PolicyPlan = {
    planHash: hashCanonicalJson([changes, events.map(({ id }) => id)]),
    changes,
    omittedSections: POLICY_SECTIONS.filter((section) => !policy[section]),
    keptRules: rules.keptRules,
    cardRuleCount: current.cardRuleCount,
    warnings: [...resolver.warnings, ...groupIssues.warnings],
  };
  return {
    errors,
    plan,
    appliedEvent,
    events,
    addedRules: rules.addedItems.map(({ ruleId, terms }) => ({ ruleId, ...terms })),
    removedRuleIds,
    /** The overrides once the file is applied. */
    severityOverrides: (file.severityOverrides ?? current.severityOverrides).map(
      ({ entry }) => entry,
    ),
    exemptionKeys: {
      before: collectKeys(current.severityExemptions),
      after: collectKeys(file.severityExemptions ?? current.severityExemptions),
    },
  };
}

export type PlannedPolicy = ReturnType<typeof planPolicy>;

/**
 * Applies a normalized policy if its difference is still `request.planHash`. Replies with the ids
 * of the changed entities, of which there are none if there is no difference.
 */
export const applyPolicy =
  (request: ApplyPolicyRequest, sessionRules: readonly RuleEntity[]): Command<string[]> =>
  (account, { by }) => {
    const author = account.get(MemberKind, by.id)?.state;
    if (author?.value !== "active" || author.context.role !== "owner")
      return createApiError("forbidden", "Only an owner can apply a policy file.");
    const { errors, plan, appliedEvent, events } = planPolicy(
      account,
      request,
      by.id,
      sessionRules,
    );
    if (errors.length > 0) return stalePlanError;
    if (plan.changes.length === 0) return acceptCommand([]);
    if (plan.planHash !== request.planHash) return stalePlanError;
    const { fileName, fileChecksum } = request;
    const fileEvent: PolicyApplied = { ...appliedEvent, fileName, fileChecksum };
    const allEvents = [fileEvent, ...events];
    return { reply: allEvents.map(({ id }) => id), events: allEvents };
  };
