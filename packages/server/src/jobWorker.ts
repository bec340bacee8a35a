// The entry point of the worker threads of `JobRunner`.
import { Predicate } from "effect";
import { constants, setPriority } from "node:os";
import workerpool from "workerpool";
import * as callJobs from "./approval/checkpoint/callJobs.ts";
import * as payloadJobs from "./approval/checkpoint/payloadJobs.ts";
import * as decisionJobs from "./approval/decisionJobs.ts";
import * as policyFileJobs from "./approval/policy/file/policyFileJobs.ts";
import * as requirementJobs from "./approval/quorum/requirementJobs.ts";
import * as indexJobs from "./history/index/indexJobs.ts";
import * as textJobs from "./history/index/textJobs.ts";
import * as notificationJobs from "./notification/notificationJobs.ts";
import * as transcriptJobs from "./session/transcript/transcriptJobs.ts";
import * as taskJobs from "./task/taskJobs.ts";

const JOB_MODULES = [
  callJobs,
  payloadJobs,
  decisionJobs,
  policyFileJobs,
  requirementJobs,
  indexJobs,
  textJobs,
  notificationJobs,
  taskJobs,
  transcriptJobs,
];

// Only Linux applies the priority to the calling thread instead of the whole process.
if (process.platform === "linux") setPriority(constants.priority.PRIORITY_LOW);

function collectBuffers(value: unknown): ArrayBufferLike[] {
  if (value instanceof Uint8Array) return [value.buffer];
  return Predicate.isObjectKeyword(value) ? Object.values(value).flatMap(collectBuffers) : [];
}

const toWorkerMethod =
  (job: Function) =>
  (...jobArguments: unknown[]) => {
    const result = job(...jobArguments);
    return new workerpool.Transfer(result, [...new Set(collectBuffers(result))]);
  };

const jobs = JOB_MODULES.flatMap(Object.values).filter(Predicate.isFunction);
workerpool.worker(Object.fromEntries(jobs.map((job) => [job.name, toWorkerMethod(job)])));
