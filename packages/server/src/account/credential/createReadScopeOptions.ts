import * as NodeHttpServerRequest from "@effect/platform-node/NodeHttpServerRequest";
import type { ReadScopeOptions } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import { ReadsOneSession } from "@holdpoint/contract/core/access";
import { CredentialKind } from "@holdpoint/domain/account/credential/credentialMachine";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import type { EntityKind } from "@holdpoint/domain/core/entity";
import { Context } from "effect";
import { HttpRouter, HttpServerRequest } from "effect/http";
import type { HttpApiEndpoint } from "effect/http-api";
import { matchesSecretHash, parseToken, TOKEN_PREFIX } from "../secrets.ts";

/** Returns undefined if this replica does not know the credential or the checkpoint yet. */
function findAddresses(reader: StateReader, token: string, checkpointId: string | undefined) {
  const secret = parseToken(token);
  const kind: EntityKind = secret?.prefix === TOKEN_PREFIX.machine ? MachineKind : CredentialKind;
  const credential = secret && reader.findEntity(kind, secret.id, matchesSecretHash(secret));
  if (!credential || checkpointId === undefined) return credential && [credential];
  const checkpoint = reader.findEntity(
    CheckpointKind,
    checkpointId,
    ({ account }) => account === credential.account,
  );
  return checkpoint && [checkpoint];
}

/** Selects the streams on which a request with `token` passes its first read barrier. */
export const createReadScopeOptions = (
  context: Context.Context<never>,
  endpoint: HttpApiEndpoint.Top,
  token: string,
): ReadScopeOptions => ({
  findAddresses(reader) {
    if (!Context.get(endpoint.annotations, ReadsOneSession)) return undefined;
    const { params } = Context.getUnsafe(context, HttpRouter.RouteContext);
    return findAddresses(reader, token, params.checkpointId ?? params.id);
  },

  // A rule may change while a slow body is being received.
  subscribeToRestart(restart) {
    const request = Context.getUnsafe(context, HttpServerRequest.HttpServerRequest);
    const message = NodeHttpServerRequest.toIncomingMessage(request);
    if (!message.complete) message.once("end", restart);
  },
});
