#!/usr/bin/env node
import { HOOK_REMEDY, isNodeSupported, requireNodeVersion } from "./requireNodeVersion.js";

// Every other import is dynamic, so that an older Node reaches the version check.
// The launcher falls back on `holdpoint hook` when the hook's own entry has moved.
if (process.argv[2] === "hook") {
  requireNodeVersion(HOOK_REMEDY);
  const { runHook } = await import("@holdpoint/harnesses/hook/runHook");
  await runHook(import.meta.dirname, process.argv.slice(3));
} else if (process.argv[2] === "uninstall" && !isNodeSupported()) {
  // A computed specifier, because this is a separate bundle with older syntax.
  await import(new URL("uninstall.js", import.meta.url).href);
} else {
  requireNodeVersion();
  const { loadProgram } = await import("./startup/loadProgram.ts");
  await loadProgram(process.argv.slice(2));
}
