import { RuntimeOperations } from "@holdpoint/actors/RuntimeOperations";
import type { Role } from "@holdpoint/contract/core/access";
import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import { DEFAULT_ACCOUNT } from "@holdpoint/contract/core/defaultAccount";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import { isAccountProtected } from "@holdpoint/domain/account/credential/accountProtection";
import { Context, Effect } from "effect";
import "effect/schema/SchemaJITCompiler/enable";
import { getAccountAggregate } from "./account/callerAccount.ts";
import { Credentials } from "./account/credential/Credentials.ts";
import { readSignInHistory } from "./account/credential/readSignInHistory.ts";
import { ServerUrls } from "./http/ServerUrls.ts";
import { configureGarbageCollector } from "./core/configureGarbageCollector.ts";
import type { ServerSettings } from "./core/Settings.ts";
import { startServer } from "./startServer.ts";

const mapToFailure = Effect.mapError(
  ({ error }: ApiError) => new UserFacingError({ message: error.message }),
);

/**
 * Starts a server, and returns its URLs and the operations that the CLI needs to issue credentials.
 */
export const launchReplica = Effect.fnUntraced(function* (settings: ServerSettings) {
  configureGarbageCollector();
  const services = yield* startServer(settings);
  const credentials = Context.get(services, Credentials);
  const reader = Context.get(services, RuntimeOperations).localReader;
  return {
    ...Context.get(services, ServerUrls),
    isDefaultAccountProtected: () =>
      isAccountProtected(
        getAccountAggregate(reader, DEFAULT_ACCOUNT),
        readSignInHistory(reader, DEFAULT_ACCOUNT),
      ),
    createSignInLink: mapToFailure(credentials.createOwnerLink(DEFAULT_ACCOUNT)),
    createToken: (role: Role, name: string) =>
      mapToFailure(credentials.createToken(DEFAULT_ACCOUNT, role, name)),
  };
});
