import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import type { Msg, NatsConnection } from "@nats-io/transport-node";
import { Effect, Option, Schema } from "effect";
import { EventLog } from "../log/EventLog.ts";
import { Nats } from "../nats/Nats.ts";
import { JETSTREAM_API_PREFIX, PING_SUBJECT, RELAY_PREFIX } from "./operatorSubjects.ts";
import { subscribeToOperatorRequests } from "./subscribeToOperatorRequests.ts";

const NAME = String.raw`([\w-]{1,100})`;

/** No API that lists consumers is relayed, so the server's random consumer names stay unknown. */
const READ_API_PATTERN = new RegExp(
  String.raw`^(INFO|STREAM\.(INFO|MSG\.GET)\.${NAME}|CONSUMER\.(INFO|DELETE|MSG\.NEXT)\.${NAME}\.${NAME})$`,
);
const CREATE_CONSUMER_PATTERN = new RegExp(String.raw`^CONSUMER\.CREATE\.${NAME}\.${NAME}(\.|$)`);

/** Decoding drops every other field, such as a `deliver_subject` that would publish elsewhere. */
const CreateConsumerRequest = Schema.Struct({
  config: Schema.Struct({
    deliver_policy: Schema.optionalKey(Schema.String),
    opt_start_seq: Schema.optionalKey(Schema.Int),
    filter_subject: Schema.optionalKey(Schema.String),
    filter_subjects: Schema.optionalKey(Schema.Array(Schema.String)),
    headers_only: Schema.optionalKey(Schema.Boolean),
  }),
});
const decodeCreateRequest = Schema.decodeOption(Schema.fromJsonString(CreateConsumerRequest));

const EPHEMERAL_PULL_CONFIG = {
  ack_policy: "none",
  mem_storage: true,
  max_deliver: 1,
  /** Five minutes, in nanoseconds. */
  inactive_threshold: 300e9,
};
const MAX_REQUEST_BYTES = 16_384;

const formatErrorResponse = (code: number, description: string) =>
  JSON.stringify({ error: { code, description } });
const FORBIDDEN_RESPONSE = formatErrorResponse(
  403,
  "the operator credential can only read streams",
);

/** Returns the JetStream request to send for `message`, or undefined if it is not a read. */
function findReadRequest(message: Msg) {
  if (message.data.length > MAX_REQUEST_BYTES) return undefined;
  const api = message.subject.slice(RELAY_PREFIX.length);
  if (READ_API_PATTERN.test(api)) return { api, body: message.data };
  const [, streamName, name] = CREATE_CONSUMER_PATTERN.exec(api) ?? [];
  const request = name && Option.getOrUndefined(decodeCreateRequest(message.string()));
  if (!request) return undefined;
  const config = { ...request.config, ...EPHEMERAL_PULL_CONFIG, name };
  return {
    api: `CONSUMER.CREATE.${streamName}.${name}`,
    body: JSON.stringify({ stream_name: streamName, config, action: "create" }),
  };
}

/**
 * Forwards operators' reads of an embedded NATS until the scope closes. NATS permissions cannot grant only
 * reads, because they restrict neither a request's reply subject nor a consumer's configuration.
 * Responses go directly to the operator's inbox.
 */
export const serveReadRelay = Effect.gen(function* () {
  const [{ connection, isEmbedded }, log] = [yield* Nats, yield* EventLog];
  if (!isEmbedded) return;
  yield* subscribeToOperatorRequests(`${RELAY_PREFIX}>`, (message) => {
    const request = findReadRequest(message);
    if (!request) return void message.respond(FORBIDDEN_RESPONSE);
    const forwardRequest = () =>
      connection.publish(JETSTREAM_API_PREFIX + request.api, request.body, {
        reply: message.reply,
      });
    const reportFailure = (cause: unknown) =>
      message.respond(
        formatErrorResponse(503, `cannot flush the journal: ${getErrorMessage(cause)}`),
      );
    // A read must find every acknowledged commit. Either call throws once the connection is closed.
    log
      .flush()
      .then(forwardRequest, reportFailure)
      .catch(() => undefined);
  });
  yield* subscribeToOperatorRequests(PING_SUBJECT, (message) => message.respond());
});

/** Redirects the requests of every JetStream client on `connection` to the relay. */
export function routeThroughRelay(connection: NatsConnection) {
  const publish = connection.publish.bind(connection);
  connection.publish = (subject, ...parameters) =>
    publish(subject.replace(JETSTREAM_API_PREFIX, RELAY_PREFIX), ...parameters);
}
