export const TASKS = [
  "search",
  "classify",
  "aggregate",
  "pairwise",
  "summarise",
  "multi_hop",
  "extract",
  "translate",
  "code",
] as const;

export type Task = (typeof TASKS)[number];

/** These have the model label items, and they alone need more from the question than its words. */
export function labelsItems(task: Task): boolean {
  return task === "classify" || task === "aggregate" || task === "pairwise";
}

export const UNITS = ["records", "lines", "paragraphs", "files", "whole"] as const;

/** What one item of the input is, for a task that labels or counts. */
export type Unit = (typeof UNITS)[number];

/** Whether a model's name says that it has under a billion parameters, as "360M" and "0.5b" do. */
export function isSmallModel(name: string): boolean {
  return /(?<![\d.])(\d{2,3}m|0\.\d+b)(?![a-z\d])/i.test(name) && !/(?<![\d.])[1-9][\d.]*b(?![a-z])/i.test(name);
}
