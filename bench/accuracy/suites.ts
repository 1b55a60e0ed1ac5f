import { BadInput, type Supply, type TaskName } from "./case.js";
import { parseFiles, readTree } from "./code-facts.js";
import { codeCases } from "./code.js";
import { readText } from "./files.js";
import type { Flags } from "./flags.js";
import { needleCases } from "./needle.js";
import { oolongCases } from "./oolong.js";
import { pairCases } from "./pairs.js";
import { loadLongBench, loadOolong, supplyOf, type Loaded } from "./released.js";
import type { Suite } from "./run.js";
import type { Trec } from "./trec.js";

/** Reads every file first, so that a fault in one is found before anything is spent. */
export async function suitesFor(flags: Flags, trec: Trec | undefined): Promise<Suite[]> {
  const { tasks, cases } = flags;
  if (cases.length !== 1 && cases.length !== tasks.length)
    throw new BadInput(`--cases takes one number, or one for each of the ${tasks.length} tasks`);
  const suites: Suite[] = [];
  for (const [at, task] of tasks.entries()) {
    const [source, supply] = await sourceOf(task, flags, trec);
    suites.push({ task, source, supply, cases: cases[at] ?? cases[0]! });
  }
  return suites;
}

async function sourceOf(task: TaskName, flags: Flags, trec: Trec | undefined): Promise<[source: string, Supply]> {
  const { seed, lengths, book, code, oolong, longbench } = flags;
  const needed = <Given>(given: Given | undefined, flag: string): Given => {
    if (given === undefined) throw new BadInput(`${task} needs ${flag}, or leave it out of --tasks`);
    return given;
  };
  const released = (loaded: Loaded): Supply => {
    if (loaded.size === 0)
      throw new BadInput(`the file has no ${task} case at any of these lengths: ${lengths.join(", ")}`);
    return supplyOf(loaded, seed);
  };
  switch (task) {
    case "s-niah":
      return ["generated", needleCases(readText(needed(book, "--book")), seed)];
    case "oolong":
      if (oolong !== undefined) return ["released", released(await loadOolong(oolong, lengths))];
      return ["generated", oolongCases(needed(trec, "--trec or --oolong"), seed)];
    case "oolong-pairs":
      return ["generated", pairCases(needed(trec, "--trec"), seed)];
    case "codeqa":
      if (longbench !== undefined) return ["LongBench-v2", released(await loadLongBench(longbench, lengths))];
      return [
        "our questions",
        codeCases(await parseFiles(await readTree(needed(code, "--code or --longbench"))), seed),
      ];
  }
}
