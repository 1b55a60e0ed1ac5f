import { ablated } from "../../bench/ablations/ablations.js";
import { askWith } from "../../src/ask/ask.js";
import type { Plan } from "../../src/index.js";
import type { Fact } from "../support/perfect-documents.js";
import { perfectReader, perfectReply } from "../support/perfect-reader.js";
import { labelOf } from "./inputs.js";

/** Asks the simulated perfect reader, and holds the run to its plan. */
export async function asked(
  question,
  input,
  { ablations = {}, facts = undefined as Fact[] | undefined, summaryTokens = 0, window = 8192, ...options } = {},
) {
  const model = perfectReader({ labelOf, facts, summaryTokens, window });
  let plan!: Plan;
  let calls = 0;
  const onEvent = (event) => {
    if (event.type === "plan") [plan, calls] = [event.plan, 0];
    if (event.type === "call") calls++;
  };
  const source = typeof input === "string" ? { input } : { files: input };
  const result = await askWith(question, { ...source, model, onEvent, ...options }, ablated(ablations));
  // Reading a piece again in parts counts as retrying it.
  const most = result.task === "extract" ? plan.worstCase.requests : plan.calls.max;
  if (most === null || calls > most) throw new Error("the run left its plan");
  return { ...result, plan, prompts: model.prompts };
}

/** The perfect reader, except where `reply` gives something. */
export function readerBut(reply: (prompt: string) => unknown) {
  const complete = async ({ prompt }) => {
    const given = reply(prompt) ?? perfectReply(prompt, { labelOf });
    return typeof given === "string" || "text" in (given as object) ? given : JSON.stringify(given);
  };
  return { window: 8192, complete };
}
