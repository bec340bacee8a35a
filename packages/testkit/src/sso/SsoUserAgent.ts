import type { TestServer } from "../server/TestServer.ts";

/** Takes a browser's part in single sign-on, with one cookie jar and no scripts. */
export class SsoUserAgent {
  readonly cookies = new Map<string, string>();
  readonly #server: TestServer;

  constructor(server: TestServer) {
    this.#server = server;
  }

  /** The token in the sign-in cookie. */
  get token() {
    return this.cookies.values().find((value) => value.startsWith("hpu_")) ?? "";
  }

  async #send(url: string, init: RequestInit & { headers?: Record<string, string> } = {}) {
    const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
    const headers = { cookie, ...init.headers };
    const response = await fetch(url, { ...init, headers, redirect: "manual" });
    for (const header of response.headers.getSetCookie()) {
      const [, name = "", value] = /^([^=]+)=([^;]*)/.exec(header) ?? [];
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    return response;
  }

  /** Posts JSON from a page of the server's origin, to `targetUrl`. Returns the response body. */
  async post(path: string, body: object, targetUrl = this.#server.url) {
    const headers = { origin: this.#server.url, "content-type": "application/json" };
    const init = { method: "POST", headers, body: JSON.stringify(body) };
    return (await (await this.#send(targetUrl + path, init)).json()) as Record<string, string>;
  }

  /** Submits the provider's pages as `subject`, and returns the query of the final redirect. */
  async authorize(subject: string, { path = "/v1/sso/sign-in", returnPath = "/" } = {}) {
    const result = await this.post(path, { returnPath });
    let url = result.authorizationUrl;
    if (!url) throw new Error(`${path} failed: ${JSON.stringify(result)}`);
    while (new URL(url).origin !== this.#server.url) {
      let response = await this.#send(url);
      if (response.ok) {
        const prompt = /name="prompt" value="(\w+)"/.exec(await response.text())?.[1] ?? "";
        const body = new URLSearchParams({ prompt, login: subject, password: "any" });
        response = await this.#send(url, { method: "POST", body });
      }
      const location = response.headers.get("location");
      if (!location) throw new Error(`${url} returned ${response.status}, not a redirect.`);
      url = new URL(location, url).href;
    }
    return new URL(url).searchParams;
  }

  complete(query: URLSearchParams, targetUrl?: string) {
    return this.post("/v1/sso/callback", { query: query.toString() }, targetUrl);
  }

  /** Returns the signed-in member's profile, or the error response. */
  async signIn(subject: string) {
    const result = await this.complete(await this.authorize(subject));
    return result.secret ? this.post("/v1/sign-in", { secret: result.secret }) : result;
  }
}
