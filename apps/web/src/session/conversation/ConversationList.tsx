import { defaultRangeExtractor, type Range, useWindowVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import {
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { ErrorBoundary } from "../../app/ErrorBoundary.tsx";
import { getLayoutTop, reportLayoutChange } from "../../inbox/useLayoutShiftGuard.ts";
import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import { Button } from "../../ui/Button.tsx";
import type { ConversationRow } from "./ConversationRow.ts";
import { getFooterTop, type ScrollController } from "./ScrollController.ts";

/** Earlier rows are requested within this distance of the top. */
const PREFETCH_DISTANCE_PX = 800;
/** The cue appears from this distance to the end. */
const CUE_DISTANCE_PX = 64;
const OVERSCAN_ROW_COUNT = 8;

const ROW_FALLBACK = <p className="entry-notice">This entry could not be shown.</p>;

function estimateRowHeight(row: ConversationRow | undefined) {
  if (row?.kind === "reply") return 36 + Math.min(600, (row.entry.text?.length ?? 0) / 3);
  return row?.kind === "message" || row?.kind === "decision" ? 80 : 40;
}

interface ConversationListProps {
  rows: readonly ConversationRow[];
  controller: ScrollController;
  /** Each change scrolls to the end. */
  endRequestCount: number;
  renderRow: (row: ConversationRow) => ReactNode;
  /** Called near the top, if there are earlier rows. */
  onApproachTop?: () => void;
  /** Rendered after the last row. */
  children: ReactNode;
}

/** Renders the visible `rows`, and a cue while the end or a pending card is out of view. */
export function ConversationList(props: ConversationListProps) {
  const { rows, controller, endRequestCount, renderRow, onApproachTop, children } = props;
  const listRef = useRef<HTMLOListElement>(null);
  const endRef = useRef<HTMLDivElement>(null);
  const [listTop, setListTop] = useState(0);
  const [focusedKey, setFocusedKey] = useState<string>();
  const [cue, setCue] = useState<"end" | "above" | "below">();
  const lastKey = rows.at(-1)?.key;
  const [seenKey, setSeenKey] = useState(lastKey);
  if (!cue && seenKey !== lastKey) setSeenKey(lastKey);

  // Pending cards and the focused row stay mounted, so that they keep their input and the focus.
  const retainedIndexes = useMemo(
    () =>
      rows.flatMap(({ kind, key }, index) =>
        kind === "request" || key === focusedKey ? index : [],
      ),
    [rows, focusedKey],
  );
  // oxlint-disable-next-line react/incompatible-library -- the React Compiler is not in use
  const virtualizer = useWindowVirtualizer({
    count: rows.length,
    estimateSize: (index) => estimateRowHeight(rows[index]),
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), ...retainedIndexes])].sort((a, b) => a - b),
      [retainedIndexes],
    ),
    overscan: OVERSCAN_ROW_COUNT,
    scrollMargin: listTop,
    initialOffset: () =>
      rows.reduce((sum, row) => sum + estimateRowHeight(row), 0) - innerHeight / 2,
    // "end" anchors the first visible row by its key. The threshold disables following the end.
    anchorTo: controller.isInControl ? "start" : "end",
    scrollEndThreshold: Number.NEGATIVE_INFINITY,
  });
  virtualizer.shouldAdjustScrollPositionOnItemSizeChange = ({ key, start, end }) => {
    const scrollOffset = virtualizer.scrollOffset ?? 0;
    // Prepended rows fill the top `listTop` pixels of the viewport, which the first row was below.
    const isAbove = virtualizer.itemSizeCache.has(key)
      ? end <= scrollOffset
      : start < scrollOffset + listTop - 1;
    if (isAbove) reportLayoutChange();
    return isAbove && !controller.isInControl;
  };

  function findHiddenCard() {
    const footerTop = getFooterTop();
    const boxes = Array.from(
      listRef.current?.querySelectorAll("[data-kind=request]") ?? [],
      (row) => ({
        row,
        box: row.getBoundingClientRect(),
      }),
    );
    const isAbove = ({ bottom }: DOMRect) => bottom < CUE_DISTANCE_PX;
    // The cue would cover the buttons of a visible card.
    if (
      boxes.some(
        ({ box }) =>
          !isAbove(box) && box.top < footerTop && box.bottom > footerTop - CUE_DISTANCE_PX,
      )
    )
      return "covered";
    const hidden = boxes.find(({ box }) => isAbove(box) || box.top >= footerTop);
    return hidden && { row: hidden.row, isAbove: isAbove(hidden.box) };
  }

  const updateScroll = useEffectEvent(() => {
    if (!listRef.current) return;
    controller.updateScroll(listRef.current);
    setListTop(getLayoutTop(listRef.current));
    const hiddenCard = findHiddenCard();
    const distancePx = document.documentElement.scrollHeight - innerHeight - scrollY;
    if (hiddenCard === "covered") setCue(undefined);
    else if (hiddenCard) setCue(hiddenCard.isAbove ? "above" : "below");
    else setCue(distancePx > CUE_DISTANCE_PX ? "end" : undefined);
    if (scrollY < PREFETCH_DISTANCE_PX) onApproachTop?.();
  });

  useLayoutEffect(() => controller.resumeIfAtEnd(), [controller, lastKey]);
  useLayoutEffect(() => {
    if (listRef.current) controller.scrollToEnd(listRef.current);
  }, [controller, endRequestCount]);
  useLayoutEffect(() => updateScroll());
  useEffect(() => {
    const abortController = new AbortController();
    const observer = new ResizeObserver(() => updateScroll());
    for (const element of document.querySelectorAll("main > *, .security-alerts"))
      observer.observe(element);
    for (const type of ["scroll", "resize"])
      addEventListener(type, () => updateScroll(), { signal: abortController.signal });
    return () => {
      observer.disconnect();
      abortController.abort();
    };
  }, []);

  function followCue() {
    const hiddenCard = findHiddenCard();
    if (typeof hiddenCard === "object") {
      reportLayoutChange();
      hiddenCard.row.scrollIntoView({ block: "center" });
      hiddenCard.row.querySelector("article")?.focus({ preventScroll: true });
    } else if (listRef.current) {
      controller.scrollToEnd(listRef.current);
      // The cue is about to be removed, which would drop the focus.
      endRef.current?.focus({ preventScroll: true });
    }
  }

  const requestCount = retainedIndexes.filter((index) => rows[index]?.kind === "request").length;
  const endLabel = seenKey === lastKey ? "Latest" : "New messages";
  return (
    <>
      <ol
        ref={listRef}
        className="conversation-list"
        style={{ height: virtualizer.getTotalSize() }}
      >
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const row = rows[index];
          return (
            row && (
              <li
                key={row.key}
                ref={virtualizer.measureElement}
                aria-posinset={index + 1}
                aria-setsize={rows.length}
                data-index={index}
                data-kind={row.kind}
                data-depth={row.depth && Math.min(row.depth, 2)}
                style={{ top: start - listTop }}
                onFocusCapture={() => setFocusedKey(row.key)}
              >
                <ErrorBoundary fallback={ROW_FALLBACK}>{renderRow(row)}</ErrorBoundary>
              </li>
            )
          );
        })}
      </ol>
      <div ref={endRef} className="conversation-end stack" tabIndex={-1}>
        {children}
      </div>
      <div className="conversation-cue">
        {cue && (
          <Button
            icon={cue === "above" ? ArrowUp : ArrowDown}
            variant={cue === "end" && seenKey === lastKey ? undefined : "primary"}
            onClick={followCue}
          >
            {cue === "end" ? endLabel : `${formatCount(requestCount, "request")} waiting`}
          </Button>
        )}
      </div>
    </>
  );
}
