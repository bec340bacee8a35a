import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallerIdentity, Role } from "@holdpoint/contract/core/access";
import { type ApiError, createApiError } from "@holdpoint/contract/core/ApiError";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { requireUnprotectedAccount } from "@holdpoint/domain/account/credential/accountProtection";
import {
  canRedeemLink,
  createToken,
  issueOwnerLink,
  type HashedSecret,
  redeemLink,
  redeemTerminalCode,
  invalidCodeError,
  registerOwnerMachine,
  invalidLinkError,
  revokeCredential,
} from "@holdpoint/domain/account/credential/credentialCommands";
import {
  canAuthenticate,
  type CredentialGrant,
  CredentialKind,
} from "@holdpoint/domain/account/credential/credentialMachine";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import type { PasskeyEntity } from "@holdpoint/domain/account/passkey/passkeyMachine";
import { OPERATOR_PRINCIPAL, SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import type { Command, Entity } from "@holdpoint/domain/core/entity";
import { Context, Effect, Layer } from "effect";
import { ServerUrls } from "../../http/ServerUrls.ts";
import { CredentialActivityTracker } from "./CredentialActivityTracker.ts";
import {
  generateToken,
  generateId,
  parseToken,
  TOKEN_PREFIX,
  matchesSecretHash,
} from "../secrets.ts";
import { readSignInHistory } from "./readSignInHistory.ts";

const authRequiredError = createApiError(
  "auth_required",
  "Sign in, or send a valid token as Authorization: Bearer.",
);
const machineRevokedError = createApiError(
  "machine_revoked",
  "This machine was revoked. Run `holdpoint connect` again.",
);

const matchesLinkSecret =
  ({ secretHash }: HashedSecret) =>
  ({ state: { context } }: Entity<typeof CredentialKind.machine>) =>
    context.secretHash === secretHash || context.linkHash === secretHash;

type AuthenticationResult = Effect.Effect<CallerIdentity, ApiError>;

function identifyMember(
  credential: Entity<typeof CredentialKind.machine> | undefined,
  member: Entity<typeof MemberKind.machine> | undefined,
): AuthenticationResult {
  if (!credential || !canAuthenticate(credential, Date.now()))
    return Effect.fail(authRequiredError);
  if (member?.state.value !== "active") return Effect.fail(authRequiredError);
  const { name, role } = member.state.context;
  const principal = { type: "member", id: member.id, name } as const;
  const caller = { account: member.account, role, principal, credentialId: credential.id };
  const { isTerminal } = credential.state.context;
  return Effect.succeed(isTerminal ? { ...caller, isTerminal } : caller);
}

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const serverUrls = yield* ServerUrls;
  const activityTracker = yield* CredentialActivityTracker;

  const recordActivity = (caller: CallerIdentity) =>
    Effect.mapEager(activityTracker.recordRequest(caller.credentialId), () => caller);

  function authenticateMachine(
    reader: StateReader,
    presentedSecret: HashedSecret,
  ): AuthenticationResult {
    const machine = reader.findEntity(
      MachineKind,
      presentedSecret.id,
      matchesSecretHash(presentedSecret),
    );
    if (machine?.state.value !== "active")
      return Effect.fail(machine ? machineRevokedError : authRequiredError);
    const { account, id } = machine;
    const principal = { type: "machine", id, name: machine.state.context.name } as const;
    const caller = { account, role: "machine", principal, credentialId: id } as const;
    return recordActivity(caller);
  }

  function authenticateMember(
    reader: StateReader,
    presentedSecret: HashedSecret,
  ): AuthenticationResult {
    const credential = reader.findEntity(
      CredentialKind,
      presentedSecret.id,
      matchesSecretHash(presentedSecret),
    );
    const member =
      credential &&
      reader.getAggregate(credential).get(MemberKind, credential.state.context.memberId);
    return Effect.flatMapEager(identifyMember(credential, member), recordActivity);
  }

  function authenticate(reader: StateReader, token: string): AuthenticationResult {
    const presentedSecret = parseToken(token);
    if (!presentedSecret) return Effect.fail(authRequiredError);
    const authenticatePrincipal =
      presentedSecret.prefix === TOKEN_PREFIX.machine ? authenticateMachine : authenticateMember;
    return authenticatePrincipal(reader, presentedSecret);
  }

  // The token is in the URL fragment, which is not sent to servers, so it appears in no access log
  // or link preview.
  const formatSignInUrl = (link: { token: string }) =>
    `${serverUrls.publicUrl}/sign-in#${link.token}`;

  const executeIfUnprotected = Effect.fnUntraced(function* (
    account: string,
    command: Command<void>,
  ) {
    const history = readSignInHistory(yield* runtime.getReader, account);
    yield* runtime.executeCommand(
      getAccountAddress(account),
      OPERATOR_PRINCIPAL,
      requireUnprotectedAccount(history, command),
    );
  });

  const requireLink = Effect.fnUntraced(function* (secret: HashedSecret | undefined) {
    const link =
      secret && (yield* runtime.findEntity(CredentialKind, secret.id, matchesLinkSecret(secret)));
    return link ?? (yield* Effect.fail(invalidLinkError));
  });

  /** Executes a command that exchanges `proof`, a link or a passkey, for a new token of its member. */
  const issueMemberToken = Effect.fnUntraced(function* (
    proof: Entity<typeof CredentialKind.machine> | PasskeyEntity,
    createCommand: (secret: HashedSecret) => Command<void>,
  ) {
    const secret = generateToken("member");
    yield* runtime.executeCommand(proof, SYSTEM_PRINCIPAL, createCommand(secret));
    const credential = yield* runtime.findEntity(
      CredentialKind,
      secret.id,
      matchesSecretHash(secret),
    );
    const member = yield* runtime.findEntity(
      MemberKind,
      proof.state.context.memberId,
      ({ key }) => key === proof.key,
    );
    return { token: secret.token, caller: yield* identifyMember(credential, member) };
  });

  return {
    authenticate,
    formatSignInUrl,
    issueMemberToken,

    /** Returns the member that `presentedSecret` would sign in as. */
    previewLink: Effect.fnUntraced(function* (presentedSecret: HashedSecret | undefined) {
      const reader = yield* runtime.getReader;
      const link = yield* requireLink(presentedSecret);
      const aggregate = reader.getAggregate(link);
      const member = aggregate.get(MemberKind, link.state.context.memberId);
      const history = readSignInHistory(reader, link.account);
      const metadata = { at: Date.now(), by: SYSTEM_PRINCIPAL };
      if (!member || !canRedeemLink(aggregate, link, history, metadata))
        return yield* Effect.fail(invalidLinkError);
      const { name, role } = member.state.context;
      return { account: link.account, id: member.id, name, role };
    }),

    /** Revokes the member credential that `token` authenticates. Fails if it is not valid. */
    revokeToken: Effect.fnUntraced(function* (token: string) {
      const secret = parseToken(token);
      if (!secret) return;
      const caller = yield* authenticateMember(yield* runtime.getReader, secret);
      const command = revokeCredential(caller, caller.credentialId);
      yield* runtime.executeCommand(getAccountAddress(caller.account), caller.principal, command);
    }),

    createToken: Effect.fnUntraced(function* (account: string, role: Role, name: string = role) {
      const generatedToken = generateToken(role === "machine" ? "machine" : "member");
      const command = createToken(generatedToken, { memberId: generateId("mem"), name, role });
      yield* role === "machine"
        ? runtime.executeCommand(getAccountAddress(account), OPERATOR_PRINCIPAL, command)
        : executeIfUnprotected(account, command);
      return generatedToken.token;
    }),

    /** Returns the machine's token. Fails once a browser has signed in to `account`. */
    createOwnerMachine: Effect.fnUntraced(function* (account: string, name: string) {
      const secret = generateToken("machine");
      yield* executeIfUnprotected(account, registerOwnerMachine(secret, name, generateId("mem")));
      return secret.token;
    }),

    /** Fails once a browser has signed in to `account`. */
    createOwnerLink: Effect.fnUntraced(function* (account: string) {
      const link = generateToken("member");
      yield* executeIfUnprotected(account, issueOwnerLink(link, generateId("mem")));
      return formatSignInUrl(link);
    }),

    /**
     * Exchanges a sign-in link or code for a new browser token. Returns the token and the caller
     * that it authenticates.
     */
    redeemSignInSecret: Effect.fnUntraced(function* (
      presentedSecret: HashedSecret | undefined,
      deviceName?: string,
    ) {
      const link = yield* requireLink(presentedSecret);
      const history = readSignInHistory(yield* runtime.getReader, link.account);
      return yield* issueMemberToken(link, (secret) =>
        redeemLink(link.id, secret, history, deviceName),
      );
    }),

    /** Like `redeemSignInSecret`, but accepts only a code, and issues a terminal's token. */
    redeemTerminalCode: Effect.fnUntraced(function* (
      presentedCode: HashedSecret,
      grant: Pick<CredentialGrant, "deviceName" | "expiresAt">,
    ) {
      const code = yield* runtime.findEntity(
        CredentialKind,
        presentedCode.id,
        matchesSecretHash(presentedCode),
      );
      if (!code) return yield* Effect.fail(invalidCodeError);
      return yield* issueMemberToken(code, (secret) => redeemTerminalCode(code.id, secret, grant));
    }),
  };
});

/** Issues tokens and sign-in links, and authenticates members and machines. */
export class Credentials extends Context.Service<Credentials, Effect.Success<typeof make>>()(
  "holdpoint/Credentials",
) {
  static readonly layer = Layer.effect(Credentials, make);
}
