import { UserFacingError, getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { connect, type NatsConnection, type NodeConnectionOptions } from "@nats-io/transport-node";
import { Context, Effect, Layer } from "effect";
import { DamageHints } from "../integrity/DamageHints.ts";
import { isCompatibleNatsVersion, MINIMUM_COMPATIBLE_NATS_VERSION } from "./version.ts";

const CLUSTER_STREAM_REPLICA_COUNT = 3;

export interface NatsTarget {
  readonly options: NodeConnectionOptions;
  /**
   * An embedded server has a single Holdpoint replica as its only writer, so that replica is never
   * stale.
   */
  readonly isEmbedded: boolean;
  /** The `num_replicas` of each new stream. Defaults to 3 in a cluster, and to 1 otherwise. */
  readonly streamReplicaCount?: number;
  /** Returns the cause while an embedded server cannot write. It then sends no error to clients. */
  readonly findWriteFailure?: () => string | undefined;
  /** Receives an embedded server's warnings about its files. */
  readonly damageHints?: DamageHints;
  /** The directory of the journal, for the process that runs an embedded server. */
  readonly journalDirectory?: string;
}

const openConnection = Effect.fnUntraced(function* ({
  options,
  isEmbedded,
  streamReplicaCount,
  findWriteFailure = () => undefined,
  damageHints = new DamageHints(),
  journalDirectory,
}: NatsTarget) {
  const address = String(options.servers);
  const connection = yield* Effect.acquireRelease(
    Effect.tryPromise({
      try: () =>
        connect({
          name: "holdpoint",
          noAsyncTraces: true,
          timeout: 5000,
          maxReconnectAttempts: -1,
          // An authentication timeout, or a node with an outdated configuration, must not end
          // reconnection.
          ignoreAuthErrorAbort: true,
          reconnectTimeWait: 200,
          pingInterval: 2000,
          maxPingOut: 3,
          ...options,
        }),
      catch: (cause) =>
        new UserFacingError({
          message: `Cannot connect to NATS at ${address}: ${getErrorMessage(cause)}.`,
        }),
    }),
    (natsConnection) => Effect.promise(() => natsConnection.close()),
  );
  const version = connection.info?.version ?? "unknown";
  if (!isCompatibleNatsVersion(version)) {
    return yield* new UserFacingError({
      message: `NATS at ${address} is version ${version}, and Holdpoint needs ${MINIMUM_COMPATIBLE_NATS_VERSION} or newer.`,
    });
  }
  if (!connection.info?.jetstream) {
    return yield* new UserFacingError({ message: `NATS at ${address} has JetStream disabled.` });
  }
  return {
    connection,
    isEmbedded,
    findWriteFailure,
    damageHints,
    journalDirectory,
    streamReplicaCount:
      streamReplicaCount ?? (connection.info?.cluster ? CLUSTER_STREAM_REPLICA_COUNT : 1),
  };
});

export class Nats extends Context.Service<
  Nats,
  {
    readonly connection: NatsConnection;
    readonly isEmbedded: boolean;
    readonly streamReplicaCount: number;
    readonly findWriteFailure: () => string | undefined;
    readonly damageHints: DamageHints;
    readonly journalDirectory: string | undefined;
  }
>()("holdpoint/Nats") {
  static layer = (target: NatsTarget) => Layer.effect(Nats, openConnection(target));
}
