import { listenOnLoopback } from "@holdpoint/testkit/network/listenOnLoopback";
import { createServer } from "node:http";
import { expect, it, onTestFinished, vi } from "vitest";
import { ServerConnection } from "./ServerConnection.ts";

it.each([
  [{ projection: "inbox", status: "failed", progress: 0 }, false],
  [undefined, true],
])("after a 503 with the details %j, has an outage: %s", async (details, hasOutage) => {
  const body = JSON.stringify({ error: { code: "unavailable", message: "Retry.", details } });
  const server = createServer((_, response) => response.writeHead(503).end(body));
  onTestFinished(() => void server.close());
  vi.stubEnv("HOLDPOINT_URL", await listenOnLoopback(server));
  vi.stubEnv("HOLDPOINT_TOKEN", "token");
  const connection = new ServerConnection();
  await expect(connection.callOnce("GET /v1/stops")).rejects.toMatchObject({ status: 503 });
  expect(connection.outage !== undefined).toBe(hasOutage);
});
