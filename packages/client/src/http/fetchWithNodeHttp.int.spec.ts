import { getEventListeners, once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createClient } from "./createClient.ts";
import { fetchWithNodeHttp } from "./fetchWithNodeHttp.ts";

const FRAME = 'event: synced\ndata: "é"\n\n';

async function startServer(handleRequest) {
  const server = createServer(handleRequest).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

// Each test also runs with `fetch`, whose behaviour is the specification.
describe.each([
  ["fetch", globalThis.fetch],
  ["fetchWithNodeHttp", fetchWithNodeHttp],
])("a client with %s", (_, fetch) => {
  async function connectToHandler(handleRequest, token = "secret") {
    const url = await startServer(handleRequest);
    return { url, ...createClient({ url, token, fetch }) };
  }

  it("sends a body with its length in bytes, and a token without its line break", async () => {
    const client = await connectToHandler(async (request, response) => {
      const body = (await buffer(request)).toString();
      response.end(JSON.stringify({ headers: request.headers, body }));
    }, "secret\n");
    expect(await client.call("DELETE /v1/test", { body: "é" })).toMatchObject({
      headers: { authorization: "Bearer secret", "content-length": "4", "user-agent": "node" },
      body: '"é"',
    });
  });

  it("decodes a gzip response, and returns an attachment's bytes", async () => {
    const bytes = new Uint8Array([0, 255, 128]);
    const client = await connectToHandler((_request, response) =>
      response.setHeader("content-encoding", "gzip").end(gzipSync(bytes)),
    );
    const route = "GET /v1/sessions/:sessionId/attachments/:attachmentId";
    expect(await client.call(route)).toStrictEqual(bytes);
  });

  it("reports the status and Retry-After of an error page", async () => {
    const client = await connectToHandler((_request, response) =>
      response.writeHead(429, { "Retry-After": "3" }).end("<html>"),
    );
    await expect(client.call("GET /v1/me")).rejects.toMatchObject({
      status: 429,
      retryAfterMs: 3000,
    });
  });

  it("refuses a redirect, unless it is told to follow it", async () => {
    const client = await connectToHandler(({ url }, response) =>
      response.writeHead(url === "/other" ? 200 : 302, { location: "/other" }).end(url),
    );
    const response = await fetch(client.url, { headers: [], redirect: "follow" });
    expect(await response.text()).toBe("/other");
    await expect(client.call("GET /v1/me")).rejects.toMatchObject({
      message: "fetch failed",
      cause: { message: "unexpected redirect" },
    });
  });

  it.each([
    ["fetch failed", (response) => response.destroy()],
    ["terminated", (response) => response.write("{", () => response.socket.end())],
  ])("rejects with %j if the connection closes early", async (message, closeConnection) => {
    const client = await connectToHandler((_request, response) => closeConnection(response));
    await expect(client.call("GET /v1/me")).rejects.toMatchObject({ name: "TypeError", message });
  });

  it("rejects with the signal's reason, before and after the response starts", async () => {
    const [callController, streamController] = [new AbortController(), new AbortController()];
    const reason = new Error("Stopped.");
    const client = await connectToHandler(({ url }, response) =>
      url === "/v1/me" ? callController.abort(reason) : response.write(FRAME),
    );
    await expect(client.call("GET /v1/me", { signal: callController.signal })).rejects.toBe(reason);
    const { signal } = streamController;
    await expect(client.streamQueue(() => streamController.abort(reason), { signal })).rejects.toBe(
      reason,
    );
  });

  it("closes the connection if a frame's callback throws", async () => {
    const closed = Promise.withResolvers();
    const client = await connectToHandler((_request, response) =>
      response.on("close", closed.resolve).write(FRAME),
    );
    const streaming = client.streamQueue(({ data }) => {
      throw new Error(data);
    });
    await expect(streaming).rejects.toThrow("é");
    await closed.promise;
  });

  it("leaves later requests alone when a finished request's signal aborts", async () => {
    const controller = new AbortController();
    const client = await connectToHandler(({ url }, response) => {
      if (url === "/v1/stops") controller.abort();
      response.end("1");
    });
    await client.call("GET /v1/me", { signal: controller.signal });
    expect(await client.call("GET /v1/stops")).toBe(1);
  });
});

it("removes its listener from a long-lived signal", async () => {
  const { signal } = new AbortController();
  const url = await startServer((_request, response) => response.end());
  await createClient({ url, fetch: fetchWithNodeHttp }).call("GET /v1/me", { signal });
  await vi.waitFor(() => expect(getEventListeners(signal, "abort")).toEqual([]), 10_000);
});
