import { expect, it } from "vitest";
import { scanStream } from "./scanStream.ts";

const scanEmptyRange = (info) =>
  Array.fromAsync(
    scanStream({ streams: { getMessage: async () => null, info } }, "stream", { upTo: 5 }),
  );

it("ends if the remaining messages are deleted", async () => {
  expect(await scanEmptyRange(async () => ({}))).toEqual([]);
});

it("fails if the messages are absent because nats-server is stopping", async () => {
  const scan = scanEmptyRange(() => Promise.reject(new Error("stream not found")));
  await expect(scan).rejects.toThrow("stream not found");
});
