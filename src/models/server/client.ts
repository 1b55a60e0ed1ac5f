import type { ClientOptions } from "openai";
import { fetch, type Dispatcher } from "undici";
import { dispatcherFor } from "../network.js";
import type { Address } from "./address.js";

/** Node's own fetch gives up after five silent minutes, which a slow local model can exceed. */
export function patientDispatcher({ baseUrl }: Address): Dispatcher {
  return dispatcherFor(baseUrl, { headersTimeout: 0, bodyTimeout: 0 });
}

export function clientOptions(address: Address, dispatcher: Dispatcher): ClientOptions {
  return {
    baseURL: address.baseUrl,
    // The client insists on a key, but the header below is what is sent.
    apiKey: "unused",
    defaultHeaders: { Authorization: address.authorization ?? null },
    defaultQuery: address.query,
    // The budget must see every request, and a retry of `batches.create` could start a second batch.
    maxRetries: 0,
    logLevel: "off",
    fetch: fetch as unknown as ClientOptions["fetch"],
    fetchOptions: { dispatcher } as unknown as ClientOptions["fetchOptions"],
  };
}
