import * as NodeHttpServerRequest from "@effect/platform-node/NodeHttpServerRequest";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import { MAX_BODY_BYTES } from "@holdpoint/contract/core/limits";
import { Effect, Stream } from "effect";
import type { HttpServerRequest } from "effect/http";
import { type JobRunner, markAsTransferable } from "../core/JobRunner.ts";
import { readBodyBytes } from "./readBodyBytes.ts";

type Request = HttpServerRequest.HttpServerRequest;

const BYTES_BETWEEN_PAUSES = 256 * 1024;

/**
 * Copies each chunk once, into a buffer that moves to the worker thread. Without the pauses, a fast
 * sender would occupy the event loop until the end of its body.
 */
function readLargeBody(request: Request, contentLength: number) {
  const bytes = new Uint8Array(contentLength);
  let [offset, lastPauseOffset] = [0, 0];
  const read = Stream.runForEach(request.stream, (chunk) => {
    bytes.set(chunk, offset);
    offset += chunk.length;
    if (offset - lastPauseOffset < BYTES_BETWEEN_PAUSES) return Effect.void;
    lastPauseOffset = offset;
    return Effect.sleep("1 milli");
  });
  return Effect.as(Effect.orDie(read), markAsTransferable(bytes));
}

function readBody(request: Request): Effect.Effect<Uint8Array> {
  const contentLength = Number(request.headers["content-length"]);
  if (contentLength > MAX_BODY_BYTES) return readLargeBody(request, contentLength);
  // A small body usually arrives with its headers, and then needs no stream listeners.
  const message = NodeHttpServerRequest.toIncomingMessage(request);
  return contentLength > 0 && message.readableLength === contentLength
    ? Effect.sync(() => message.read(contentLength))
    : readBodyBytes(request);
}

/** Reads the body of `request`, and runs the job `decode` on it. */
export function decodeRequestBody<Arguments extends unknown[], Result extends object>(
  jobRunner: JobRunner["Service"],
  request: Request,
  decode: (bytes: Uint8Array, ...decodeArguments: Arguments) => Result,
  ...decodeArguments: Arguments
): Effect.Effect<Exclude<Result, ApiError>, ApiError> {
  return Effect.flatMap(readBody(request), (bytes) =>
    jobRunner.run(decode, bytes.length, bytes, ...decodeArguments),
  );
}
