import type { DeliveryFailureCause } from "./policy/classifyDeliveryFailure.ts";

const MAX_MESSAGE_LENGTH = 300;

/**
 * A failed driver call. `message` is stored and displayed, so it must never include a library's
 * error message, which may contain a token.
 */
export class ChannelError extends Error {
  readonly failure: DeliveryFailureCause;
  readonly retryAfterMs: number | undefined;
  /** Set if the service has replaced the id of the recipient chat with this id. */
  migratedChatId?: string;

  constructor(failure: DeliveryFailureCause, message: string, retryAfterSeconds?: number) {
    super(message.slice(0, MAX_MESSAGE_LENGTH));
    this.failure = failure;
    this.retryAfterMs = retryAfterSeconds ? Math.min(retryAfterSeconds, 3600) * 1000 : undefined;
  }
}

/** Error codes that occur before the first byte of a request is written. */
const CONNECT_ERROR_CODES =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|UND_ERR_PRX_\w+|ERR_TLS_CERT_\w+|\w*CERT_HAS_EXPIRED|\w*SELF_SIGNED_CERT\w*|UNABLE_TO_VERIFY_LEAF_SIGNATURE)$/;

/**
 * Classifies a network `error` as `unreachable` if no request was sent, and otherwise
 * `unconfirmed`.
 */
export function createTransportError(service: string, error: unknown): ChannelError {
  if (error instanceof ChannelError) return error;
  const { code, syscall, cause, name, message }: Record<string, unknown> = Object(error);
  if (typeof code !== "string" && cause) return createTransportError(service, cause);
  // undici has no distinct error code for a rejected CONNECT request.
  const proxyStatus = /^Proxy response \((\d+)\)/.exec(String(message))?.[1];
  if (proxyStatus)
    return new ChannelError("unreachable", `The proxy answered ${proxyStatus} for ${service}.`);
  const reason = String(typeof code === "string" ? code : (name ?? "no answer"));
  return syscall === "connect" || CONNECT_ERROR_CODES.test(reason)
    ? new ChannelError("unreachable", `Cannot connect to ${service} (${reason}).`)
    : new ChannelError("unconfirmed", `The connection to ${service} failed (${reason}).`);
}

/** A 5xx `status` is `unconfirmed`, because the request may have taken effect. */
export const createHttpStatusError = (
  message: string,
  status: number,
  retryAfterSeconds?: number,
) => new ChannelError(status >= 500 ? "unconfirmed" : "rejected", message, retryAfterSeconds);
