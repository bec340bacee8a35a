import { setFlagsFromString } from "node:v8";

/**
 * V8 counts buffers against a heap limit that it derives from the live heap, which is small here.
 * With its default factor, large bodies cause several full collections per second, and their
 * marking threads take the CPU from requests. 300% is V8's own maximum factor, and
 * `--max-old-space-size` still applies.
 */
export function configureGarbageCollector() {
  setFlagsFromString("--heap-growing-percent=300");
  // Marking threads have normal priority, also when they work for a low-priority job worker.
  setFlagsFromString("--concurrent-marking-max-worker-num=1");
}
