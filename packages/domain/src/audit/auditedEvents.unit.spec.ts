import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { eventTypes } from "../core/eventSchemas.ts";
import { AUDITED_EVENTS, UNAUDITED_EVENTS } from "./auditedEvents.ts";

const toWildcard = (type: string) => type.replace(/\..*/, ".*");

it("lists each event type in either AUDITED_EVENTS or UNAUDITED_EVENTS", () => {
  const listedNames = [...Object.keys(AUDITED_EVENTS), ...UNAUDITED_EVENTS];
  const countListings = (type: string) =>
    listedNames.filter((name) => name === type || name === toWildcard(type)).length;
  expect(eventTypes.filter((type) => countListings(type) !== 1)).toEqual([]);

  const knownNames = [...eventTypes, ...eventTypes.map(toWildcard)];
  expect(listedNames.filter((name) => !knownNames.includes(name))).toEqual([]);
});

it("stores no private field, nor an object that contains one", () => {
  const privatePaths = readFileSync(new URL("../core/fixtures/private-fields.txt", import.meta.url))
    .toString()
    .split("\n");
  const storedPaths = Object.entries(AUDITED_EVENTS).flatMap(([type, [, , ...fields]]) =>
    fields.map((field) => `${type}.${field}`),
  );
  const isPrivate = (path: string) =>
    privatePaths.some((privatePath) => `${privatePath}.`.startsWith(`${path}.`));
  // The server reads the redacted input through `updatedInput`, and never returns the reference.
  expect(storedPaths.filter((path) => isPrivate(path) && !path.endsWith(".updatedInput"))).toEqual(
    [],
  );
});
