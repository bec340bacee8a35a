import { useEffect } from "react";
import { useQueueStore } from "../inbox/queueStore.ts";
import { useOpenQuestionStore } from "../question/openQuestionStore.ts";
import { syncNotificationTray } from "./syncNotificationTray.ts";
import { markAlertsSeen } from "./markAlertsSeen.ts";
import { startServiceWorker } from "./browserSubscription.ts";

export function usePushEvents() {
  useEffect(() => {
    const listenerController = new AbortController();
    const { signal } = listenerController;
    // The error is ignored: the settings screen reports push errors, and the app works without
    // push.
    void startServiceWorker().catch(() => {});
    document.addEventListener("visibilitychange", markAlertsSeen, { signal });
    document.addEventListener("visibilitychange", syncNotificationTray, { signal });
    for (const store of [useQueueStore, useOpenQuestionStore])
      signal.addEventListener("abort", store.subscribe(syncNotificationTray));
    return () => listenerController.abort();
  }, []);
}
