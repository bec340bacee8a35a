import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { createApiError } from "@holdpoint/contract/core/ApiError";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import type { ResolutionRoute } from "@holdpoint/domain/approval/checkpoint/gates";
import { Effect } from "effect";
import { type DecisionRequest, inspectDecision } from "./decisionJobs.ts";
import { JobRunner } from "../core/JobRunner.ts";
import { sumByteLengths } from "../core/SerializedValue.ts";
import { Passkeys } from "../account/passkey/Passkeys.ts";

const noPasskeyError = createApiError(
  "passkey_required",
  "This call needs a passkey, and you have none. Add one in Settings → Passkeys. It counts for calls made after that, so deny this one and let the agent ask again.",
);
const newPasskeyError = createApiError(
  "passkey_required",
  "This call needs a passkey that you added before the call was made. Deny it and let the agent ask again.",
);

/**
 * Creates the function that verifies the assertion of an approval, and returns its passkey's id.
 * Without an assertion, it fails with the challenge for exactly this decision.
 */
export const makeAssertionVerifier = Effect.gen(function* () {
  const passkeys = yield* Passkeys;
  const jobRunner = yield* JobRunner;

  return Effect.fnUntraced(function* (
    caller: CallerIdentity,
    { id, key, state: { context } }: CheckpointEntity,
    route: ResolutionRoute,
    request: DecisionRequest,
  ) {
    const callerPasskeys = yield* passkeys.listCallerPasskeys(caller);
    // Otherwise a stolen cookie could add a passkey to approve a call that is already waiting.
    const allowedPasskeys = callerPasskeys.filter(
      ({ state }) => state.context.createdAt <= context.createdAt,
    );
    if (allowedPasskeys.length === 0)
      return yield* Effect.fail(callerPasskeys.length > 0 ? newPasskeyError : noPasskeyError);
    const { updatedInput, answer, message, rev = 0, assertion } = request;
    const { hash } = yield* jobRunner.run(
      inspectDecision,
      sumByteLengths(updatedInput, answer) + (message?.length ?? 0),
      request,
      route,
      context.ask.requestHash,
    );
    const scope = ["approve", key, id, context.ask.boundInputHash ?? "", `${rev}`, hash] as const;
    return yield* passkeys.requireAssertion(caller, scope, allowedPasskeys, assertion);
  });
});
