import { toJson } from "../../machine/values/json.js";
import type { Inquiry } from "../descriptor.js";
import { TaskProgram } from "../program/task-program.js";
import type { Column } from "./column.js";
import { spread } from "./input.js";
import { touches } from "./words.js";

/** More than `findTopics` draws. */
const MOST_GIVEN = 1_000;

/** Whether a column's labels are only a guess at the data: neither the question nor the input gave them. */
export function lacksLabels({ type }: Column, said: string, tested: readonly string[]): boolean {
  if (!("labels" in type)) return false;
  const telling = type.labels.filter((label) => label !== "other");
  if (telling.length === 0) return true;
  return (
    !telling.some((label) => tested.includes(label)) &&
    2 * telling.filter((label) => touches(said, label)).length < telling.length
  );
}

/** The labels that the model finds in a sample of the items, with those that the query tests for, and "other". */
export async function foundLabels(
  { session }: Inquiry,
  column: Column,
  texts: readonly string[],
  tested: readonly string[],
): Promise<string[]> {
  const work = new TaskProgram("find-labels.lam").work("main", {
    question: column.question,
    texts: spread(texts, MOST_GIVEN),
  });
  const found = texts.length === 0 ? ["none"] : (toJson(await session.run(work)) as string[]);
  const labels = [...tested, ...found.map((label) => label.replaceAll("|", "/").trim().toLowerCase()), "other"];
  return [...new Set(labels)].filter((label) => label !== "");
}

/** The lines above the first record that name a label. They may say what it means, which the label alone does not. */
export function legendOf(preamble: string, columns: readonly Column[]): string {
  const labels = columns
    .flatMap(({ type }) => ("labels" in type ? type.labels : []))
    .filter((label) => label !== "other");
  const namesOne = (line: string): boolean => labels.some((label) => line.toLowerCase().includes(label.toLowerCase()));
  return preamble.split("\n").filter(namesOne).join("\n");
}
