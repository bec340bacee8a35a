import { fetchWithProxy } from "@holdpoint/proxy/fetchWithProxy";
import { isProxyConfigured } from "@holdpoint/proxy/proxySettings";
import type { IncomingMessage } from "node:http";
import { PassThrough } from "node:stream";
import type { ClientFetch, ClientResponse } from "./createClient.ts";

// The timeouts, headers and error messages are those of Node's `fetch`. p-retry recognizes a network
// error by its message.
const CONNECT_TIMEOUT_MS = 10_000;
const IDLE_TIMEOUT_MS = 300_000;
const DEFAULT_HEADERS = { accept: "*/*", "accept-encoding": "gzip", "user-agent": "node" };
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

const toFetchError = (message: string, cause: unknown, signal?: AbortSignal) =>
  signal?.aborted ? signal.reason : new TypeError(message, { cause });

function toClientResponse(message: IncomingMessage, signal?: AbortSignal): ClientResponse {
  const { statusCode: status = 0, headers } = message;
  const body =
    headers["content-encoding"] === "gzip"
      ? process.getBuiltinModule("node:zlib").createGunzip()
      : new PassThrough();
  message.on("error", (cause) => body.destroy(toFetchError("terminated", cause, signal)));
  // The body's reader receives the error, even if it starts later.
  body.on("error", () => {}).on("close", () => message.destroy());
  message.pipe(body);
  const readBuffer = async () => Buffer.concat(await body.toArray());
  const readText = async () => (await readBuffer()).toString();
  return {
    status,
    ok: status >= 200 && status < 300,
    headers: { get: (name) => headers[name]?.toString() ?? null },
    bytes: async () => new Uint8Array(await readBuffer()),
    text: readText,
    json: async () => JSON.parse(await readText()),
    body: {
      // `Readable.toWeb` would load Node's web streams, which takes a fifth of its startup time.
      getReader() {
        const chunks = body.iterator();
        return { read: () => chunks.next(), cancel: async () => body.destroy() };
      },
    },
  };
}

/**
 * Sends a request with `node:http`, because the first `fetch` of a process takes longer than Node's
 * own startup. With a proxy, or a `url` that `fetch` refuses, it calls `fetchWithProxy`. To follow
 * a redirect, it repeats the request with that function, so the request must be idempotent.
 */
export const fetchWithNodeHttp: ClientFetch = async (url, init) => {
  const { protocol = "", username, password } = URL.parse(url) ?? {};
  if (isProxyConfigured() || !/^https?:$/.test(protocol) || username || password)
    return fetchWithProxy(url, init);
  const { method, body, signal } = init;
  signal?.throwIfAborted();
  const headers = {
    ...DEFAULT_HEADERS,
    // A token that was read from a file may end with a line break.
    ...Object.fromEntries(init.headers.map(([name, value]) => [name, value.trim()])),
    ...(body !== undefined && { "content-length": Buffer.byteLength(body) }),
  };
  const request = process
    .getBuiltinModule(protocol === "https:" ? "node:https" : "node:http")
    .request(url, { method, headers, signal, timeout: CONNECT_TIMEOUT_MS });
  return new Promise((resolve, reject) => {
    request
      .on("error", (cause) => reject(toFetchError("fetch failed", cause, signal)))
      .on("response", (message) => {
        if (!REDIRECT_STATUSES.has(message.statusCode ?? 0))
          return resolve(toClientResponse(message, signal));
        if (init.redirect === "follow") resolve(fetchWithProxy(url, init));
        request.destroy(new Error("unexpected redirect"));
      })
      // Replaces `CONNECT_TIMEOUT_MS` once the socket is connected.
      .setTimeout(IDLE_TIMEOUT_MS)
      .on("timeout", () =>
        request.destroy(new Error(`The connection timed out after ${request.socket?.timeout} ms.`)),
      )
      .end(body);
  });
};
