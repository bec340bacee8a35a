import { MAX_TERMINAL_LOGIN_HOURS } from "@holdpoint/contract/core/limits";
import { Config, Effect, Option, Schema } from "effect";
import { Argument, Command } from "effect/cli";
import {
  createIntegerFlagSchema,
  defineBooleanFlag,
  defineOptionalFlag,
  HttpUrlArgument,
  jsonFlag,
} from "../flags.ts";
import { tryOperation } from "../tryOperation.ts";

// Each handler imports its module lazily, so that other commands do not load it.
const importLogin = Effect.promise(() => import("./login.ts"));
const importInbox = Effect.promise(() => import("./inbox.ts"));
const importDecide = Effect.promise(() => import("./decide.ts"));
const importRules = Effect.promise(() => import("./rules.ts"));

const idArgument = Argument.String("id").pipe(
  Argument.withDescription("A request's id, or a unique prefix of it"),
);

const decisionParameters = {
  id: idArgument,
  binding: defineOptionalFlag(
    "binding",
    Schema.NonEmptyString,
    "Decide without asking, if the request still has this binding from `holdpoint inbox`",
  ),
  json: jsonFlag,
};

const loginCommand = Command.make(
  "login",
  {
    url: Argument.String("url").pipe(
      Argument.withDescription("The server's address, such as https://hold.example.com"),
      Argument.withFallbackConfig(Config.String("HOLDPOINT_URL")),
      Argument.withSchema(HttpUrlArgument),
    ),
    token: defineOptionalFlag(
      "token",
      Schema.NonEmptyString,
      "A member's token, instead of a code",
    ),
    lifetimeHours: defineOptionalFlag(
      "lifetime-hours",
      createIntegerFlagSchema(1, MAX_TERMINAL_LOGIN_HOURS),
      "When the credential expires (default: 168 if stored, otherwise 12)",
    ),
    inMemory: defineBooleanFlag(
      "in-memory",
      "Store nothing: open the inbox, and log out on exit (the default where agents run)",
    ),
    allowsAgents: defineBooleanFlag(
      "store-where-agents-can-read",
      "Store the credential although this machine's agents could approve their own calls with it",
    ),
    json: jsonFlag,
  },
  (flags) => Effect.flatMap(importLogin, ({ logIn }) => logIn({ ...flags, url: flags.url.origin })),
).pipe(Command.withDescription("Log in as a member, with a code from Settings → Devices"));

const logoutCommand = Command.make("logout", { json: jsonFlag }, ({ json }) =>
  Effect.flatMap(importLogin, ({ logOut }) => logOut(json)),
).pipe(Command.withDescription("Revoke and delete the stored login"));

const inboxCommand = Command.make(
  "inbox",
  {
    id: idArgument.pipe(Argument.optional, Argument.map(Option.getOrUndefined)),
    watch: defineBooleanFlag("watch", "Follow the inbox, and in a terminal decide with keys"),
    json: jsonFlag,
  },
  (flags) => Effect.flatMap(importInbox, ({ showInbox }) => showInbox(flags)),
).pipe(Command.withDescription("List the waiting requests, or show one whole"));

const approveCommand = Command.make("approve", decisionParameters, (flags) =>
  Effect.flatMap(importDecide, ({ runDecision }) => runDecision({ ...flags, isApproved: true })),
).pipe(Command.withDescription("Show a request, and approve it"));

const denyCommand = Command.make(
  "deny",
  {
    ...decisionParameters,
    reason: defineOptionalFlag("reason", Schema.String, "The reason that the agent is given"),
  },
  (flags) =>
    Effect.flatMap(importDecide, ({ runDecision }) => runDecision({ ...flags, isApproved: false })),
).pipe(Command.withDescription("Deny a request"));

const revokeRuleCommand = Command.make(
  "revoke",
  {
    id: Argument.String("id").pipe(
      Argument.withDescription("A rule's id, or a unique prefix of it"),
    ),
    json: jsonFlag,
  },
  ({ id, json }) =>
    Effect.flatMap(importRules, ({ revokeRule }) => tryOperation(() => revokeRule(id, json))),
).pipe(Command.withDescription("Revoke a rule"));

const rulesCommand = Command.make("rules", { json: jsonFlag }, ({ json }) =>
  Effect.flatMap(importRules, ({ listRules }) => tryOperation(() => listRules(json))),
).pipe(Command.withDescription("List the rules"), Command.withSubcommands([revokeRuleCommand]));

export const approverCommands = [
  loginCommand,
  logoutCommand,
  inboxCommand,
  approveCommand,
  denyCommand,
  rulesCommand,
] as const;
