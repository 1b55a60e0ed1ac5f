import { at, positiveAt } from "../json.js";

export interface OpenAiModel {
  readonly window: number | undefined;
  /** The least reasoning that it accepts. Absent for a model that does not reason. */
  readonly leastEffort: "none" | "minimal" | "low" | undefined;
}

/** OpenAI's API does not give a model's limits, so they come from gpt-tokenizer's table. */
export async function lookUpOpenAiModel(name: string): Promise<OpenAiModel> {
  const base = /^ft:([^:]+)/.exec(name)?.[1] ?? name;
  const table: unknown = await import("gpt-tokenizer/models");
  const entry = at(table, base) ?? at(table, base.replace(/-\d{4}-\d\d-\d\d$/, ""));
  return {
    window: positiveAt(entry, "max_input_tokens") ?? positiveAt(entry, "context_window"),
    leastEffort: leastEffort(base),
  };
}

function leastEffort(name: string): OpenAiModel["leastEffort"] {
  if (name.includes("-chat")) return undefined;
  if (/^o\d/.test(name)) return "low";
  if (/^gpt-5(-|$)/.test(name)) return "minimal";
  return /^gpt-[5-9]/.test(name) ? "none" : undefined;
}
