import { check, compile, lam, LamrunError, type Model, type Plan, type ProgressEvent } from "lamrun";

const model: Model = { window: 1000, complete: async ({ prompt }) => prompt.toUpperCase() };
const program = lam`let main doc = lines doc |> map (λline. M "${"say"} {{line}}")`;
const plan: Plan = await program.plan({ model, input: "a\nb" });
const kinds = new Set<ProgressEvent["type"]>();
const { value } = await program.run<string[]>({ model, input: "a\nb", onEvent: ({ type }) => kinds.add(type) });

let phase: string | undefined;
try {
  // @ts-expect-error The declarations know that a budget is a number.
  await compile("let main = 1").run({ maxCalls: "many" });
} catch (thrown) {
  if (thrown instanceof LamrunError) phase = thrown.phase;
}

const types = check("let main = 1").types;
console.log(JSON.stringify({ calls: plan.calls.max, value, planned: kinds.has("plan"), phase, types }));
