import { createRuntimeLayer } from "@holdpoint/actors/createRuntimeLayer";
import { startEmbeddedNats } from "@holdpoint/event-log/embedded/startEmbeddedNats";
import { findNatsServer } from "@holdpoint/event-log/embedded/findNatsServer";
import { getNatsPaths } from "@holdpoint/event-log/embedded/getNatsPaths";
import { Nats } from "@holdpoint/event-log/nats/Nats";
import { parseExternalNatsTarget } from "@holdpoint/event-log/nats/parseExternalNatsTarget";
import { Effect, Layer } from "effect";
import { join } from "node:path";
import type { ServerSettings } from "../core/Settings.ts";
import { lockDataDir } from "./lockDataDir.ts";

export type StorageSettings = Pick<ServerSettings, "dataDir" | "nats" | "natsServer">;

const createEmbeddedNatsLayer = ({ dataDir, natsServer }: StorageSettings) =>
  Effect.gen(function* () {
    const binaryPath = yield* findNatsServer(natsServer);
    // Two data directories share a store if it is a symbolic link and one is a copy of the other.
    yield* lockDataDir(getNatsPaths(dataDir).root);
    return Nats.layer(yield* startEmbeddedNats(binaryPath, dataDir));
  }).pipe(Layer.unwrap);

/** Connects to the external NATS at `nats`, or starts an embedded nats-server in `dataDir`. */
export const createNatsLayer = (settings: StorageSettings) =>
  settings.nats === undefined
    ? createEmbeddedNatsLayer(settings)
    : Layer.unwrap(Effect.map(parseExternalNatsTarget(settings.nats), Nats.layer));

export const getCachePath = (dataDir: string) => join(dataDir, "cache.sqlite");

/** Creates the runtime layer with its SQLite cache in `dataDir`. */
export const createCachedRuntimeLayer = (dataDir: string) =>
  createRuntimeLayer(getCachePath(dataDir));
