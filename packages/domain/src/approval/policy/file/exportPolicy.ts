import type { PolicyEntry, PolicyFile } from "@holdpoint/contract/approval/policy/PolicyFile";
import { Order } from "effect";
import { stringify } from "safe-stable-stringify";
import type { Aggregate } from "../../../core/entity.ts";
import { listCurrentItems, listDistinctItems } from "./policyItems.ts";
import { ReferenceResolver } from "./ReferenceResolver.ts";

/** Restrictions come first, so that a truncated file loses allow rules before it loses deny rules. */
const EFFECT_ORDER = ["deny", "ask", "allow"];

const getRuleSortKey = ({ effect, matcher, ...fields }: PolicyEntry<"rules">) =>
  stringify([EFFECT_ORDER.indexOf(effect), matcher.toolName, matcher, fields]);

/** The order depends only on the entries, so that two exports can be compared line by line. */
const listSortedEntries = <Entry>(
  items: readonly { readonly hash: string; readonly entry: Entry }[],
  getSortKey: (entry: Entry) => string | undefined,
) =>
  listDistinctItems(items)
    .map(({ entry }) => ({ entry, sortKey: getSortKey(entry) ?? "" }))
    .toSorted((a, b) => Order.String(a.sortKey, b.sortKey))
    .map(({ entry }) => entry);

/** Returns the account's policy, without the rules that were made from cards. */
export function exportPolicy(account: Aggregate): Required<PolicyFile> {
  const current = listCurrentItems(account, new ReferenceResolver(account));
  const rules = [...current.fileRules, ...current.settingsRules];
  return {
    groups: listSortedEntries(current.groups, ({ name }) => name),
    severityOverrides: listSortedEntries(current.severityOverrides, ({ matcher }) =>
      stringify(matcher),
    ),
    severityExemptions: listSortedEntries(current.severityExemptions, ({ root, machine }) =>
      stringify([root, machine]),
    ),
    rules: listSortedEntries(
      rules.filter(({ isEffective }) => isEffective),
      getRuleSortKey,
    ),
  };
}
