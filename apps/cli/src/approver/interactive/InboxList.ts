import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { formatPreview, getRiskStyle } from "../display/layOutApproval.ts";
import { createClippedRow, type Row } from "../display/rows.ts";
import type { ScreenSize } from "./runScreen.ts";

/** The list of waiting requests. Only a key changes which request is selected. */
export class InboxList {
  /** In order of arrival, so that a new request moves no row. */
  readonly #approvals = new Map<string, PendingApproval>();
  selectedId: string | undefined;

  get size() {
    return this.#approvals.size;
  }

  /** Applies `queue`, and returns whether it has a new request. */
  update(queue: ReadonlyMap<string, PendingApproval>) {
    for (const id of this.#approvals.keys()) if (!queue.has(id)) this.#approvals.delete(id);
    if (this.selectedId && !queue.has(this.selectedId)) this.selectedId = undefined;
    const previousSize = this.size;
    for (const [id, approval] of queue) this.#approvals.set(id, approval);
    return this.size > previousSize;
  }

  moveSelection(distance: number) {
    const ids = [...this.#approvals.keys()];
    const index = this.selectedId ? ids.indexOf(this.selectedId) + distance : 0;
    this.selectedId = ids[index] ?? this.selectedId;
  }

  render({ width, height }: ScreenSize): Row[] {
    const approvals = [...this.#approvals.values()];
    const selectedIndex = approvals.findIndex(
      ({ checkpointId }) => checkpointId === this.selectedId,
    );
    const start = Math.max(selectedIndex - height + 1, 0);
    return approvals.slice(start, start + height).map((approval) => {
      const isSelected = approval.checkpointId === this.selectedId;
      const text = `${isSelected ? ">" : " "} ${formatPreview(approval)}`;
      return createClippedRow(text, width, isSelected ? "inverse" : getRiskStyle(approval));
    });
  }
}
