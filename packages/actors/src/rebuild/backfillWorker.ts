// The entry point of the thread of `startBackfillThread`. An exception ends the thread.
import { parentPort, workerData } from "node:worker_threads";
import { BackfillWriter } from "./BackfillWriter.ts";

// The thread keeps the normal CPU priority, because the main thread can wait for its write lock.
const writer = new BackfillWriter(workerData);
parentPort?.on("message", (step) => parentPort?.postMessage(writer.runStep(step), []));
