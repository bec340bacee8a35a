import type { ServerSettings } from "@holdpoint/server/core/Settings";
import { Effect } from "effect";
import { type OidcFlagValues, resolveOidcSettings } from "./oidcFlags.ts";

/** Loads the server, and runs it in this process until the scope closes. */
export const launchServer = Effect.fnUntraced(function* (
  flags: Omit<ServerSettings, "oidc"> & { oidc: OidcFlagValues },
) {
  const settings = { ...flags, oidc: yield* resolveOidcSettings(flags.oidc) };
  // A write beyond the file size limit should fail as on a full disk. Without this listener, a
  // library's exit hook would terminate the process.
  process.on("SIGXFSZ", () => {});
  // Shuts down gracefully when the terminal closes. The default action would leave nats-server
  // running.
  process.on("SIGHUP", () => process.kill(process.pid, "SIGTERM"));
  const { launchReplica } = yield* Effect.promise(() => import("@holdpoint/server/launchReplica"));
  return yield* launchReplica(settings);
});
