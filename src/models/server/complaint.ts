import { ModelError, type ModelErrorKind, type TokenLimit } from "../../base/model.js";
import { at, parseOrText, positiveAt, textAt } from "../json.js";
import { NOTHING_USED } from "../opened-model.js";
import type { ServerResponse } from "./connection.js";
import { limitIn } from "./token-limit.js";

/** An error from a server, in one shape whichever way it was spelled. */
export interface Complaint {
  readonly status: number;
  /** It has no secret in it. */
  readonly message: string;
  /** All that was said, in lower case. It is only for matching, since it may hold the key. */
  readonly clues: string;
  readonly retryAfterMs: number | undefined;
  /** True when the status line itself turned the request away, so that nothing was generated. */
  readonly turnedAway: boolean;
  /** Set when the model did write, and the error is about what it wrote. */
  readonly generated: { readonly text: string; readonly cutOff: boolean } | undefined;
}

const LONGEST_MESSAGE = 400;

export function complaintIn(response: ServerResponse, redact: (text: string) => string): Complaint | undefined {
  const body = at(response.body, 0, "error") ? at(response.body, 0) : response.body;
  const inner = at(body, "error") || at(body, "choices", 0, "error");
  const isOk = response.status < 300;
  if (isOk && !inner) return undefined;

  const error = inner || body;
  // OpenRouter's own message says only that its provider failed.
  const raw = at(error, "metadata", "raw");
  const behind = typeof raw === "string" ? parseOrText(raw) : raw;
  const said = [error, ...(behind ? [at(behind, "error") ?? at(behind, 0, "error") ?? behind] : [])]
    .map(wordsOf)
    .join(": ");
  const message = redact(said)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  const labels = [at(error, "code"), at(error, "type"), at(error, "param"), at(error, "metadata", "error_type")];
  const innerStatus = positiveAt(error, "code") ?? (textAt(error, "type") === "invalid_request_error" ? 400 : 200);
  return {
    status: isOk ? innerStatus : response.status,
    message: message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE)}…` : message,
    clues: [said, ...labels.filter((label) => typeof label === "string")].join(" ").replace(/\s+/g, " ").toLowerCase(),
    retryAfterMs: retryAfterMs(response.headers),
    turnedAway: !isOk && (response.status < 500 || response.status === 503),
    generated: generatedIn(error, said),
  };
}

function wordsOf(error: unknown): string {
  return textAt(error) ?? textAt(error, "message") ?? textAt(error, "detail") ?? JSON.stringify(error) ?? "";
}

/** OpenAI may report a reply that the cap ended as a bad request, and Groq one that does not fit its schema. */
function generatedIn(error: unknown, said: string): Complaint["generated"] {
  if (/could not finish the message/i.test(said)) return { text: "", cutOff: true };
  if (textAt(error, "code") !== "json_validate_failed") return undefined;
  const text = textAt(error, "failed_generation") ?? "";
  return text === "" || /max completion tokens reached/i.test(text + said)
    ? { text: "", cutOff: true }
    : { text, cutOff: false };
}

function retryAfterMs(headers: Headers): number | undefined {
  const after = headers.get("retry-after") ?? "";
  const readings = [
    Number.parseFloat(headers.get("retry-after-ms") ?? ""),
    after === "" ? Number.NaN : Number(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

interface Diagnosis {
  readonly applies: (complaint: Complaint) => boolean;
  readonly kind: ModelErrorKind;
  readonly meaning: string;
  readonly hint?: string;
}

const NO_CREDIT = /insufficient_quota|credit.balance|(usage|spend)_limit_exceeded|insufficient (credits|balance)/;
const OVERFLOW =
  /context_length_exceeded|exceed_context_size|maximum context length|maximum model length|configured limit|prompt is too long|maximum number of tokens allowed|exceeds? the (available )?context|longer than the (model's )?context length|context length of only|n_keep: \d+ ?>= n_ctx/;
const FILTERED = /content_filter|content_policy|content management policy|moderation|flagged/;

/** The first rule that applies decides, so the exceptions to a status come before it. */
const RULES: readonly Diagnosis[] = [
  {
    applies: ({ status, clues }) => status === 402 || NO_CREDIT.test(clues),
    kind: "fatal",
    meaning: "the account has no credit left",
    hint: "add credit or raise the spending limit, then run the same command again",
  },
  {
    applies: ({ status, clues }) =>
      (status === 429 || status === 413) && /request too large for|tokens per min/.test(clues) && isOverAlone(clues),
    kind: "overflow",
    meaning: "one request is more than the account may send in a minute",
    hint: "raise the account's limit of tokens a minute",
  },
  {
    applies: ({ status, clues }) => status === 413 || OVERFLOW.test(clues),
    kind: "overflow",
    meaning: "the prompt does not fit the server's window",
    hint: "use a model or a server with a larger context",
  },
  {
    applies: ({ status, clues }) => status === 429 || /rate_limit|slow_down/.test(clues),
    kind: "rate-limit",
    meaning: "the server's rate limit was reached",
  },
  {
    applies: ({ status, clues }) => status < 500 && FILTERED.test(clues),
    kind: "refused",
    meaning: "the server's content filter refused the prompt",
  },
  {
    applies: ({ status, clues }) => status === 401 || status === 403 || /invalid_api_key|api key not valid/.test(clues),
    kind: "fatal",
    meaning: "the server did not accept the API key",
    hint: "set OPENAI_API_KEY to a key that may use this server and model",
  },
  {
    applies: ({ status, clues }) =>
      status === 404 || status === 405 || /model_not_found|not a valid model|invalid model/.test(clues),
    kind: "fatal",
    meaning: "the server has no such model or endpoint",
    hint: "check --model, and that the base URL is complete: most end in /v1",
  },
  {
    applies: ({ status, retryAfterMs }) => status >= 500 && retryAfterMs !== undefined,
    kind: "rate-limit",
    meaning: "the server is overloaded",
  },
  {
    applies: ({ status, clues }) => status === 400 && /max_(completion_)?tokens/.test(clues),
    kind: "refused",
    meaning: "the server refused the reply cap",
    hint: "lower --max-reply or --thinking-room",
  },
  {
    applies: ({ status }) => status >= 400 && status < 500 && ![408, 409, 425].includes(status),
    kind: "refused",
    meaning: "the server refused the request",
  },
];

/** A request that is only over what is left of the minute can wait. */
function isOverAlone(clues: string): boolean {
  return clues.includes("request too large") || limitIn(clues)?.requested !== undefined;
}

/** `window` is the server's, for an overflow that does not name it. */
export function classify(complaint: Complaint, window?: number): ModelError {
  const rule = RULES.find(({ applies }) => applies(complaint));
  if (rule?.kind !== "overflow")
    return errorFrom(complaint, rule?.kind ?? "transient", rule?.meaning ?? "the server failed", rule?.hint);
  const limit = limitIn(complaint.clues) ?? (window === undefined ? undefined : { allowed: window });
  // With a limit, the run works out the window to give.
  return errorFrom(
    complaint,
    rule.kind,
    rule.meaning,
    limit ? rule.hint : `give a smaller --window, or ${rule.hint}`,
    limit,
  );
}

export function errorFrom(
  complaint: Complaint,
  kind: ModelErrorKind,
  meaning: string,
  hint?: string,
  limit?: TokenLimit,
): ModelError {
  const { status, message, retryAfterMs, turnedAway } = complaint;
  return new ModelError(kind, `${meaning} (HTTP ${status}${message && `: ${message}`})`, {
    hint,
    retryAfterMs,
    usage: turnedAway ? NOTHING_USED : undefined,
    limit,
  });
}
