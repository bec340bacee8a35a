import { ProjectionUnavailableError } from "@holdpoint/actors/ProjectionStatus";
import { Cause, Stream } from "effect";
import { HttpServerResponse } from "effect/http";

/** Encodes one server-sent event. `data` is one line of JSON. */
export const encodeServerSentEvent = (event: string, data: string, id?: string): Uint8Array =>
  Buffer.from(`${id ? `id: ${id}\n` : ""}event: ${event}\ndata: ${data}\n\n`);

/** The client then reconnects, and gets a 503 that names the projection. */
const endIfProjectionUnavailable = <E>(cause: Cause.Cause<E>) =>
  Cause.squash(cause) instanceof ProjectionUnavailableError
    ? Stream.empty
    : Stream.failCause(cause);

export const createEventStreamResponse = <E>(frames: Stream.Stream<Uint8Array, E>) =>
  HttpServerResponse.stream(Stream.catchCause(frames, endIfProjectionUnavailable), {
    contentType: "text/event-stream",
    // Disables buffering in proxies.
    headers: { "cache-control": "no-store, no-transform", "x-accel-buffering": "no" },
  });
