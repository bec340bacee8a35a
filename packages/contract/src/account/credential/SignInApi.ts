import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api";
import {
  AllowedRoles,
  AnonymousMiddleware,
  AuthMiddleware,
  MEMBER_ROLES,
  ROLES,
} from "../../core/access.ts";
import { PasskeyAssertion, PasskeyChallenge } from "../passkey/Passkey.ts";
import { createIntegerSchema, createTextSchema } from "../../core/fields.ts";
import { MAX_TERMINAL_LOGIN_HOURS } from "../../core/limits.ts";

export const CallerProfile = Schema.Struct({
  account: Schema.String,
  id: Schema.String,
  name: Schema.String,
  role: Schema.Literals(ROLES),
}).annotate({ identifier: "Me" });
export type CallerProfile = typeof CallerProfile.Type;

/** `deviceName` labels the browser in the credential list, such as "Safari on iPhone". */
const deviceFields = { deviceName: Schema.optionalKey(createTextSchema(1, 128)) };

export class SignInApi extends HttpApiGroup.make("signIn").add(
  HttpApiEndpoint.post("signIn", "/v1/sign-in", {
    payload: Schema.Struct({ secret: createTextSchema(1, 256), ...deviceFields }),
    success: CallerProfile,
  }).middleware(AnonymousMiddleware),
  // Returns the member that a link signs in as, without redeeming the link.
  HttpApiEndpoint.post("previewLink", "/v1/sign-in/preview", {
    payload: Schema.Struct({ secret: createTextSchema(1, 256) }),
    success: CallerProfile,
  }).middleware(AnonymousMiddleware),
  HttpApiEndpoint.post("signInByCode", "/v1/sign-in/code", {
    payload: Schema.Struct({ code: createTextSchema(1, 32), ...deviceFields }),
    success: CallerProfile,
  }).middleware(AnonymousMiddleware),
  HttpApiEndpoint.post("createPasskeyChallenge", "/v1/sign-in/passkey/challenge", {
    success: PasskeyChallenge,
  }).middleware(AnonymousMiddleware),
  HttpApiEndpoint.post("signInByPasskey", "/v1/sign-in/passkey", {
    payload: Schema.Struct({ assertion: PasskeyAssertion, ...deviceFields }),
    success: CallerProfile,
  }).middleware(AnonymousMiddleware),
  // Exchanges a typed code for a bearer token of the same member, which is never renewed.
  HttpApiEndpoint.post("signInTerminal", "/v1/sign-in/terminal", {
    payload: Schema.Struct({
      code: createTextSchema(1, 32),
      lifetimeHours: createIntegerSchema(1, MAX_TERMINAL_LOGIN_HOURS),
      ...deviceFields,
    }),
    success: Schema.Struct({
      ...CallerProfile.fields,
      token: Schema.String,
      expiresAt: Schema.Number,
    }),
  }).middleware(AnonymousMiddleware),
  // Signs the caller in on another device: `signInUrl` is shown as a QR code, and `code` can be
  // typed. Using either one invalidates both.
  HttpApiEndpoint.post("createCode", "/v1/sign-in-codes", {
    success: Schema.Struct({
      code: Schema.String,
      signInUrl: Schema.String,
      expiresAt: Schema.Number,
    }),
  })
    .annotate(AllowedRoles, MEMBER_ROLES)
    .middleware(AuthMiddleware),
  HttpApiEndpoint.post("signOut", "/v1/sign-out")
    .annotate(AllowedRoles, MEMBER_ROLES)
    .middleware(AuthMiddleware),
  HttpApiEndpoint.get("me", "/v1/me", { success: CallerProfile })
    .annotate(AllowedRoles, ROLES)
    .middleware(AuthMiddleware),
) {}
