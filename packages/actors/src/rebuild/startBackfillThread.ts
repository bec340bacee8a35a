import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import type { BackfillStep, BackfillStepResult, BackfillWriterOptions } from "./BackfillWriter.ts";

/** The CLI's build emits `backfillWorker.ts` next to the chunk that contains this module. */
const WORKER_FILE_NAME = `backfillWorker${extname(import.meta.url)}`;

export interface BackfillThread {
  /** Accepts one step at a time. After a rejection, the thread must be closed. */
  runStep(step: BackfillStep): Promise<BackfillStepResult>;
  close(): Promise<unknown>;
}

export function startBackfillThread(workerData: BackfillWriterOptions): BackfillThread {
  const worker = new Worker(new URL(WORKER_FILE_NAME, import.meta.url), { workerData });
  let reply = Promise.withResolvers<BackfillStepResult>();
  let exitCause: unknown;
  const rejectSteps = (cause: unknown) => reply.reject((exitCause ??= cause));
  worker.on("message", (result) => reply.resolve(result));
  worker.on("error", rejectSteps);
  worker.on("exit", () => rejectSteps(new Error("The backfill thread has exited.")));
  return {
    runStep(step) {
      if (exitCause) return Promise.reject(exitCause);
      reply = Promise.withResolvers();
      worker.postMessage(step, []);
      return reply.promise;
    },
    close: () => worker.terminate(),
  };
}
