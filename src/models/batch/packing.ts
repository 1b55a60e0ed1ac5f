import { textOf, type ModelRequest } from "../../base/model.js";
import { countPlainO200k } from "../../base/text/counter.js";
import type { RequestBody } from "../server/request-body.js";
import type { BatchSettings } from "../settings.js";
import { ENDPOINT } from "./api.js";

export interface Item {
  readonly id: string;
  readonly body: RequestBody;
  readonly request: ModelRequest;
}

type FileLimits = NonNullable<BatchSettings["limits"]>;

export const OPENAI_LIMITS: FileLimits = { requests: 50_000, bytes: 200_000_000 };

const TEMPLATE_TOKENS = 8;

/** The lines for as many of the first items as fit one file and the tokens allowed, but never for none. */
export function pack(items: readonly Item[], limits: FileLimits, mostTokens: number): Buffer[] {
  const lines: Buffer[] = [];
  let [bytes, tokens] = [0, 0];
  for (const item of items.slice(0, limits.requests)) {
    const line = Buffer.from(
      `${JSON.stringify({ custom_id: item.id, method: "POST", url: ENDPOINT, body: item.body })}\n`,
    );
    bytes += line.length;
    if (mostTokens < Infinity) tokens += tokensOf([item]);
    if (lines.length > 0 && (bytes > limits.bytes || tokens > mostTokens)) break;
    lines.push(line);
  }
  return lines;
}

/** About what these add to the account's queued tokens. */
export function tokensOf(items: readonly Item[]): number {
  let tokens = 0;
  for (const { request } of items)
    tokens += TEMPLATE_TOKENS + countPlainO200k(textOf(request) + JSON.stringify(request.schema ?? ""));
  return tokens;
}
