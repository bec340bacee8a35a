import { join } from "node:path";
import { enablePrivateCompileCache } from "./enablePrivateCompileCache.ts";
import { findFrequentCommand } from "./findFrequentCommand.ts";
import { requireWithCodeCache } from "./requireWithCodeCache.ts";

/** Loads and starts the smaller of the two bundles that can run `args`. */
export async function loadProgram(args: readonly string[]) {
  const cacheDirectory = enablePrivateCompileCache();
  const commandName = findFrequentCommand(args);
  if (!commandName) {
    await import("../program.ts");
    return;
  }
  const { runFrequentCommand } = requireWithCodeCache(
    join(import.meta.dirname, "frequentProgram.cjs"),
    // Each command calls different functions, and so has its own cache.
    cacheDirectory && join(cacheDirectory, commandName),
  ) as typeof import("../frequentProgram.ts");
  await runFrequentCommand(commandName);
}
