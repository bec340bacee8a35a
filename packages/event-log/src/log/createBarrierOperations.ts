import type { LogPosition } from "@holdpoint/domain/core/commit";
import type { JetStreamManager } from "@nats-io/jetstream";
import type { NatsConnection } from "@nats-io/transport-node";
import { Effect } from "effect";
import { retryTransientErrors } from "../nats/retryDuringStartup.ts";
import { getMarkerSubject, getStreamName, PUBLISH_TIMEOUT_MS } from "./layout.ts";
import { requestStreamEnd } from "./requestStreamEnd.ts";

/** Longer than a barrier waits, so that a marker expires only after its barrier has ended. */
const MARKER_TTL = "10s";

export interface Marker extends LogPosition {
  readonly willExpire?: boolean;
}

/** What the NATS deployment allows a read barrier to do on one stream. */
export interface BarrierSupport {
  readonly hasSingleCopy: boolean;
  readonly allowsExpiry: boolean;
}

/**
 * Reads the configuration of `stream`, and enables message expiry if it has several copies. If the
 * server or the NATS user cannot enable it, `deleteMarker` deletes each marker instead.
 */
export async function prepareBarrier(
  manager: JetStreamManager,
  stream: number,
): Promise<BarrierSupport> {
  const name = getStreamName(stream);
  let { config } = await manager.streams.info(name);
  const hasSingleCopy = config.num_replicas === 1;
  if (!hasSingleCopy && !config.allow_msg_ttl) {
    const update = manager.streams.update(name, { allow_msg_ttl: true });
    ({ config } = await update.catch(() => ({ config })));
  }
  return { hasSingleCopy, allowsExpiry: config.allow_msg_ttl === true };
}

/** Implements the operations of `EventLogService` that a read barrier uses. */
export function createBarrierOperations(
  connection: NatsConnection,
  manager: JetStreamManager,
  supportByStream: readonly BarrierSupport[],
) {
  const client = manager.jetstream();

  return {
    probeStreamEnd(stream: number) {
      // After a reconnection, the server may have joined a cluster.
      if (!supportByStream[stream]?.hasSingleCopy || connection.info?.cluster) return undefined;
      return requestStreamEnd(connection, stream).then(
        (seq) => ({ stream, seq }),
        () => undefined,
      );
    },

    async appendMarker(stream: number, timeoutMs: number, mayExpire = false): Promise<Marker> {
      const ttl = mayExpire && supportByStream[stream]?.allowsExpiry ? MARKER_TTL : undefined;
      const publishMarker = () =>
        client.publish(getMarkerSubject(stream), "", { ttl, timeout: PUBLISH_TIMEOUT_MS });
      const { seq } = await Effect.runPromise(retryTransientErrors(publishMarker, timeoutMs));
      return { stream, seq, ...(ttl && { willExpire: true }) };
    },

    async deleteMarker({ stream, seq, willExpire }: Marker) {
      if (willExpire) return;
      await manager.streams.deleteMessage(getStreamName(stream), seq, false).catch(() => false);
    },
  };
}
