import { SECURITY_SCREEN_PATH } from "@holdpoint/contract/account/credential/mintLabels";
import type { MintSubject } from "@holdpoint/contract/account/credential/Mint";
import { MAX_MINT_TIMEOUT_SECONDS } from "@holdpoint/contract/core/limits";
import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import { Console, Effect } from "effect";
import { hash, randomBytes } from "node:crypto";
import {
  accountFlag,
  createIntegerFlagSchema,
  defineBooleanFlag,
  defineFlagWithDefault,
} from "../flags.ts";
import { readSecret } from "../readSecret.ts";
import { operatorFlags, type OperatorTarget, runOperatorCommand } from "./operatorTarget.ts";

export const mintFlags = {
  account: accountFlag,
  useRecoveryCode: defineBooleanFlag(
    "use-recovery-code",
    "Read a recovery code from the terminal or stdin, instead of waiting for an owner",
  ),
  timeoutSeconds: defineFlagWithDefault(
    "confirmation-seconds",
    createIntegerFlagSchema(1, MAX_MINT_TIMEOUT_SECONDS),
    300,
    "How long to wait for an owner's confirmation",
  ),
  ...operatorFlags,
};

interface MintOptions extends OperatorTarget {
  readonly account: string;
  readonly useRecoveryCode: boolean;
  readonly timeoutSeconds: number;
}

const formatInstructions = (code: string, publicUrl: string, timeoutSeconds: number) =>
  `An owner must confirm this. On a signed-in device, open Settings → Security:
  ${publicUrl}${SECURITY_SCREEN_PATH}
Confirm only if it shows the code ${code}.

With no signed-in device, run this again with --use-recovery-code.
With no recovery code either, stop the server and run \`holdpoint recover\`.
Waiting up to ${timeoutSeconds} s…`;

/**
 * Mints a member's token or sign-in link, and waits for an owner's confirmation if the account
 * requires it. Only the secret's hash is sent, so no other NATS client can read the secret.
 */
export const mintCredential = Effect.fnUntraced(function* (
  options: MintOptions,
  subject: MintSubject,
) {
  const { account, timeoutSeconds } = options;
  const secret = randomBytes(32).toString("base64url");
  const { mintId, code, prefix, publicUrl, ...reply } = yield* runOperatorCommand(
    options,
    "requestMint",
    {
      account,
      subject,
      timeoutSeconds,
      secretHash: hash("sha256", secret),
      recoveryCode: options.useRecoveryCode ? yield* readSecret("Recovery code") : undefined,
    },
  );
  const waitForDecision = Console.error(formatInstructions(code, publicUrl, timeoutSeconds)).pipe(
    Effect.andThen(
      Effect.repeat(runOperatorCommand(options, "waitForMint", { account, mintId }), {
        while: ({ status }) => status === "pending",
      }),
    ),
    Effect.onInterrupt(() =>
      Effect.ignore(runOperatorCommand(options, "cancelMint", { account, mintId })),
    ),
  );
  const { status } = reply.status === "pending" ? yield* waitForDecision : reply;
  if (status === "issued") return prefix + secret;
  const reason =
    status === "expired"
      ? `No owner confirmed request ${code} within ${timeoutSeconds} s`
      : `Request ${code} was ${status}`;
  return yield* new UserFacingError({ message: `${reason}. No credential was issued.` });
});
