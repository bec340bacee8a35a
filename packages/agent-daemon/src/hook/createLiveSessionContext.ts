import { withDeadline } from "@holdpoint/client/withDeadline";
import { SessionCapability } from "@holdpoint/contract/session/SessionSummary";
import type { DeliveryOutcome, LiveSessionContext } from "@holdpoint/harnesses/LiveSession";
import type { SupervisedSession } from "../session/SupervisedSession.ts";
import type { WaitingHook } from "./WaitingHook.ts";

export interface LiveSessionDependencies {
  /** Reports to whichever session delivered `messageId`, which `clear` may have ended since. */
  reportDelivery(messageId: string, outcome: DeliveryOutcome): void;
}

export const createLiveSessionContext = (
  dependencies: LiveSessionDependencies,
  session: SupervisedSession,
  hook: WaitingHook,
): LiveSessionContext => ({
  appendEntries: (entries) => session.live.transcript.appendEntries(entries),
  updateDraft: (draft) => session.live.transcript.updateDraft(draft),
  followTranscript: (source) => session.live.transcript.followSource(source),
  setCapabilities(names) {
    // A plugin from a later release may declare a capability that the server would refuse.
    const capabilities = SessionCapability.literals.filter((name) => names.includes(name));
    if (capabilities.join() === session.state.capabilities?.join()) return;
    session.live.capabilities.resetPollTimeout();
    session.update({ capabilities });
    session.details.reportCapabilities();
  },
  waitForInstruction: (options) =>
    session.live.instructions.waitForInstruction(hook, options?.timeoutMs),
  showStatus(text) {
    session.statusLines.set(hook.id, text);
    session.changes.notifyChange();
    return {
      [Symbol.dispose]() {
        session.statusLines.delete(hook.id);
        session.changes.notifyChange();
      },
    };
  },
  async waitForStatus(shownText, timeoutMs) {
    const getStatus = () => session.statusLines.values().next().value ?? "";
    await withDeadline(timeoutMs, [hook.disconnectSignal], (signal) =>
      session.changes.waitUntil(() => getStatus() !== shownText || session.state.endReason, signal),
    );
    return getStatus();
  },
  isAttachment: (path) => session.live.attachmentFiles.hasFile(path),
  reportDelivery: (messageId, outcome) => dependencies.reportDelivery(messageId, outcome),
});
