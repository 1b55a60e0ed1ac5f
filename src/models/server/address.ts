import { unescape } from "node:querystring";
import { CannotOpen } from "../opened-model.js";

export interface Address {
  /** Safe to show: it has no credentials and no query. */
  readonly baseUrl: string;
  /** Where a server keeps its own endpoints, beside /v1. */
  readonly rootUrl: string;
  readonly host: string;
  readonly query: Readonly<Record<string, string>>;
  readonly authorization: string | undefined;
  /** Hides every secret of this address in text that came from outside. */
  readonly redact: (text: string) => string;
}

export const OPENAI_HOST = "api.openai.com";

export function parseAddress(baseUrl: string | undefined, apiKey: string | undefined): Address {
  const given = baseUrl ?? `https://${OPENAI_HOST}/v1`;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url === undefined || !["http:", "https:"].includes(url.protocol)) {
    // It is not quoted, because a malformed URL may still hold a password.
    throw new CannotOpen("input/base-url", "the base URL is not an http or https URL", {
      hint: "it looks like http://localhost:8080/v1",
    });
  }
  if (apiKey !== undefined && /[^ -~]/.test(apiKey)) {
    throw new CannotOpen("input/api-key", "the API key has a line break or a character that is not ASCII", {
      hint: "copy it into OPENAI_API_KEY again",
    });
  }
  const [user, password] = [unescape(url.username), unescape(url.password)];
  const basic = user || password ? Buffer.from(`${user}:${password}`).toString("base64") : undefined;
  const secrets = [apiKey, basic, password || user, ...url.searchParams.values()];
  const base = url.origin + url.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "");
  return {
    baseUrl: base,
    rootUrl: base.replace(/\/v1$/, ""),
    host: url.hostname,
    query: Object.fromEntries(url.searchParams),
    authorization: basic === undefined ? apiKey && `Bearer ${apiKey}` : `Basic ${basic}`,
    redact: redactor(secrets.filter((secret) => secret !== undefined)),
  };
}

function redactor(secrets: readonly string[]): (text: string) => string {
  const spellings = secrets
    // A placeholder such as "x" is no secret, and hiding it would garble every message.
    .filter((secret) => secret.length >= 4)
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .toSorted((a, b) => b.length - a.length);
  const partlyMaskedKey = /\bsk-[\w*.-]{6,}/g;
  return (text) =>
    spellings.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text).replace(partlyMaskedKey, "[hidden]");
}
