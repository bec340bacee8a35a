import { SendHorizontal } from "lucide-react";
import { useEffect } from "react";
import { useLocation } from "wouter";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import { Button } from "../ui/Button.tsx";
import { DoneButton, Sheet } from "../ui/Sheet.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import "./outbox.css";
import { OutboxList, useOutboxEntries } from "./OutboxList.tsx";
import { runOutbox } from "./runOutbox.ts";

const openOutboxSheet = () =>
  openSheet((onClose) => (
    <Sheet
      title="Unsent messages"
      description="They are kept in this browser, and sent while the app is open and the server answers."
      onClose={onClose}
    >
      <OutboxList />
      <DoneButton onClose={onClose} />
    </Sheet>
  ));

/** Sends the member's outbox while it is mounted, and displays the number of unsent messages. */
export function OutboxStatus() {
  const { id } = useCurrentMember();
  const entries = useOutboxEntries();
  const [location] = useLocation();
  useEffect(() => {
    const abortController = new AbortController();
    void runOutbox(id, abortController.signal);
    return () => abortController.abort();
  }, [id]);

  // The page of a session or task lists its own unsent messages.
  if (entries.every(({ sessionId }) => location.endsWith(`/${encodeURIComponent(sessionId)}`)))
    return null;
  const hasFailure = entries.some(({ failure }) => failure);
  return (
    <aside className="outbox-status" aria-label="Outbox">
      <Button
        icon={SendHorizontal}
        variant={hasFailure ? "danger" : undefined}
        onClick={openOutboxSheet}
      >
        {formatCount(entries.length, "unsent message")}
      </Button>
    </aside>
  );
}
