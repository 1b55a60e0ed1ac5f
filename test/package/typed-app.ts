import { existsSync } from "node:fs";
import { compileFile, type Model } from "lamrun";
import type { Topic, Types } from "./triage.lam.js";

interface Ticket {
  id: number;
  body: string;
}

const TEAMS: Record<Topic, string> = { Billing: "finance", Bug: "engineering" };
const tickets: Ticket[] = [1, 2].map((id) => ({ id, body: "It crashes." }));
const model: Model = { window: 1000, complete: async () => '{"value": "Bug"}' };
const program = compileFile<Types>("triage.lam");

const { value, trial } = await program.run({
  model,
  input: tickets,
  args: { product: "Acme" },
  trial: 1,
  report: "run.html",
});
console.log(
  JSON.stringify({
    teams: value.map(({ topic }) => TEAMS[topic]),
    estimate: trial?.calls,
    hasReport: existsSync("run.html"),
  }),
);

export async function mistakes() {
  // @ts-expect-error A parameter with no default must be given.
  await program.run({ model, input: tickets });
  // @ts-expect-error Each row needs a body.
  await program.run({ model, input: [{ id: 1 }], args: { product: "Acme" } });
}
