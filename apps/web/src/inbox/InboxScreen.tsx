import { Columns2, Keyboard, Rows3 } from "lucide-react";
import { useEffect, useMemo, useState, useSyncExternalStore } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { RecoveryCodePrompt } from "../security/RecoveryCodePrompt.tsx";
import { SetupPrompt } from "../setup/SetupPrompt.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { PageLayout } from "../ui/layout.tsx";
import { Spinner } from "../ui/QueryBoundary.tsx";
import { useSheet } from "../ui/useSheet.ts";
import { AwaitingOthers } from "./AwaitingOthers.tsx";
import { BatchBar } from "./BatchBar.tsx";
import { CardList } from "./CardList.tsx";
import { DetailPane } from "./DetailPane.tsx";
import { EmptyInbox } from "./EmptyInbox.tsx";
import { filterItems, toInboxRows } from "./inboxRows.ts";
import { setChecked, useInboxPreferences, useInboxStore } from "./inboxStore.ts";
import { FilterNotice, InboxToolbar } from "./InboxToolbar.tsx";
import { useQueueStore } from "./queueStore.ts";
import { ShortcutsSheet, useKeyboardShortcuts } from "./shortcuts.tsx";
import { UnreadUpdates } from "./UnreadUpdates.tsx";
import type { InboxItem } from "./InboxItem.ts";
import { useInboxItems } from "./useInboxItems.tsx";

const MIN_ITEMS_FOR_TOOLS = 5;
const MIN_ITEMS_FOR_SPLIT = 8;
const NO_ITEMS: readonly InboxItem[] = [];

const wideViewportQuery = matchMedia("(width >= 1100px)");

function subscribeToViewport(onChange: () => void) {
  wideViewportQuery.addEventListener("change", onChange);
  return () => wideViewportQuery.removeEventListener("change", onChange);
}

/**
 * Selects the controls and layout for `itemCount` items. The tools stay until the inbox is empty,
 * and an arrival never changes the layout, because either change would move the cards.
 */
function useInboxLayout(itemCount: number) {
  const isQueueLoaded = useQueueStore(({ approvals }) => approvals !== undefined);
  const isWide = useSyncExternalStore(subscribeToViewport, () => wideViewportQuery.matches);
  const preferredLayout = useInboxPreferences(({ layout }) => layout);
  const [initialCount, setInitialCount] = useState(useInboxStore.getState().initialItemCount);
  useEffect(() => useInboxStore.setState({ initialItemCount: initialCount }), [initialCount]);
  const [hasTools, setHasTools] = useState(false);
  if (isQueueLoaded && initialCount === undefined) setInitialCount(itemCount);
  if (hasTools ? itemCount === 0 : itemCount >= MIN_ITEMS_FOR_TOOLS) setHasTools(!hasTools);
  const defaultLayout = (initialCount ?? 0) >= MIN_ITEMS_FOR_SPLIT ? "split" : "cards";
  const isSplit = isWide && itemCount > 0 && (preferredLayout ?? defaultLayout) === "split";
  return { hasTools, canSplit: isWide && (hasTools || isSplit), isSplit };
}

export function InboxScreen() {
  const { canAct } = useCurrentMember();
  const allItems = useInboxItems();
  const loadedItems = useMemo(() => allItems?.filter((item) => !item.isAwaitingOthers), [allItems]);
  const otherItems = allItems?.filter((item) => item.isAwaitingOthers) ?? NO_ITEMS;
  const items = loadedItems ?? NO_ITEMS;
  const filter = useInboxStore((state) => state.filter);
  const isSelecting = useInboxStore(({ checkedIds }) => canAct && checkedIds !== undefined);
  const { hasTools, canSplit, isSplit } = useInboxLayout(items.length);
  const groupBy = useInboxPreferences((state) => (hasTools ? state.groupBy : undefined));
  const matchingItems = useMemo(() => filterItems(items, filter), [items, filter]);
  const rows = useMemo(() => toInboxRows(matchingItems, groupBy), [matchingItems, groupBy]);
  const isFiltered = matchingItems !== items;
  const mode = isSplit ? "split" : isSelecting ? "selection" : "cards";
  const viewKey = JSON.stringify([filter, groupBy]);

  const isEmpty = loadedItems?.length === 0;
  useEffect(() => {
    // A leftover filter or selection would hide the next card, or its buttons.
    if (isEmpty) useInboxStore.setState({ filter: {}, checkedIds: undefined });
  }, [isEmpty]);

  const sheet = useSheet<"shortcuts">();
  useKeyboardShortcuts((key) => {
    if (key === "?") sheet.createOpenHandler("shortcuts")();
    if (key === "/") document.querySelector<HTMLElement>(".inbox-toolbar input")?.focus();
  });

  return (
    <PageLayout
      title="Inbox"
      actions={
        <>
          {canAct && hasTools && !isSelecting && (
            <Button variant="quiet" onClick={() => setChecked([], true)}>
              Select
            </Button>
          )}
          {canSplit && (
            <IconButton
              label={isSplit ? "Card view" : "Split view"}
              icon={isSplit ? Rows3 : Columns2}
              onClick={() => useInboxPreferences.setState({ layout: isSplit ? "cards" : "split" })}
            />
          )}
          <span className="keyboard-only">
            <IconButton
              label="Keyboard shortcuts"
              icon={Keyboard}
              onClick={sheet.createOpenHandler("shortcuts")}
            />
          </span>
        </>
      }
    >
      {items.length === 0 ? (
        loadedItems ? (
          otherItems.length === 0 && <EmptyInbox />
        ) : (
          <Spinner />
        )
      ) : (
        <>
          {(hasTools || isFiltered) && <InboxToolbar items={items} />}
          {isFiltered && <FilterNotice {...{ items, matchingItems }} />}
          {matchingItems.length === 0 && <p className="muted no-matches">No request matches.</p>}
          <div key={viewKey + mode} className={isSplit ? "split-view" : undefined}>
            <CardList {...{ rows, mode, viewKey }} />
            {isSplit && <DetailPane rows={rows} />}
          </div>
        </>
      )}
      <AwaitingOthers items={otherItems} />
      <UnreadUpdates />
      <SetupPrompt />
      <RecoveryCodePrompt />
      {isSelecting && items.length > 0 && <BatchBar items={matchingItems} />}
      {sheet.openSheetName && <ShortcutsSheet onClose={sheet.onClose} />}
    </PageLayout>
  );
}
