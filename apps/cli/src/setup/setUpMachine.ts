import { DEFAULT_ACCOUNT } from "@holdpoint/contract/core/defaultAccount";
import type { Adapter } from "@holdpoint/harnesses/Adapter";
import { adapters } from "@holdpoint/harnesses/adapters";
import { getLauncherPath } from "@holdpoint/harnesses/hook/paths";
import { Effect } from "effect";
import { addAgentHooks, detectAgents, formatEnforcementNotice } from "../machine/agents.ts";
import { chooseTranscripts } from "../machine/chooseTranscripts.ts";
import { connectMachine } from "../machine/connectMachine.ts";
import { findStoredConnection, verifyAndStoreConnection } from "../machine/requestPairing.ts";
import { runOperatorCommand } from "../operator/operatorTarget.ts";
import { tryOperation } from "../tryOperation.ts";
import type { RunningServer } from "./serverService.ts";
import type { SetupContext } from "./SetupContext.ts";

/**
 * Before the account's first sign-in, the machine is registered for the owner who will sign in.
 * After it, a member must approve a pairing.
 */
function createTokenFactory(
  { flags }: SetupContext,
  server: RunningServer | undefined,
  url: string,
) {
  if (server?.isAccountProtected === false) {
    return async (name: string) => {
      const request = { account: DEFAULT_ACCOUNT, name };
      return (await Effect.runPromise(runOperatorCommand(server, "createOwnerMachine", request)))
        .token;
    };
  }
  if (flags.url || process.stdin.isTTY) return undefined;
  const message = `A signed-in member must approve this machine.
Run \`holdpoint setup\` in a terminal, or \`holdpoint connect ${url}\`.`;
  return () => Promise.reject(new Error(message));
}

/** Connects to `url`. Pass `server` if that is this user's own server. */
export const setUpConnection = Effect.fnUntraced(function* (
  context: SetupContext,
  url: string,
  server?: RunningServer,
) {
  const message = yield* tryOperation(async () => {
    const { url: storedUrl, token } = (await findStoredConnection()) ?? {};
    // The token is still valid if only the server's port has changed.
    if (server && token && storedUrl !== url)
      await verifyAndStoreConnection({ url, token }).catch(() => undefined);
    const createToken = createTokenFactory(context, server, url);
    return connectMachine({ ...context.flags, url, createToken });
  });
  yield* context.report("Machine", "ok", message);
});

/** Returns true if the agent had no hooks before. Existing hooks are updated without a question. */
const setUpAgent = Effect.fnUntraced(function* (
  { confirm, report }: SetupContext,
  adapter: Adapter,
) {
  const { name, title } = adapter;
  const wasInstalled = yield* tryOperation(() => adapter.isInstalled(getLauncherPath()));
  if (!wasInstalled && !detectAgents().includes(adapter)) return false;
  if (!wasInstalled && !(yield* confirm(`Set up ${title}?`))) {
    yield* report(title, "off", "Not set up.", `Run \`holdpoint install ${name}\`, or pass --yes.`);
    return false;
  }
  const { file, obstacle, message } = yield* tryOperation(() => addAgentHooks(adapter));
  yield* obstacle ? report(title, "failed", message) : report(title, "ok", `Set up in ${file}.`);
  return !wasInstalled;
});

export const setUpAgents = Effect.fnUntraced(function* (context: SetupContext) {
  const { flags, canPrompt, report, runStep } = context;
  const transcripts = yield* runStep(
    "Transcripts",
    chooseTranscripts(flags.transcripts, canPrompt),
  );
  if (transcripts)
    yield* report("Transcripts", transcripts.status === "on" ? "ok" : "off", transcripts.message);
  const reportCount = context.reports.length;
  const results = yield* Effect.forEach(adapters, (adapter) =>
    runStep(adapter.title, setUpAgent(context, adapter)),
  );
  if (results.includes(true))
    yield* report(
      "Agents",
      "ok",
      `Restart any agent that is running now.\n${formatEnforcementNotice("NAME")}`,
    );
  if (context.reports.length === reportCount)
    yield* report(
      "Agents",
      "off",
      "No coding agent is on your PATH.",
      "Install one, and run `holdpoint setup` again.",
    );
});
