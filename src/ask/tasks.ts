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
