import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller, type CallerIdentity } from "@holdpoint/contract/core/access";
import type { CredentialView, MemberView } from "@holdpoint/contract/account/member/MembersApi";
import { createNotFoundError } from "@holdpoint/contract/core/ApiError";
import { markTokenDerivedLinks } from "@holdpoint/domain/account/credential/accountProtection";
import {
  canRevokeCredential,
  revokeCredential,
} from "@holdpoint/domain/account/credential/credentialCommands";
import { CredentialKind } from "@holdpoint/domain/account/credential/credentialMachine";
import {
  updateMember,
  inviteMember,
  replaceSignInLink,
  removeMember,
} from "@holdpoint/domain/account/member/memberCommands";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import type { Aggregate } from "@holdpoint/domain/core/entity";
import { Effect } from "effect";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { bindCallerAccount } from "../callerAccount.ts";
import { CredentialActivityTracker } from "../credential/CredentialActivityTracker.ts";
import { Credentials } from "../credential/Credentials.ts";
import { toCredentialView } from "../credential/toCredentialView.ts";
import { generateToken, generateId } from "../secrets.ts";

function listMemberViews(account: Aggregate): MemberView[] {
  const signedInMemberIds = new Set(
    account
      .listUnsettled(CredentialKind)
      .flatMap(({ state: { context } }) => (context.purpose === "link" ? [] : [context.memberId])),
  );
  return account.listUnsettled(MemberKind).map(({ id, state }) => ({
    memberId: id,
    ...state.context,
    signedIn: signedInMemberIds.has(id),
  }));
}

const listCredentialViews = (account: Aggregate, caller: CallerIdentity) =>
  account
    .listUnsettled(CredentialKind)
    .filter((credential) => canRevokeCredential(caller, credential))
    .map((credential) => toCredentialView(account, caller, credential));

export const memberHandlers = defineHandlers(
  "members",
  Effect.fnUntraced(function* (handlers) {
    const account = bindCallerAccount(yield* Runtime);
    const { formatSignInUrl } = yield* Credentials;

    const activityTracker = yield* CredentialActivityTracker;

    const addLastSeenTime = (view: CredentialView) =>
      Effect.map(activityTracker.findActivity(view.credentialId), (activity) =>
        activity ? { ...view, lastSeenAt: activity.lastHeardAt } : view,
      );

    const requireMemberView = Effect.fnUntraced(function* (id: string) {
      const member = listMemberViews(yield* account.getAggregate).find(
        ({ memberId }) => memberId === id,
      );
      return member ?? (yield* Effect.fail(createNotFoundError("member", id)));
    });

    return handlers.handleAll({
      list: () =>
        Effect.map(account.getAggregate, (aggregate) => ({ members: listMemberViews(aggregate) })),

      invite: Effect.fnUntraced(function* ({ payload }) {
        const [id, link] = [generateId("mem"), generateToken("member")];
        const expiresAt = yield* account.executeCommand((caller) =>
          markTokenDerivedLinks(caller, inviteMember(id, payload, link)),
        );
        return {
          member: yield* requireMemberView(id),
          signInUrl: formatSignInUrl(link),
          expiresAt,
        };
      }),

      reissueLink: Effect.fnUntraced(function* ({ params: { memberId } }) {
        const link = generateToken("member");
        const expiresAt = yield* account.executeCommand((caller) =>
          markTokenDerivedLinks(caller, replaceSignInLink(memberId, link)),
        );
        return {
          member: yield* requireMemberView(memberId),
          signInUrl: formatSignInUrl(link),
          expiresAt,
        };
      }),

      change: ({ params: { memberId }, payload }) =>
        Effect.andThen(
          account.executeCommand((caller) => updateMember(caller, memberId, payload)),
          requireMemberView(memberId),
        ),

      remove: ({ params }) => account.executeCommand(() => removeMember(params.memberId)),

      listCredentials: Effect.fnUntraced(function* () {
        const views = listCredentialViews(yield* account.getAggregate, yield* Caller);
        return { credentials: yield* Effect.forEach(views, addLastSeenTime, { concurrency: 16 }) };
      }),

      revokeCredential: ({ params }) =>
        account.executeCommand((caller) => revokeCredential(caller, params.credentialId)),
    });
  }),
);
