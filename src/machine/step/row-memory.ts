import type { Value } from "../values/value.js";
import type { Question } from "./outcome.js";

/** The reply cache, as `mapBatches` uses it. A reply is the text that a model wrote. */
export interface RowMemory {
  /** What the cache holds for this very call. */
  replyTo(question: Question): string | undefined;
  /** Stands for all of a call that can change its reply. A sample has none, nor has a call that is not known in full. */
  keyOf(question: Question): string | undefined;
  get(key: string): string | undefined;
  /** It throws a `Fault` if the cache cannot be written. */
  put(key: string, reply: string): void;
  /** Nothing, if the reply does not fit the question's type and cap. */
  decode(question: Question, reply: string): Value | undefined;
  /** Says that so many rows were remembered, and that so many of the plan's calls are therefore not made. */
  spare(rows: number, calls: number): void;
}
