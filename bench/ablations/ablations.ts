import { fileURLToPath } from "node:url";
import { askIn, type Asking, type AskResult } from "../../src/ask/ask.js";
import { runOptionsOf, type AskOptions } from "../../src/ask/options.js";
import { TaskProgram } from "../../src/ask/program/task-program.js";
import { DESCRIPTORS } from "../../src/ask/tasks.js";
import { toJson } from "../../src/machine/values/json.js";
import { withSession } from "../../src/session/with-session.js";

/** The paper's ablations. A fixed task is the option `task`. */
export interface Ablations {
  /** A given k. */
  readonly ways?: number | undefined;
  /** Pieces are read from first to last. */
  readonly unranked?: boolean | undefined;
}

/** The last argument of `askWith`. */
export function ablated({ ways, unranked }: Ablations): Asking {
  return {
    aims: ways === undefined ? {} : { ways },
    draft: async (inquiry) => {
      const draft = await DESCRIPTORS[inquiry.route.task].draft(inquiry);
      return { ...draft, params: (shape) => ({ ...draft.params(shape), ranked: unranked !== true }) };
    },
  };
}

const NEURAL_MERGE = fileURLToPath(new URL("neural-merge.lam", import.meta.url));

/** Where `aggregate` labels rows, the model then adds up the labels and works out the answer, in place of the query. */
export function askWithNeuralMerge(
  question: string,
  options: AskOptions,
): Promise<Pick<AskResult, "answer" | "task" | "usage">> {
  return withSession("run", runOptionsOf(options), {}, async (session) => {
    const { answer, task, value } = await askIn(session, question, options);
    const [cells] = Object.values((value as { added?: Record<string, { value: unknown }[]> }).added ?? {});
    if (task !== "aggregate" || cells === undefined) return { answer, task, usage: session.usage };
    const labels = cells.map((cell) => String(cell.value));
    const merged = toJson(await session.run(new TaskProgram(NEURAL_MERGE).work("main", { question, labels })));
    return { answer: merged as string, task, usage: session.usage };
  });
}
