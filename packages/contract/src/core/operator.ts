import { Schema } from "effect";
import { MintStatus, MintSubject } from "../account/credential/Mint.ts";
import { createIntegerSchema, createTextSchema, Identifier } from "./fields.ts";
import { MAX_MINT_TIMEOUT_SECONDS } from "./limits.ts";
import { ROLES } from "./roles.ts";

const account = createTextSchema(1, 64);
const MintReference = Schema.Struct({ account, mintId: Identifier });

/**
 * Operator commands are sent over NATS, not HTTP, so access to the event log grants operator
 * rights.
 */
export const operatorCommands = {
  /** Refuses a member's role once a browser has signed in to the account. */
  createToken: {
    request: Schema.Struct({
      account,
      role: Schema.Literals(ROLES),
      name: Schema.optional(createTextSchema(1, 128)),
    }),
    reply: Schema.Struct({ token: Schema.String }),
  },
  /** Registers a machine of the account's first owner. Refused once a browser has signed in. */
  createOwnerMachine: {
    request: Schema.Struct({ account, name: createTextSchema(1, 128) }),
    reply: Schema.Struct({ token: Schema.String }),
  },
  describeServer: {
    request: Schema.Struct({ account }),
    reply: Schema.Struct({
      localUrl: Schema.String,
      publicUrl: Schema.String,
      /** Whether a member's credential requires an owner's confirmation. */
      isAccountProtected: Schema.Boolean,
    }),
  },
  replacePushKeys: {
    request: Schema.Struct({}),
    reply: Schema.Struct({ publicKey: Schema.String }),
  },
  /** The credential is `prefix` followed by the secret whose SHA-256 hash is `secretHash`. */
  requestMint: {
    request: Schema.Struct({
      account,
      subject: MintSubject,
      secretHash: Schema.String.check(Schema.isPattern(/^[0-9a-f]{64}$/)),
      timeoutSeconds: createIntegerSchema(1, MAX_MINT_TIMEOUT_SECONDS),
      recoveryCode: Schema.optional(Schema.String),
    }),
    reply: Schema.Struct({
      mintId: Schema.String,
      status: MintStatus,
      code: Schema.String,
      prefix: Schema.String,
      publicUrl: Schema.String,
    }),
  },
  waitForMint: { request: MintReference, reply: Schema.Struct({ status: MintStatus }) },
  cancelMint: { request: MintReference, reply: Schema.Struct({}) },
};

export type OperatorCommand = keyof typeof operatorCommands;
export type OperatorRequest<C extends OperatorCommand> =
  (typeof operatorCommands)[C]["request"]["Type"];
export type OperatorReply<C extends OperatorCommand> =
  (typeof operatorCommands)[C]["reply"]["Type"];
