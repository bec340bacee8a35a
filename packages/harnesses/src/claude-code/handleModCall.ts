import { Schema } from "effect";
import { resolve } from "node:path";
import type { HookContext, HookInvocation } from "../Adapter.ts";
import { HTTP_SOCKET_FILE } from "../hook/protocol.ts";
import { MOD_CAPABILITIES } from "./capabilities.ts";
import type { ModCall, ModReply } from "./mod/modProtocol.ts";
import { recordModCall } from "./modLoadStatus.ts";
import { toModMessage } from "./promptText.ts";

const defineCall = <Method extends string, Fields extends Schema.Struct.Fields>(
  method: Method,
  fields: Fields,
) => Schema.Struct({ method: Schema.Literal(method), sessionId: Schema.String, ...fields });

const decodeModCall = Schema.decodeUnknownSync(
  Schema.Union([
    defineCall("connect", {}),
    defineCall("poll", { timeoutMs: Schema.Int }),
    defineCall("status", { shownText: Schema.String, timeoutMs: Schema.Int }),
    defineCall("draft", { draft: Schema.Struct({ entryId: Schema.String, text: Schema.String }) }),
    defineCall("delivery", {
      messageId: Schema.String,
      outcome: Schema.Literals(["handed_off", "unconfirmed", "released"]),
    }),
    defineCall("stopped", { turnId: Schema.String }),
  ]),
);

async function handleSessionCall(context: HookContext, call: ModCall): Promise<ModReply> {
  if (call.method === "status")
    return { status: await context.waitForStatus(call.shownText, call.timeoutMs) };
  if (call.method === "draft") context.updateDraft(call.draft);
  if (call.method === "delivery") context.reportDelivery(call.messageId, call.outcome);
  // No hook reports the end of a turn in which only subagents were running.
  if (call.method === "stopped") context.endTurn("aborted", undefined, call.turnId);
  if (call.method !== "poll") return {};
  context.setCapabilities(MOD_CAPABILITIES);
  const instruction = await context.waitForInstruction({ timeoutMs: call.timeoutMs });
  if (!instruction) return {};
  return { instruction: instruction.type === "stop" ? instruction : toModMessage(instruction) };
}

/** Only hooks start a session: the mod still polls with the old id just after `SessionEnd`. */
export async function handleModCall(hook: HookInvocation): Promise<ModReply> {
  const call = decodeModCall(hook.payload);
  const pid = hook.parentPid;
  if (call.method !== "draft") recordModCall(pid);
  if (call.method === "connect")
    return { endpoint: { socketPath: resolve(HTTP_SOCKET_FILE), pid } };
  const context = hook.findSession({ sessionId: call.sessionId, pid });
  return context ? handleSessionCall(context, call) : { isUnknownSession: true };
}
