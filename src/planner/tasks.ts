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
