import { expect, it } from "vitest";
import { toProviderIdentity } from "./toProviderIdentity.ts";

const GOOGLE = "https://accounts.google.com/";
const OTHER = "https://id.example.com/";
const email = "dev@example.com";

function readAddress(issuer, idToken, userInfo) {
  const person = toProviderIdentity(
    { issuer, groupsClaim: "groups" },
    { sub: "1", ...idToken },
    userInfo,
  );
  return [person.email, person.domain];
}

it.each([
  [
    "a verified address",
    OTHER,
    { email: "Dev@Example.COM", email_verified: true },
    undefined,
    [email, "example.com"],
  ],
  ['the string "true"', OTHER, {}, { email, email_verified: "true" }, [email, "example.com"]],
  ["Entra ID's xms_edov", OTHER, { email, xms_edov: true }, { email }, [email, "example.com"]],
  [
    "a Workspace account",
    GOOGLE,
    { email, email_verified: true, hd: "example.com" },
    undefined,
    [email, "example.com"],
  ],
  [
    "a Gmail account without a domain",
    GOOGLE,
    { email: "a@gmail.com", email_verified: true },
    undefined,
    ["a@gmail.com", undefined],
  ],
  [
    "a Kelvin sign unchanged",
    OTHER,
    { email: "\u212A@example.com", email_verified: true },
    undefined,
    ["\u212A@example.com", "example.com"],
  ],
])("reads %s", (_, issuer, idToken, userInfo, expected) => {
  expect(readAddress(issuer, idToken, userInfo)).toEqual(expected);
});

it.each([
  ['the string "false"', OTHER, { email, email_verified: "false" }, undefined],
  ["Entra ID without xms_edov", OTHER, { email }, { email }],
  ["a verification from another source", OTHER, { email }, { email_verified: true }],
  ["two @ signs", OTHER, { email: "a@other.example@example.com", email_verified: true }, undefined],
  [
    "a personal Google account with a company address",
    GOOGLE,
    { email, email_verified: true },
    undefined,
  ],
])("reads no address from %s", (_, issuer, idToken, userInfo) => {
  expect(readAddress(issuer, idToken, userInfo)).toEqual([undefined, undefined]);
});
