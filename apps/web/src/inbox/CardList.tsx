import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { useState } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { ErrorBoundary } from "../app/ErrorBoundary.tsx";
import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import { Button } from "../ui/Button.tsx";
import { checkBatchItems } from "./batchSelection.ts";
import { CompactRow } from "./CompactRow.tsx";
import { DepartedItem } from "./DepartedItem.tsx";
import type { InboxRow, ItemGroup } from "./inboxRows.ts";
import { setCursor } from "./inboxStore.ts";
import { useAnchoredVirtualizer } from "./useAnchoredVirtualizer.ts";
import { useListCursor } from "./useListCursor.ts";
import { useStableRows } from "./useStableRows.ts";

/** `cards` has full cards. `split` and `selection` have compact rows, with checkboxes. */
export type ListMode = "cards" | "split" | "selection";

const ESTIMATED_CARD_HEIGHT_PX = 220;
const ESTIMATED_COMPACT_ROW_HEIGHT_PX = 86;

const GroupHeader = ({ group, canSelect }: { group: ItemGroup; canSelect: boolean }) => (
  <div className="group-header">
    <h2 className="truncate">{escapeHiddenCharacters(group.label)}</h2>
    <span className="muted small grow">{group.items.length}</span>
    {canSelect && (
      <Button
        variant="quiet"
        aria-label={`Select all in ${group.label}`}
        onClick={() => checkBatchItems(group.items)}
      >
        Select
      </Button>
    )}
  </div>
);

interface CardListProps {
  rows: readonly InboxRow[];
  mode: ListMode;
  /** Identifies the filter and grouping. Remount the list when it or `mode` changes. */
  viewKey: string;
}

/** A virtualized list, which renders the rows near the viewport and the row at the cursor. */
export function CardList({ rows: sourceRows, mode, viewKey }: CardListProps) {
  const { canAct } = useCurrentMember();
  const [listElement, setListElement] = useState<HTMLElement | null>(null);
  const { rows, deferredCount, applyChanges } = useStableRows(sourceRows, listElement);
  const { cursor, cursorIndex } = useListCursor(rows, listElement);
  const { virtualizer, scrollMargin } = useAnchoredVirtualizer({
    rows,
    listElement,
    viewKey,
    cursorIndex,
    estimatedRowHeight:
      mode === "cards" ? ESTIMATED_CARD_HEIGHT_PX : ESTIMATED_COMPACT_ROW_HEIGHT_PX,
  });
  const cursorOrigin = cursor?.isSetByUser ? "user" : "app";

  function renderRow(row: InboxRow) {
    if (row.kind === "group")
      return <GroupHeader group={row} canSelect={canAct && mode !== "cards"} />;
    if (row.kind === "placeholder") return <DepartedItem item={row.item} onClear={applyChanges} />;
    return mode === "cards" ? row.renderCard() : <CompactRow item={row} mode={mode} />;
  }

  return (
    <>
      <ol
        ref={setListElement}
        className="inbox"
        data-mode={mode}
        aria-label="Waiting for you"
        style={{ height: virtualizer.getTotalSize() }}
      >
        {virtualizer.getVirtualItems().map(({ key, index, start }) => {
          const row = rows[index] as InboxRow;
          const selectRow = () => row.kind === "item" && setCursor(row.id, true);
          return (
            // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the events bubble from controls
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              data-cursor={index === cursorIndex ? cursorOrigin : undefined}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              style={{
                top: start - scrollMargin,
                height: row.kind === "placeholder" ? row.height : undefined,
              }}
              // A focus event would not do, because the app and closing dialogs also move the focus.
              onClick={selectRow}
              onKeyUp={(event) => event.key === "Tab" && selectRow()}
            >
              <ErrorBoundary>{renderRow(row)}</ErrorBoundary>
            </li>
          );
        })}
      </ol>
      {deferredCount > 0 && (
        <Button className="button deferred-items" variant="primary" onClick={applyChanges}>
          Show {formatCount(deferredCount, "new request")}
        </Button>
      )}
    </>
  );
}
