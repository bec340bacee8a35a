import { ROLES } from "@holdpoint/contract/core/roles";
import { Effect, Schema } from "effect";
import { Command } from "effect/cli";
import { defineFlag, jsonFlag, defineOptionalFlag } from "../flags.ts";
import { printResult } from "../printResult.ts";
import { mintCredential, mintFlags } from "./mintCredential.ts";
import { runOperatorCommand } from "./operatorTarget.ts";

const tokenCreateCommand = Command.make(
  "create",
  {
    role: defineFlag("role", Schema.Literals(ROLES), `Required. One of ${ROLES.join(", ")}`),
    name: defineOptionalFlag("name", Schema.NonEmptyString, "The holder's name in the history"),
    json: jsonFlag,
    ...mintFlags,
  },
  Effect.fnUntraced(function* (flags) {
    const { account, role, name = role } = flags;
    const token =
      role === "machine"
        ? (yield* runOperatorCommand(flags, "createToken", { account, role, name })).token
        : yield* mintCredential(flags, { kind: "token", role, name });
    yield* printResult(flags.json, { token }, token);
  }),
).pipe(Command.withDescription("Create a bearer token, and show it once"));

export const tokenCommand = Command.make("token").pipe(
  Command.withDescription("Create bearer tokens on the running server"),
  Command.withSubcommands([tokenCreateCommand]),
);
