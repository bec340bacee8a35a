import { HOOK_REMEDY, requireNodeVersion } from "./requireNodeVersion.js";

// The agent daemon's entry point. A hook that was waiting during an upgrade starts it with the
// hook's own Node, which may be older.
requireNodeVersion(HOOK_REMEDY);
const { enablePrivateCompileCache } = await import("./startup/enablePrivateCompileCache.ts");
enablePrivateCompileCache();
const { enableGlobalProxy } = await import("@holdpoint/proxy/enableGlobalProxy");
await enableGlobalProxy();
const { runAgentDaemon } = await import("@holdpoint/agent-daemon/runAgentDaemon");
await runAgentDaemon(import.meta.dirname);
// Node would write the cache at exit, which a daemon that is killed never reaches.
process.getBuiltinModule("node:module").flushCompileCache();
