import type { TaskDescriptor } from "./descriptor.js";
import { COUNTING_TASKS } from "./tasks/counting.js";
import { DOCUMENT_TASKS } from "./tasks/documents.js";
import { LIKENESS_TASKS } from "./tasks/likeness.js";

const ALL = { ...DOCUMENT_TASKS, ...COUNTING_TASKS, ...LIKENESS_TASKS };

export type Task = keyof typeof ALL;

/** In the order of the menu. */
export const DESCRIPTORS: Readonly<Record<Task, TaskDescriptor>> = ALL;

export const TASKS = Object.keys(ALL) as [Task, ...Task[]];

/** These have the model label items, and they alone need more from the question than its words. */
export function labelsItems(task: Task): boolean {
  return task in COUNTING_TASKS;
}

export const UNITS = ["records", "lines", "paragraphs", "files", "whole"] as const;

/** What one item of the input is, for a task that labels or counts. */
export type Unit = (typeof UNITS)[number];

/** SmolLM2-1.7B picked the wrong task for each of four questions. No larger model has been tried. */
const LEAST_BILLIONS = 2;

/** Whether a model's name says that it has few parameters, as "360M", "0.5b" and "1.7B" do. */
export function isSmallModel(name: string): boolean {
  const billions = [...name.matchAll(/(?<![\d.])\d+(?:\.\d+)?(?=b(?![a-z\d]))/gi)].map(Number);
  // A small size must be a word of its own, as the end of an id such as "9f1b" is not.
  const hasSize = /(?<![a-z\d.])(\d{2,3}m|[\d.]+b)(?![a-z\d])/i.test(name);
  return hasSize && billions.every((size) => size < LEAST_BILLIONS);
}
