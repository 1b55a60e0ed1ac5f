import type { TokenLimit } from "../../base/model.js";

/** How each server words a limit. `allowed` and `requested` may come in either order. */
const WORDINGS = [
  // OpenAI's and Groq's tokens a minute
  /limit:? (?<allowed>\d+), requested:? (?<requested>\d+)/,
  // OpenAI, vLLM, DeepSeek and OpenRouter
  /maximum context length (?:is|of) (?<allowed>\d+) tokens.*total of (?:at least )?(?<requested>\d+) tokens/,
  /maximum context length (?:is|of) (?<allowed>\d+) tokens(?:\D+(?<requested>\d+) (?:input )?tokens)?/,
  /configured limit of (?<allowed>\d+) tokens(?:\D+(?<requested>\d+) tokens)?/,
  /maximum model length of (?<allowed>\d+)/,
  // Anthropic
  /(?<requested>\d+) tokens > (?<allowed>\d+) maximum/,
  // Gemini, llama.cpp and SGLang
  /\((?<requested>\d+)(?: tokens)?\) (?:exceeds|is l\w+er than) the [a-z' ]+\((?<allowed>\d+)/,
  // LM Studio
  /context length of only (?<allowed>\d+) tokens/,
  /n_keep: (?<requested>\d+) ?>= n_ctx: (?<allowed>\d+)/,
];

/** The limit that a server's words name, if they do. */
export function limitIn(clues: string): TokenLimit | undefined {
  const plain = clues.replace(/(?<=\d),(?=\d{3})/g, "");
  const found = WORDINGS.map((wording) => wording.exec(plain)?.groups).find(Boolean);
  if (found === undefined) return undefined;
  const [allowed, requested] = [Number(found["allowed"]), Number(found["requested"])];
  // A smaller figure is only a part of the request, such as its reply.
  return { allowed, requested: requested > allowed ? requested : undefined };
}
