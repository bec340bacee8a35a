import type { PolicySection } from "@holdpoint/contract/approval/policy/PolicyFile";
import type { PolicyChange } from "@holdpoint/contract/approval/policy/PolicyPlan";
import { listDistinctItems, type PolicyItem } from "./policyItems.ts";

function createChange<Item extends PolicyItem<PolicySection>>(
  section: PolicySection,
  before: Item | undefined,
  after: Item | undefined,
): PolicyChange {
  const note = before?.note ?? after?.note;
  return {
    section,
    action: before && after ? "change" : after ? "add" : "remove",
    ...(before && { before: before.entry }),
    ...(after && { after: after.entry }),
    ...(note && { note }),
  };
}

/** Compares one section. If `fileItems` is undefined, the file omits it and nothing changes. */
export function diffItems<
  Section extends PolicySection,
  Current extends PolicyItem<Section>,
  Proposed extends PolicyItem<Section>,
>(section: Section, currentItems: readonly Current[], fileItems: readonly Proposed[] | undefined) {
  const [currentHashes, fileHashes] = [currentItems, fileItems ?? currentItems].map(
    (items) => new Set(items.map(({ hash }) => hash)),
  );
  const removedItems = currentItems.filter(({ hash }) => !fileHashes?.has(hash));
  const addedItems = listDistinctItems(fileItems ?? []).filter(
    ({ hash }) => !currentHashes?.has(hash),
  );
  const unpairedItemsByKey = Map.groupBy(removedItems, ({ key }) => key);
  const pairs = addedItems.map(
    (after) => [unpairedItemsByKey.get(after.key)?.pop(), after] as const,
  );
  const deletedItems = [...unpairedItemsByKey.values()].flat() as Current[];
  return {
    addedItems,
    removedItems,
    /** The removed items that no added item replaces. */
    deletedItems,
    changes: [
      ...pairs.map(([before, after]) => createChange<PolicyItem<Section>>(section, before, after)),
      ...deletedItems.map((before) => createChange(section, before, undefined)),
    ],
  };
}
