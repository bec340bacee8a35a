import type { AdmissionTerms } from "@holdpoint/contract/account/sso/SsoApi";
import { createApiError, createInvalidFieldError } from "@holdpoint/contract/core/ApiError";
import { createEntityCommand, emitIfApplicable } from "../../core/commands.ts";
import { DAY_MS } from "../../core/durations.ts";
import { acceptCommand, type Aggregate, type Command } from "../../core/entity.ts";
import { CredentialKind } from "../credential/credentialMachine.ts";
import { MemberKind } from "../member/memberMachine.ts";
import {
  type AdmissionCreated,
  type AdmissionEvent,
  AdmissionKind,
  listAdmissions,
} from "./admissionMachine.ts";
import { listActiveIdentities } from "./identityMachine.ts";

const INVITATION_LIFETIME_MS = 14 * DAY_MS;

const VALUE_FORMATS = {
  email: [/^[^\s@<>,;]+@[^\s@<>,;]+$/, "one email address, such as name@example.com"],
  domain: [/^[\p{L}\d-]+(\.[\p{L}\d-]+)+$/u, "one domain, such as example.com"],
  group: [/./, "a group's name or id"],
} as const;

/** Lowercases only ASCII letters: `toLowerCase` maps other characters, such as U+212A, to ASCII. */
export const normalizeAddress = (address: string) =>
  address.replaceAll(/[A-Z]/g, (letter) => letter.toLowerCase());

function normalizeValue({ kind, value }: AdmissionTerms) {
  const text = value.trim();
  return kind === "group" ? text : normalizeAddress(text).replace(/^@/, "");
}

/**
 * Lists the members whom a sign-in through `issuer` would not recognise, and so could add again:
 * those with no identity and no invitation. An API token's member is not a person.
 */
export function listUnlinkedMembers(account: Aggregate, issuer: string, at: number) {
  const tokens = account
    .listUnsettled(CredentialKind)
    .map(({ state }) => state.context)
    .filter(({ purpose, isTerminal }) => purpose === "token" && !isTerminal);
  const identities = listActiveIdentities(account).filter((other) => other.issuer === issuer);
  const excludedIds = new Set(
    [...tokens, ...identities, ...listAdmissions(account, issuer, at)].map(
      ({ memberId }) => memberId,
    ),
  );
  return account
    .listUnsettled(MemberKind)
    .filter(({ id }) => !excludedIds.has(id))
    .map(({ id, state: { context } }) => ({
      memberId: id,
      name: context.name,
      role: context.role,
    }));
}

/** Creates the admission `id`, and revokes any other with the same kind and value. */
export const putAdmission =
  (id: string, issuer: string, terms: AdmissionTerms): Command<void> =>
  (account, { at }) => {
    const { kind, memberId } = terms;
    const value = normalizeValue(terms);
    const [pattern, expectedFormat] = VALUE_FORMATS[kind];
    if (!pattern.test(value)) return createInvalidFieldError("value", `Expected ${expectedFormat}`);
    const isInvitation = kind === "email";
    const existingMember = listUnlinkedMembers(account, issuer, at).find(
      (member) => member.memberId === memberId,
    );
    if (memberId !== undefined && !(isInvitation && existingMember))
      return createInvalidFieldError(
        "memberId",
        'Expected the kind "email", and a member with no linked account and no invitation',
      );
    const { role } = existingMember ?? terms;
    if (!isInvitation && role === "owner")
      return createInvalidFieldError("role", `A ${kind} cannot be admitted with the owner role`);
    if (isInvitation && listActiveIdentities(account).some(({ email }) => email === value))
      return createApiError("already_exists", `${value} already belongs to a member.`);
    const revokedEvents = listAdmissions(account, issuer, at)
      .filter((other) => other.kind === kind && other.value === value)
      .map((other): AdmissionEvent => ({ type: "admission.revoked", id: other.id }));
    const createdEvent: AdmissionCreated = {
      type: "admission.created",
      id,
      issuer,
      kind,
      value,
      role,
      ...(memberId && { memberId }),
      ...(isInvitation && { expiresAt: at + INVITATION_LIFETIME_MS }),
    };
    return acceptCommand(undefined, ...revokedEvents, createdEvent);
  };

export const revokeAdmission = (id: string) =>
  createEntityCommand(AdmissionKind, id, (admission, metadata) =>
    emitIfApplicable(admission, { type: "admission.revoked", id }, metadata),
  );
