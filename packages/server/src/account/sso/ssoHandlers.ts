import { Runtime } from "@holdpoint/actors/Runtime";
import type { AdmissionView, IdentityView } from "@holdpoint/contract/account/sso/SsoApi";
import { Caller, type CallerIdentity } from "@holdpoint/contract/core/access";
import { createApiError } from "@holdpoint/contract/core/ApiError";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { requireBrowserSignIn } from "@holdpoint/domain/account/credential/accountProtection";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import {
  listUnlinkedMembers,
  putAdmission,
  revokeAdmission,
} from "@holdpoint/domain/account/sso/admissionCommands";
import { listAdmissions } from "@holdpoint/domain/account/sso/admissionMachine";
import {
  createIdentityLink,
  type ProviderIdentity,
  signInWithIdentity,
  removeIdentityLink,
} from "@holdpoint/domain/account/sso/identityCommands";
import { listActiveIdentities } from "@holdpoint/domain/account/sso/identityMachine";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { deriveId } from "@holdpoint/domain/core/digest";
import type { Aggregate } from "@holdpoint/domain/core/entity";
import { Effect } from "effect";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { type OidcSettings, Settings } from "../../core/Settings.ts";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { bindCallerAccount } from "../callerAccount.ts";
import { generateId, generateToken } from "../secrets.ts";
import { createSsoFlow } from "./createSsoFlow.ts";

const notConfiguredError = createApiError("not_found", "Single sign-on is not configured.");

function readSsoView(account: Aggregate, caller: CallerIdentity, { issuer, label }: OidcSettings) {
  const isOwner = caller.role === "owner";
  const identities = listActiveIdentities(account)
    .filter((identity) => isOwner || identity.memberId === caller.principal.id)
    .map(({ id: identityId, memberId, subject, email, expiresAt }) => {
      const memberName = account.get(MemberKind, memberId)?.state.context.name ?? "";
      const view = { identityId, memberId, memberName, subject, email, expiresAt };
      return omitUndefined<IdentityView>(view);
    });
  const admissions = (isOwner ? listAdmissions(account, issuer, Date.now()) : []).map(
    ({ id: admissionId, kind, value, role, memberId, expiresAt }) =>
      omitUndefined<AdmissionView>({ admissionId, kind, value, role, memberId, expiresAt }),
  );
  const unlinkedMembers = isOwner && listUnlinkedMembers(account, issuer, Date.now());
  return { label, identities, admissions, ...(unlinkedMembers && { unlinkedMembers }) };
}

export const ssoHandlers = defineHandlers(
  "sso",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const account = bindCallerAccount(runtime);
    const { oidc } = yield* Settings;
    const provider = oidc && { settings: oidc, ...(yield* createSsoFlow(oidc)) };

    const requireProvider = provider ? Effect.succeed(provider) : Effect.fail(notConfiguredError);
    const requireCallerProvider = Effect.flatMap(Caller, (caller) =>
      caller.account === oidc?.account ? requireProvider : Effect.fail(notConfiguredError),
    );

    // A sign-in ends as a single-use link, so that the link's checks and confirmation apply to it.
    const recordIdentity = Effect.fnUntraced(function* (
      settings: OidcSettings,
      person: ProviderIdentity,
      { state, linkingCaller }: { state: string; linkingCaller?: CallerIdentity },
    ) {
      const address = getAccountAddress(settings.account);
      const lifetimeMs = settings.sessionHours * 3_600_000;
      if (linkingCaller) {
        const command = requireBrowserSignIn(linkingCaller, createIdentityLink(person, lifetimeMs));
        yield* runtime.executeCommand(address, linkingCaller.principal, command);
        return {};
      }
      const link = generateToken("member", `key_${deriveId("sso", state)}`);
      const command = signInWithIdentity(person, lifetimeMs, link, generateId("mem"));
      yield* runtime.executeCommand(address, SYSTEM_PRINCIPAL, command);
      return { secret: link.token };
    });

    return handlers.handleAll({
      getProvider: () => Effect.succeed(oidc ? { label: oidc.label } : {}),

      startSignIn: ({ payload, request }) =>
        Effect.flatMap(requireProvider, ({ startAttempt }) =>
          startAttempt(request, payload.returnPath),
        ),

      startLink: Effect.fnUntraced(function* ({ payload, request }) {
        const { startAttempt } = yield* requireCallerProvider;
        return yield* startAttempt(request, payload.returnPath, yield* Caller);
      }),

      complete: Effect.fnUntraced(function* ({ payload, request }) {
        const { settings, takeAttempt, fetchIdentity } = yield* requireProvider;
        const query = new URLSearchParams(payload.query);
        const attempt = yield* takeAttempt(request, query);
        const { returnUrl } = attempt;
        return yield* fetchIdentity(query, attempt).pipe(
          Effect.flatMap((person) => recordIdentity(settings, person, attempt)),
          Effect.map((result) => ({ returnUrl, ...result })),
          Effect.mapError(({ error }) => createApiError(error.code, error.message, { returnUrl })),
        );
      }),

      get: Effect.fnUntraced(function* () {
        const caller = yield* Caller;
        return caller.account === oidc?.account
          ? readSsoView(yield* account.getAggregate, caller, oidc)
          : { identities: [], admissions: [] };
      }),

      // Requiring a browser guarantees that the account is protected before anyone is admitted.
      putAdmission: ({ payload }) =>
        Effect.flatMap(requireCallerProvider, ({ settings: { issuer } }) =>
          account.executeCommand((caller) =>
            requireBrowserSignIn(caller, putAdmission(generateId("adm"), issuer, payload)),
          ),
        ),

      revokeAdmission: ({ params }) =>
        account.executeCommand(() => revokeAdmission(params.admissionId)),

      removeIdentityLink: ({ params }) =>
        account.executeCommand((caller) => removeIdentityLink(caller, params.identityId)),
    });
  }),
);
