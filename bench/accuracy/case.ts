export const TASKS = ["s-niah", "oolong", "oolong-pairs", "codeqa"] as const;

export type TaskName = (typeof TASKS)[number];

export interface SourceFile {
  readonly path: string;
  readonly text: string;
}

export type Pair = readonly [number, number];

/** The right answer. Its form decides how a reply is scored. */
export type Gold =
  | { readonly form: "needle"; readonly value: string }
  | { readonly form: "number"; readonly value: number }
  | { readonly form: "date" | "comparison" | "text"; readonly value: string }
  | { readonly form: "option"; readonly value: string; readonly options: readonly string[] }
  | { readonly form: "pairs"; readonly value: readonly Pair[] }
  | { readonly form: "letter"; readonly value: string; readonly choices: readonly string[] };

export interface Case {
  /** What sort of question it is, within its task. */
  readonly kind: string;
  readonly input: string | readonly SourceFile[];
  readonly question: string;
  readonly gold: Gold;
  /** The score to expect of a guess that needs no model. */
  readonly guess: number;
  /** The reply of a faultless reader that is shown only this text. A loaded case has none. */
  readonly solve?: (shown: string) => string;
  /** For a question about code: the name that it asks about, and the lines that settle it. */
  readonly clues?: { readonly name: string; readonly lines: readonly string[] };
}

/** Gives a task's case of this nominal length and number, or nothing when a file has no more. */
export type Supply = (length: number, index: number) => Case | undefined;

/** A fault in the flags or the files, which is shown without a stack. */
export class BadInput extends Error {}

const MOST_DRAWS = 5_000;

/** Draws again until the question has one clear answer. */
export function drawUntil<Made>(what: string, draw: () => Made | undefined): Made {
  for (let attempt = 0; attempt < MOST_DRAWS; attempt++) {
    const made = draw();
    if (made !== undefined) return made;
  }
  throw new BadInput(`could not make ${what}: give a greater length, or more data`);
}

export function asOneText(input: Case["input"]): string {
  return typeof input === "string" ? input : input.map(({ path, text }) => `File: ${path}\n${text}`).join("\n");
}
