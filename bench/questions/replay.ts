import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ModelError, type Model } from "../../src/base/model.js";
import { LABELS, type Trec } from "../accuracy/trec.js";

export const UNANSWERED = "the request has no reply yet";

/** A model that is answered through files: it writes `NAME.request`, and reads `NAME.reply` once that is there. */
export function replayed(folder: string): Model {
  mkdirSync(folder, { recursive: true });
  return {
    name: "replayed",
    window: 32_000,
    complete: async ({ prompt }) => {
      // A recording must go on working tomorrow.
      const path = join(folder, hash("sha256", prompt.replace(/^Today is .*$/m, "")).slice(0, 10));
      if (existsSync(`${path}.reply`)) return readFileSync(`${path}.reply`, "utf8");
      writeFileSync(`${path}.request`, prompt);
      throw new ModelError("fatal", UNANSWERED);
    },
  };
}

/** Gives TREC's own labels when a column asks for them, so that a wrong answer is the query's fault. */
export function withTrueLabels(model: Model, trec: Trec): Model {
  return {
    ...model,
    complete: async (request) => {
      const [, question = "", form = "", items = ""] =
        /^Answer one question about each[^]*?Question: (.*)\n(.*)[^]*<items>\n([^]*)\n<\/items>/.exec(request.prompt) ??
        [];
      const labels = items.split("\n").map((line) => trec.get(line.replace(/^\d+\. /, "")));
      const offersAll = LABELS.every((label) => form.includes(`"${label}"`)) && form.startsWith("Give the one");
      if (question === "" || !offersAll || labels.includes(undefined)) return model.complete(request);
      return JSON.stringify({ value: labels.map((answer, at) => ({ n: at + 1, answer })) });
    },
  };
}
