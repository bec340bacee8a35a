import { useState } from "react";
import { ErrorBoundary } from "../app/ErrorBoundary.tsx";
import { Button } from "../ui/Button.tsx";
import { Section } from "../ui/layout.tsx";
import type { InboxItem } from "./InboxItem.ts";

const PAGE_SIZE = 10;

/** Lists the pending calls that the current member has voted on, or may not vote on. */
export function AwaitingOthers({ items }: { items: readonly InboxItem[] }) {
  const [visibleCount, setVisibleCount] = useState(PAGE_SIZE);
  if (items.length === 0) return null;
  return (
    <Section title={`Waiting for others (${items.length})`}>
      {items.slice(0, visibleCount).map(({ id, renderCard }) => (
        <ErrorBoundary key={id}>{renderCard()}</ErrorBoundary>
      ))}
      {items.length > visibleCount && (
        <Button onClick={() => setVisibleCount(visibleCount + PAGE_SIZE)}>Show more</Button>
      )}
    </Section>
  );
}
