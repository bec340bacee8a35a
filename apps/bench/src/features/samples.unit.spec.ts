import { expect, it } from "vitest";
import { createSampleGenerator } from "./samples.ts";

it.each([3000, 7_500_000])("generates a file of exactly %i characters", (length) => {
  expect(createSampleGenerator("seed").generateFile(length).content.length).toBe(length);
});
