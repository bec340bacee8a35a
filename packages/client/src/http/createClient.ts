import type { QueueFrame } from "@holdpoint/contract/approval/ApprovalView";
import { parseLosslessJson } from "@holdpoint/contract/core/longNumbers";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import type { TranscriptFrame } from "@holdpoint/contract/session/transcript/TranscriptApi";
import { createParser } from "eventsource-parser";
import { HoldpointError } from "./HoldpointError.ts";
import type { RequestArguments, RouteResponse, ApiRoute } from "./routes.ts";

/** The part of `Response` that the client reads. Header names are lowercase. */
export interface ClientResponse extends Pick<
  Response,
  "ok" | "status" | "bytes" | "text" | "json"
> {
  readonly headers: Pick<Headers, "get">;
  readonly body: {
    getReader(): { read(): Promise<{ value?: Uint8Array }>; cancel(): Promise<unknown> };
  } | null;
}

/** The part of `fetch` that the client calls. */
export type ClientFetch = (
  url: string,
  init: {
    method?: string;
    headers: [string, string][];
    body?: string | Uint8Array<ArrayBuffer>;
    redirect: "error" | "follow";
    signal?: AbortSignal;
  },
) => Promise<ClientResponse>;

export interface ClientOptions {
  /** The server's origin, or "" for same-origin requests from the web app. */
  readonly url: string;
  /** The bearer token. Omitted in a browser, which authenticates with its cookie. */
  readonly token?: string;
  readonly fetch?: ClientFetch;
}

interface UntypedRequest {
  readonly params?: Record<string, string>;
  readonly query?: Record<string, unknown>;
  readonly headers?: Record<string, string | undefined>;
  readonly body?: unknown;
  readonly signal?: AbortSignal;
}

const toDefinedEntries = (fields: Record<string, unknown>) =>
  Object.entries(fields).flatMap(([name, value]): [string, string][] =>
    value === undefined ? [] : [[name, String(value)]],
  );

/** Converts a non-2xx `response` to a `HoldpointError`. */
export async function parseErrorResponse(response: ClientResponse) {
  // An error page from a proxy has no JSON error envelope.
  const errorBody = (await response.json().catch(() => undefined)) as Partial<ApiError> | undefined;
  const message = `The server responded with HTTP status ${response.status}.`;
  const retryAfterMs =
    response.status === 429 ? (Number(response.headers.get("retry-after")) || 1) * 1000 : undefined;
  const error = errorBody?.error ?? { code: "unavailable", message };
  return new HoldpointError(response.status, error, retryAfterMs);
}

async function readFrames<Frame>({ body }: ClientResponse, onFrame: (frame: Frame) => void) {
  const parser = createParser({
    onEvent: ({ id, event, data }) => onFrame({ id, event, data: JSON.parse(data) } as Frame),
  });
  if (!body) return;
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  try {
    for (let chunk; (chunk = (await reader.read()).value);)
      parser.feed(decoder.decode(chunk, { stream: true }));
  } finally {
    // Closes the connection if `onFrame` has thrown.
    reader.cancel().catch(() => undefined);
  }
}

/** Creates a typed API client. It does not retry; see `withRetry`. */
export function createClient({ url, token, fetch = globalThis.fetch }: ClientOptions) {
  async function sendRequest(
    route: ApiRoute,
    { params, query = {}, headers, body, signal }: UntypedRequest,
  ) {
    const [method, pathPattern = ""] = route.split(" ");
    const path = pathPattern.replace(/:(\w+)/g, (_, name) =>
      encodeURIComponent(params?.[name] ?? ""),
    );
    const queryString = new URLSearchParams(toDefinedEntries(query)).toString();
    const isBinary = body instanceof Uint8Array;
    const contentType = isBinary ? "application/octet-stream" : "application/json";
    const response = await fetch(
      `${url.replace(/\/+$/, "")}${path}${queryString && `?${queryString}`}`,
      {
        method,
        headers: toDefinedEntries({
          authorization: token && `Bearer ${token}`,
          "content-type": body === undefined ? undefined : contentType,
          ...headers,
        }),
        body: isBinary ? (body as Uint8Array<ArrayBuffer>) : JSON.stringify(body),
        redirect: "error",
        signal,
      },
    );
    if (!response.ok) throw await parseErrorResponse(response);
    return response;
  }

  return {
    /** Calls any route of the contract, with its request and response typed. */
    async call<R extends ApiRoute>(route: R, ...[request]: RequestArguments<R>) {
      const response = await sendRequest(route, (request ?? {}) as UntypedRequest);
      if (route === "GET /v1/sessions/:sessionId/attachments/:attachmentId")
        return (await response.bytes()) as RouteResponse<R>;
      const responseText = await response.text();
      return (responseText ? parseLosslessJson(responseText) : undefined) as RouteResponse<R>;
    },

    /**
     * Calls `onFrame` for each frame of the approval queue's event stream. Resolves when the
     * connection closes or, if `once` is set, when the client is in sync.
     */
    async streamQueue(
      onFrame: (frame: QueueFrame) => void,
      {
        lastEventId,
        once,
        signal,
      }: { lastEventId?: string; once?: boolean; signal?: AbortSignal } = {},
    ) {
      const headers = { "last-event-id": lastEventId };
      const request = { query: { once }, headers, signal };
      await readFrames(await sendRequest("GET /v1/approvals/stream", request), onFrame);
    },

    /**
     * Calls `onFrame` for each frame of a session's transcript after `cursor`. Resolves when the
     * connection closes; to resume, pass the last frame `id` as `cursor`.
     */
    async streamTranscript(
      sessionId: string,
      onFrame: (frame: TranscriptFrame) => void,
      { cursor, signal }: { cursor?: string; signal?: AbortSignal } = {},
    ) {
      const request = { params: { sessionId }, query: { cursor }, signal };
      const route = "GET /v1/sessions/:sessionId/transcript/stream";
      await readFrames(await sendRequest(route, request), onFrame);
    },
  };
}

export type Client = ReturnType<typeof createClient>;
