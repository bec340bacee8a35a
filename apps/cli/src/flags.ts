import { DEFAULT_ACCOUNT } from "@holdpoint/contract/core/defaultAccount";
import { Config, Option, Schema } from "effect";
import { Flag } from "effect/cli";
import envPaths from "env-paths";
import { existsSync } from "node:fs";
import { findSystemUid, SYSTEM_DATA_DIR } from "./service/systemAccount.ts";

export const toEnvironmentVariableName = (name: string) =>
  `HOLDPOINT_${name.toUpperCase().replaceAll("-", "_")}`;

/**
 * Defines a flag that falls back to the environment variable `HOLDPOINT_<NAME>`. `schema` decodes
 * either source, and its title is the value's placeholder in `--help`.
 */
export const defineFlag = <A>(name: string, schema: Schema.Codec<A, string>, description: string) =>
  Flag.String(name).pipe(
    Flag.withDescription(description),
    Flag.withMetavar(Schema.resolveAnnotations(schema)?.title ?? "text"),
    Flag.withFallbackConfig(Config.String(toEnvironmentVariableName(name))),
    Flag.withSchema(schema),
  );

export const defineOptionalFlag = <A>(...declaration: Parameters<typeof defineFlag<A>>) =>
  defineFlag(...declaration).pipe(Flag.optional, Flag.map(Option.getOrUndefined));

export const defineFlagWithDefault = <A extends string | number>(
  name: string,
  schema: Schema.Codec<A, string>,
  defaultValue: NoInfer<A>,
  description: string,
) =>
  defineFlag(name, schema, `${description} (default: ${defaultValue})`).pipe(
    Flag.withDefault(defaultValue),
  );

export const defineBooleanFlag = (name: string, description: string) =>
  Flag.Boolean(name).pipe(
    Flag.withDescription(description),
    Flag.withFallbackConfig(Config.Boolean(toEnvironmentVariableName(name))),
    Flag.withDefault(false),
  );

/** Defines a flag without an environment variable, so that an inherited one cannot set it. */
export const defineCommandLineSwitch = (name: string, description: string) =>
  Flag.Boolean(name).pipe(Flag.withDescription(description), Flag.withDefault(false));

export const createIntegerFlagSchema = (minimum: number, maximum: number) =>
  Schema.FiniteFromString.check(Schema.isInt(), Schema.isBetween({ minimum, maximum })).annotate({
    title: "number",
  });

export const HttpUrlArgument = Schema.URLFromString.check(
  Schema.makeFilter(({ protocol }) => /^https?:$/.test(protocol) || "Expected an http(s) address"),
).annotate({ title: "url" });

export const PathArgument = Schema.NonEmptyString.annotate({ title: "path" });

export const jsonFlag = defineBooleanFlag("json", "Print JSON");

const userDataDir = envPaths("holdpoint", { suffix: "" }).data;

/** The system service's user defaults to the service's directory, unless it has its own. */
export const DEFAULT_DATA_DIR =
  findSystemUid() === (process.getuid?.() ?? -1) && !existsSync(userDataDir)
    ? SYSTEM_DATA_DIR
    : userDataDir;

export const dataDirFlag = defineFlagWithDefault(
  "data-dir",
  PathArgument,
  DEFAULT_DATA_DIR,
  "The server's data directory",
);

export const natsFlag = defineOptionalFlag(
  "nats",
  Schema.NonEmptyString.annotate({ title: "urls" }),
  "External NATS servers, comma-separated, instead of the embedded one",
);

export const accountFlag = defineFlagWithDefault(
  "account",
  Schema.NonEmptyString,
  DEFAULT_ACCOUNT,
  "The account's name",
);
