import { Buckets } from "@holdpoint/event-log/kv/Buckets";
import { Context, Effect, FiberSet, Layer, Option } from "effect";
import { HttpServerRequest } from "effect/http";

const WRITE_INTERVAL_MS = 60_000;
const VERSION_PATTERN = /^[\w.+-]{1,32}$/;

interface CredentialActivity {
  readonly lastHeardAt: number;
  readonly version?: string;
}

export const getClientVersion = Effect.map(
  Effect.serviceOption(HttpServerRequest.HttpServerRequest),
  (request) => {
    const headers = Option.getOrUndefined(request)?.headers;
    return (headers?.["x-holdpoint-version"] ?? headers?.["x-notifai-cli-version"])?.match(
      VERSION_PATTERN,
    )?.[0];
  },
);

const make = Effect.gen(function* () {
  const bucket = yield* (yield* Buckets).open<CredentialActivity>("MACHINES");
  const runFork = yield* FiberSet.makeRuntime();
  const lastWriteTimes = new Map<string, number>();

  const findActivity = (credentialId: string) =>
    Effect.map(bucket.get(credentialId), (entry) => entry?.value);

  const storeActivity = Effect.fnUntraced(function* (
    credentialId: string,
    version: string | undefined,
  ) {
    const activity = {
      lastHeardAt: Date.now(),
      version: version ?? (yield* findActivity(credentialId))?.version,
    };
    yield* bucket.put(credentialId, activity);
  });

  return {
    findActivity,
    /**
     * Records a request from `credentialId`. Writes at most once per WRITE_INTERVAL_MS, in the
     * background, so most requests cost one map lookup.
     */
    recordRequest(credentialId: string): Effect.Effect<unknown> {
      const now = performance.now();
      if (now - (lastWriteTimes.get(credentialId) ?? -Infinity) < WRITE_INTERVAL_MS)
        return Effect.void;
      lastWriteTimes.set(credentialId, now);
      return Effect.map(getClientVersion, (version) =>
        runFork(Effect.ignore(storeActivity(credentialId, version))),
      );
    },
  };
});

/**
 * Tracks each credential's last request time and client version in a KV bucket, outside the log. A
 * machine's credential id is its machine id.
 */
export class CredentialActivityTracker extends Context.Service<
  CredentialActivityTracker,
  Effect.Success<typeof make>
>()("holdpoint/CredentialActivityTracker") {
  static readonly layer = Layer.effect(CredentialActivityTracker, make);
}
