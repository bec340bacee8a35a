import { Effect } from "effect";
import { HttpEffect, type HttpServerRequest, HttpServerResponse } from "effect/http";

interface CookieOptions {
  readonly path: string;
  readonly maxAgeMs: number;
  readonly isSecure: (request: HttpServerRequest.HttpServerRequest) => boolean;
}

/** Adds an `HttpOnly`, `SameSite=Lax` cookie to the current request's response. */
export const appendCookie = (
  name: string,
  value: string,
  { path, maxAgeMs, isSecure }: CookieOptions,
) =>
  HttpEffect.appendPreResponseHandler((request, response) =>
    Effect.succeed(
      HttpServerResponse.setCookieUnsafe(response, name, value, {
        httpOnly: true,
        sameSite: "lax",
        secure: isSecure(request),
        path,
        maxAge: maxAgeMs,
      }),
    ),
  );
