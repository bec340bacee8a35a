import { Effect } from "effect";
import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { decodeRequestBody } from "./decodeRequestBody.ts";

const jobRunner = { run: (job, _byteCount, bytes) => Effect.succeed(job(bytes)) };

it.each([[["{}"]], [['{"a":', '"b"', "}"]]])("decodes the buffered chunks %j whole", (chunks) => {
  const source = new Readable({ read() {} });
  for (const chunk of [...chunks, null]) source.push(chunk);
  const body = chunks.join("");
  const request = { source, headers: { "content-length": String(body.length) } };
  expect(Effect.runSync(decodeRequestBody(jobRunner, request, String))).toBe(body);
});
