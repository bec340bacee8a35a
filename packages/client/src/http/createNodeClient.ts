import { type ClientOptions, createClient } from "./createClient.ts";
import { fetchWithNodeHttp } from "./fetchWithNodeHttp.ts";

/** Creates the API client of Holdpoint's own processes. It follows the proxy variables. */
export const createNodeClient = (options: Omit<ClientOptions, "fetch">) =>
  createClient({ ...options, fetch: fetchWithNodeHttp });
