import type { Json } from "../base/model.js";

/** Words that are said to stand in the input. When code has found them there, `verified` is true and they have a place. */
export interface Citation {
  readonly quote: string;
  readonly verified: boolean;
  readonly file: string | null;
  readonly line: number | null;
  readonly page: number | null;
  /** Where the words start and end in the text of their file, in code points from 0. */
  readonly start: number | null;
  readonly end: number | null;
  /** True when they were read from a picture, so that a letter or a digit may be wrong. */
  readonly ocr: boolean;
}

export interface Answer {
  /** Null when the input holds no answer that a quotation bears out. */
  readonly answer: string | null;
  readonly evidence: readonly Citation[];
  /** The program's whole result: those two, and the task's own data, such as `pairs`. */
  readonly value: Json;
}
