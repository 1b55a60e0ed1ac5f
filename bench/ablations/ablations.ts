import { fileURLToPath } from "node:url";
import type { Asking } from "../../src/ask/ask.js";
import { draftCounting } from "../../src/ask/counting.js";
import { DESCRIPTORS } from "../../src/ask/tasks.js";

/** The paper's ablations. A fixed task is the option `task`. */
export interface Ablations {
  /** A given k. */
  readonly ways?: number | undefined;
  /** In `aggregate`, the model adds up the counts and works out the answer. Other tasks are unchanged. */
  readonly neuralMerge?: boolean | undefined;
  /** Pieces are read from first to last. */
  readonly unranked?: boolean | undefined;
}

const NEURAL_MERGE = fileURLToPath(new URL("neural_merge", import.meta.url));

/** The last argument of `askWith`. */
export function ablated({ ways, neuralMerge, unranked }: Ablations): Asking {
  return {
    aims: ways === undefined ? {} : { ways },
    draft: async (inquiry) => {
      const { task } = inquiry.route;
      const isNeural = neuralMerge === true && task === "aggregate";
      const draft = await (isNeural ? draftCounting(inquiry, NEURAL_MERGE) : DESCRIPTORS[task].draft(inquiry));
      return { ...draft, params: (shape) => ({ ...draft.params(shape), ranked: unranked !== true }) };
    },
  };
}
