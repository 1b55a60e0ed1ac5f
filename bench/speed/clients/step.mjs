// Times one step that asks no model. Loading the code, the vocabulary and the file is left out of every step alike.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [step, library, argument] = process.argv.slice(2);
const lamrun = () => import(pathToFileURL(library).href);
const text = () => ({ warmUp: "Load the vocabulary.", input: readFileSync(argument, "utf8") });
const items = () => ({ warmUp: 2, input: Number(argument) });

const STEPS = {
  async count() {
    const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
    return { ...text(), work: (input) => countTokens(input, { disallowedSpecial: new Set() }) };
  },
  async split() {
    const program = (await lamrun()).compile("let main text = chunks 2000 text |> count");
    return { ...text(), work: async (input) => (await program.run({ input })).value };
  },
  async plan() {
    const program = (await lamrun()).compileFile(`${import.meta.dirname}/../../../programs/paper.lam`);
    const model = { window: 8192, complete: () => Promise.reject(new Error("the plan asked the model")) };
    return { ...text(), work: async (input) => (await program.plan({ input, model, cache: false })).calls.max };
  },
  async pairs() {
    const program = (await lamrun()).compile(`
      param size : Num
      let users = range 0 size |> map (λn. {id = n, team = n % 7})
      let main = cross users users |> filter (λ(a, b). a.id < b.id && a.team == b.team) |> count`);
    return { ...items(), work: async (size) => (await program.run({ args: { size } })).value };
  },
  plainPairs() {
    const work = (size) => {
      const users = Array.from({ length: size }, (_, n) => ({ id: n, team: n % 7 }));
      const pairs = [];
      for (const a of users) for (const b of users) pairs.push([a, b]);
      return pairs.filter(([a, b]) => a.id < b.id && a.team === b.team).length;
    };
    return { ...items(), work };
  },
};

const { warmUp, input, work } = await STEPS[step]();
await work(warmUp);
const start = performance.now();
const value = await work(input);
console.log(JSON.stringify({ value, seconds: (performance.now() - start) / 1000 }));
