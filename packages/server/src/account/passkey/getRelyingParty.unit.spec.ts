import { expect, it } from "vitest";
import { getRelyingParty } from "./getRelyingParty.ts";

const localUrl = "http://127.0.0.1:7000";

it.each([
  ["https://holdpoint.test:8443", "holdpoint.test", "https://holdpoint.test:8443"],
  ["http://localhost:8080", "localhost", "http://localhost:8080"],
  [localUrl, "localhost", "http://localhost:7000"],
  ["http://holdpoint.test", "localhost", "http://localhost:7000"],
  ["https://192.0.2.1", "localhost", "http://localhost:7000"],
  ["https://[2001:db8::1]", "localhost", "http://localhost:7000"],
])("maps the public URL %s to the relying party %s", (publicUrl, id, origin) => {
  expect(getRelyingParty({ publicUrl, localUrl })).toEqual({ id, origin });
});
