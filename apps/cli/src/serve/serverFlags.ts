import { Schema } from "effect";
import { Flag } from "effect/cli";
import {
  dataDirFlag,
  defineFlag,
  defineFlagWithDefault,
  natsFlag,
  defineOptionalFlag,
  PathArgument,
  defineBooleanFlag,
  HttpUrlArgument,
  createIntegerFlagSchema,
} from "../flags.ts";
import { oidcFlags } from "./oidcFlags.ts";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 8787;

export const serverFlags = {
  dataDir: dataDirFlag,
  host: defineFlagWithDefault(
    "host",
    Schema.NonEmptyString,
    DEFAULT_HOST,
    "The address to listen on",
  ),
  port: defineFlagWithDefault(
    "port",
    createIntegerFlagSchema(0, 65_535),
    DEFAULT_PORT,
    "The port to listen on; 0 picks a free one",
  ),
  publicUrl: defineOptionalFlag(
    "public-url",
    HttpUrlArgument,
    "The URL that members and agents use",
  ),
  allowedHosts: defineFlag(
    "allow-host",
    Schema.String,
    "Additional host names to accept, comma-separated",
  ).pipe(
    Flag.map((list) => list.split(",").map((name) => name.trim().toLowerCase())),
    Flag.withDefault([]),
  ),
  nats: natsFlag,
  natsMonitor: defineOptionalFlag(
    "nats-monitor",
    HttpUrlArgument,
    "The external NATS server's monitoring address, to check that it fsyncs",
  ),
  natsServer: defineOptionalFlag("nats-server", PathArgument, "The nats-server program to embed"),
  telegramApiUrl: defineOptionalFlag(
    "telegram-api-url",
    HttpUrlArgument,
    "The base URL of Telegram's Bot API",
  ),
  slackApiUrl: defineOptionalFlag(
    "slack-api-url",
    HttpUrlArgument,
    "The base URL of Slack's Web API",
  ),
  wechatApiUrl: defineOptionalFlag(
    "wechat-api-url",
    HttpUrlArgument,
    "The base URL of WeChat's bot API",
  ),
  allowPrivateChannels: defineBooleanFlag(
    "allow-private-channels",
    "Let ntfy and webhook channels use private, loopback and link-local addresses",
  ),
  channelParkSeconds: defineFlagWithDefault(
    "channel-park-seconds",
    createIntegerFlagSchema(1, 86_400),
    600,
    "How long a message waits for a channel that is down",
  ),
  secretKey: defineOptionalFlag(
    "secret-key",
    Schema.String,
    "The encryption key for stored secrets, instead of secret.key; replicas must share it",
  ),
  oidc: oidcFlags,
  rateLimit: defineFlagWithDefault(
    "rate-limit",
    createIntegerFlagSchema(1, 1e9),
    20_000,
    "Requests per second, per credential",
  ),
  writeLimit: defineFlagWithDefault(
    "write-limit",
    createIntegerFlagSchema(1, 1e6),
    1,
    "MiB written per second, per credential, after a burst of 128 times that",
  ),
  metricsPort: defineOptionalFlag(
    "metrics-port",
    createIntegerFlagSchema(1, 65_535),
    "A port for Prometheus to scrape",
  ),
  otlpEndpoint: defineOptionalFlag(
    "otlp-endpoint",
    HttpUrlArgument,
    "An OTLP/HTTP collector to send traces to",
  ),
  logFormat: defineFlagWithDefault(
    "log-format",
    Schema.Literals(["text", "json"]),
    "text",
    "The log format: text (logfmt) or json",
  ),
  retentionDays: defineOptionalFlag(
    "retention-days",
    Schema.FiniteFromString.check(Schema.isGreaterThan(0)).annotate({ title: "number" }),
    "Erase a session that is idle for this long; without it, sessions are kept",
  ),
  pushContact: defineOptionalFlag(
    "push-contact",
    Schema.String.check(
      Schema.isPattern(/^(mailto:[\w.+-]+@|https:\/\/)[\w.-]+(\/[\w./~-]*)?$/, {
        message: "Expected mailto:you@your.domain, or an https address",
      }),
    ),
    "How push services can reach you: a mailto: or https: address",
  ),
  pushOrigins: defineFlag(
    "push-origins",
    Schema.String,
    "Additional push services to allow, as comma-separated origins",
  ).pipe(
    Flag.mapTryCatch(
      (list) => list.split(",").map((origin) => new URL(origin).origin),
      () => "origins such as https://push.example.com",
    ),
    Flag.withDefault([]),
  ),
  leaseSeconds: defineFlagWithDefault(
    "lease-seconds",
    createIntegerFlagSchema(1, 86_400),
    120,
    "How long a session without heartbeats still counts as running",
  ),
  claimSeconds: defineFlagWithDefault(
    "claim-seconds",
    createIntegerFlagSchema(1, 2_592_000),
    30,
    "How long an agent daemon has to start a message delivery that it claimed",
  ),
  unconfirmedSeconds: defineFlagWithDefault(
    "unconfirmed-seconds",
    createIntegerFlagSchema(1, 2_592_000),
    300,
    "How long after that an unreported delivery becomes unconfirmed",
  ),
  outOfReachSeconds: defineFlagWithDefault(
    "out-of-reach-seconds",
    createIntegerFlagSchema(1, 2_592_000),
    3600,
    "How long a note waits for an unreachable session",
  ),
  stoppedHoldSeconds: defineFlagWithDefault(
    "stopped-hold-seconds",
    createIntegerFlagSchema(1, 2_592_000),
    86_400,
    "How long a stopped session accepts and queues notes",
  ),
};
