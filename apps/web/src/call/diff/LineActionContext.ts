import { createContext, type ReactNode } from "react";
import type { DiffLine } from "@holdpoint/client/presentation/diff/FileDiff";

export interface LineAction {
  /** Returns the accessible name of the line's button, or undefined for no button. */
  readonly findLabel: (line: DiffLine) => string | undefined;
  readonly onSelect: (line: DiffLine) => void;
  /** Rendered below the line. */
  readonly renderAnnotation: (line: DiffLine) => ReactNode;
}

/** Adds a button and an annotation to the lines of the diff viewers that it encloses. */
export const LineActionContext = createContext<LineAction | undefined>(undefined);
