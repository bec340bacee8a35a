import { type ReactNode, Suspense, useEffect } from "react";
import { useLocation } from "wouter";
import { create } from "zustand";
import { ErrorBoundary, LoadFailure } from "../app/ErrorBoundary.tsx";
import { DoneButton, Sheet } from "./Sheet.tsx";
import { useShortcutBlocker } from "./useShortcutBlocker.ts";

interface HostedSheet {
  readonly id: number;
  readonly element: ReactNode;
}

const useSheetStore = create<{ sheets: readonly HostedSheet[] }>(() => ({ sheets: [] }));
let nextSheetId = 0;

const closeAllSheets = () => useSheetStore.setState({ sheets: [] });

/**
 * Mounts the sheet that `renderSheet` returns at the app's root, so that it outlives the card or
 * row that opened it. Its props are fixed at this call. It closes on `onClose` or on navigation,
 * and `onClosed` is then called.
 */
export function openSheet(renderSheet: (onClose: () => void) => ReactNode, onClosed?: () => void) {
  const id = nextSheetId++;
  const onClose = () =>
    useSheetStore.setState(({ sheets }) => ({ sheets: sheets.filter((sheet) => sheet.id !== id) }));
  const fallback = (
    <Sheet title="Error" onClose={onClose}>
      <LoadFailure />
      <DoneButton onClose={onClose} />
    </Sheet>
  );
  const element = (
    <ErrorBoundary key={id} fallback={fallback}>
      <Suspense>{renderSheet(onClose)}</Suspense>
    </ErrorBoundary>
  );
  useSheetStore.setState(({ sheets }) => ({ sheets: [...sheets, { id, element }] }));
  const unsubscribe = useSheetStore.subscribe(({ sheets }) => {
    if (sheets.some((sheet) => sheet.id === id)) return;
    unsubscribe();
    onClosed?.();
  });
}

export function SheetHost() {
  const { sheets } = useSheetStore();
  const [location] = useLocation();
  // This includes the time in which a lazily loaded sheet is not yet mounted.
  useShortcutBlocker(sheets.length > 0);
  useEffect(() => closeAllSheets, [location]);
  return sheets.map(({ element }) => element);
}
