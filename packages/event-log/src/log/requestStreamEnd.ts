import { PubHeaders } from "@nats-io/jetstream";
import { headers, type NatsConnection } from "@nats-io/transport-node";
import { getMarkerSubject, PUBLISH_TIMEOUT_MS } from "./layout.ts";

const WRONG_SEQUENCE_PATTERN = /"wrong last sequence: (\d+)"/;

// No stream reaches this sequence, so a probe is always rejected, and writes nothing.
const probeHeaders = headers();
probeHeaders.set(PubHeaders.ExpectedLastSeqHdr, String(Number.MAX_SAFE_INTEGER));

/**
 * Resolves with the last sequence of `stream`, which must have a single copy. Unlike a request for
 * the stream's state, the probe is answered only after every earlier publish has been synced.
 */
export async function requestStreamEnd(connection: NatsConnection, stream: number) {
  const options = { headers: probeHeaders, timeout: PUBLISH_TIMEOUT_MS };
  const reply = (await connection.request(getMarkerSubject(stream), "", options)).string();
  const seq = WRONG_SEQUENCE_PATTERN.exec(reply)?.[1];
  if (seq === undefined) throw new Error(`Stream ${stream} accepts no writes: ${reply}`);
  return Number(seq);
}
