import type { PolicyFile } from "@holdpoint/contract/approval/policy/PolicyFile";
import { basename } from "node:path/posix";
import { listGroupUpdateEvents } from "../../../account/group/groupCommands.ts";
import type { Aggregate } from "../../../core/entity.ts";
import { deriveFileRuleId } from "../../rule/fileRuleIds.ts";
import { type RuleEvent, RuleKind, type RuleMade } from "../../rule/ruleMachine.ts";
import { createExemptionEvent } from "../exemptionCommands.ts";
import {
  addLoweringNote,
  createExemptionItem,
  createGroupItem,
  createOverrideItem,
  createRuleItem,
} from "./policyItems.ts";
import type { ReferenceResolver } from "./ReferenceResolver.ts";

/**
 * Resolves the entries of a normalized `policy`, as applied by the member `authorId`. An omitted
 * section is undefined. The result is valid only if `resolver` has no errors afterwards.
 */
export function listFileItems(
  account: Aggregate,
  policy: PolicyFile,
  authorId: string,
  resolver: ReferenceResolver,
) {
  return {
    groups: policy.groups?.map(({ name, members }, index) => {
      const memberIds = members.map((member, memberIndex) =>
        resolver.resolveId("member", member, ["groups", index, "members", memberIndex]),
      );
      // An unresolved member has the id "", and still counts, so that it causes only one error.
      const distinctIds = memberIds.filter(
        (id, idIndex) => !id || memberIds.indexOf(id) === idIndex,
      );
      return createGroupItem(
        resolver,
        name,
        distinctIds,
        listGroupUpdateEvents(account, name, distinctIds),
      );
    }),
    severityOverrides: policy.severityOverrides?.map(createOverrideItem).map(addLoweringNote),
    severityExemptions: policy.severityExemptions?.map(({ machine, root }, index) => {
      const path = ["severityExemptions", index, "machine"];
      const machineId = resolver.resolveId("machine", machine, path);
      const project = { machineId, project: basename(root) || root, root };
      return createExemptionItem(resolver, project, [createExemptionEvent(account, project)]);
    }),
    rules: policy.rules?.map((entry, index) => {
      const scope = resolver.resolveScope(entry.scope, ["rules", index, "scope"]);
      const item = createRuleItem(resolver, { ...entry, scope });
      const id = deriveFileRuleId(account.key, authorId, item.hash);
      const event: RuleMade | RuleEvent = account.get(RuleKind, id)
        ? { type: "rule.remade", id }
        : { type: "rule.made", id, terms: item.terms };
      return { ...item, ruleId: id, events: [event] };
    }),
  };
}
