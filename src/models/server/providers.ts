import type { Json } from "../../base/model.js";

/** Request fields that lower thinking, each with the values to try, from the least thinking up. */
export type Switches = Readonly<Record<string, readonly Json[]>>;

/** What a server needs beyond a plain chat completion. Whatever is left out here is learnt from its refusals. */
export interface Provider {
  /** A provider without one is known by what it answers. */
  readonly host?: RegExp;
  readonly capField?: "max_completion_tokens";
  readonly switches: (model: string) => Switches;
  /** Fields of every request. */
  readonly fields?: Readonly<Record<string, Json>>;
  /** Keywords that it refuses in a schema. */
  readonly refusedKeywords?: readonly string[];
  /** True when it may drop part of a prompt that is too long, and answer as if it had not. */
  readonly truncates?: boolean;
  readonly isLocal?: boolean;
}

export const EFFORTS = ["none", "minimal", "low"];
export const NO_THINKING = { enable_thinking: false } as const;

const effortsFrom = (least: string): Switches => ({ reasoning_effort: EFFORTS.slice(EFFORTS.indexOf(least)) });
const IN_TEMPLATE: Switches = { chat_template_kwargs: [NO_THINKING] };
const DISABLED: Switches = { thinking: [{ type: "disabled" }] };

/** For an unknown server, once its model has been seen to think. */
export const EVERY_SWITCH: Switches = { ...IN_TEMPLATE, ...effortsFrom("none"), ...DISABLED };

/** gpt-oss takes any other way of asking as leave to think as much as usual. */
const forOpenWeights =
  (usual: Switches) =>
  (model: string): Switches =>
    /gpt-oss/i.test(model) ? effortsFrom("low") : usual;

function forOpenAi(model: string): Switches {
  const name = model.replace(/^ft:/, "");
  if (name.includes("-chat")) return {};
  if (/^o\d/.test(name)) return effortsFrom("low");
  if (/^gpt-5([-:]|$)/.test(name)) return effortsFrom("minimal");
  return /^gpt-[5-9]/.test(name) ? effortsFrom("none") : {};
}

function forGemini(model: string): Switches {
  if (/gemini-2\.5-flash/.test(model)) return effortsFrom("none");
  return /gemini-(2\.5|[3-9])/.test(model) ? effortsFrom("minimal") : {};
}

const TABLE = {
  openai: {
    host: /(^|\.)(api\.openai\.com|openai\.azure\.com)$/,
    capField: "max_completion_tokens",
    switches: forOpenAi,
  },
  anthropic: {
    host: /^api\.anthropic\.com$/,
    switches: (model) => (/claude-(haiku|sonnet|opus)-[5-9]/.test(model) ? DISABLED : {}),
    refusedKeywords: ["minItems", "maxItems", "minimum", "maximum", "minLength", "maxLength"],
  },
  // Whoever names the reasoner wants it to reason.
  deepseek: { host: /^api\.deepseek\.com$/, switches: (model) => (model.includes("reasoner") ? {} : DISABLED) },
  gemini: { host: /^generativelanguage\.googleapis\.com$/, switches: forGemini },
  groq: {
    host: /^api\.groq\.com$/,
    switches: (model) => forOpenWeights(/qwen3/.test(model) ? { reasoning_effort: ["none"] } : {})(model),
  },
  // Its list of models says which efforts each takes.
  openrouter: {
    host: /(^|\.)openrouter\.ai$/,
    switches: () => ({}),
    fields: { plugins: [{ id: "context-compression", enabled: false }], provider: { require_parameters: true } },
  },
  vllm: { switches: forOpenWeights(IN_TEMPLATE) },
  "llama.cpp": { switches: forOpenWeights(IN_TEMPLATE), isLocal: true },
  ollama: { switches: forOpenWeights(effortsFrom("none")), truncates: true, isLocal: true },
  lmstudio: { switches: forOpenWeights(effortsFrom("none")), truncates: true, isLocal: true },
  other: { switches: (model) => forOpenWeights(forOpenAi(model))(model), truncates: true },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof TABLE;

export const PROVIDERS: Readonly<Record<ProviderName, Provider>> = TABLE;

export function providerAt(host: string): ProviderName | undefined {
  return (Object.keys(PROVIDERS) as ProviderName[]).find((name) => PROVIDERS[name].host?.test(host));
}
