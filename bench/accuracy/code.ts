// Our own four-way questions about a source tree. They are not LongBench-v2's: a parser gives the answers, and they
// ask for look-ups, where LongBench-v2 asks for understanding.
import { drawUntil, type Case, type Supply } from "./case.js";
import type { Defined, ParsedFile } from "./code-facts.js";
import { Random } from "./random.js";

interface Draft {
  readonly words: string;
  readonly answer: string;
  /** The wrong answers that these files offer. */
  readonly wrong: (files: readonly ParsedFile[]) => readonly string[];
  readonly name: string;
  readonly lines: readonly string[];
}

/** Every question of one kind that a file settles. */
type Kind = (file: ParsedFile) => Draft[];

const constant: Kind = (file) =>
  file.constants.map(({ name, line, value }) => ({
    words: `What is the value of the constant \`${name}\`?`,
    answer: value,
    wrong: (files) =>
      files
        .flatMap(({ constants }) => constants.map((one) => one.value))
        .filter((other) => Number(other) !== Number(value)),
    name,
    lines: [line],
  }));

const home: Kind = (file) =>
  file.routines.map(({ name, line }) => ({
    words: `Which file defines the function \`${name}\`?`,
    answer: file.path,
    wrong: (files) => files.map(({ path }) => path),
    name,
    lines: [line],
  }));

const isName = (text: string): boolean => /^\w{2,}$/.test(text);

const parameter: Kind = (file) =>
  file.routines
    .filter(({ parameters }) => isName(parameters.at(-1) ?? ""))
    .map(({ name, line, parameters }) => ({
      words: `What is the last parameter of the function \`${name}\` called?`,
      answer: parameters.at(-1)!,
      wrong: (files: readonly ParsedFile[]) =>
        files.flatMap(({ routines }) => routines.flatMap((one) => one.parameters)).filter(isName),
      name,
      lines: [line],
    }))
    .filter(({ answer, lines }) => lines[0]!.includes(answer));

const caller: Kind = (file) =>
  file.routines.flatMap(({ name }) =>
    file.routines
      .filter((one) => one.name !== name && one.calls.has(name))
      .map((one) => ({
        words: `Which of these functions calls \`${name}\` directly?`,
        answer: one.name,
        wrong: (files) =>
          files.flatMap(({ routines }) =>
            routines.filter(({ mentions }) => !mentions.has(name)).map((other) => other.name),
          ),
        name,
        lines: [one.line, one.calls.get(name)!],
      })),
  );

const KINDS = Object.entries({ constant, file: home, parameter, caller });

const LETTERS = "ABCD";

/** Whole files cannot fill a length exactly. */
const LEAST_FILL = 0.85;

export function withChoices(question: string, choices: readonly string[]): string {
  const listed = choices.map((choice, at) => `(${LETTERS[at]}) ${choice}`);
  return [question, ...listed].join("\n");
}

export function codeCases(tree: readonly ParsedFile[], seed: number): Supply {
  const definitions = new Map<string, number>();
  for (const { name } of tree.flatMap((file): Defined[] => [...file.constants, ...file.routines]))
    definitions.set(name, (definitions.get(name) ?? 0) + 1);
  const isAmbiguous = (name: string): boolean => (definitions.get(name) ?? 0) > 1;

  return (length, index) => {
    const random = new Random(seed, "code", length, index);
    const [kind, draftsIn] = KINDS[index % KINDS.length]!;
    const candidates = tree
      .filter(({ tokens }) => tokens <= length)
      .map((file) => ({ file, drafts: draftsIn(file).filter(({ name }) => !isAmbiguous(name)) }))
      .filter(({ drafts }) => drafts.length > 0);

    return drawUntil(`a question of kind ${kind} about ${length} tokens of code`, (): Case | undefined => {
      if (candidates.length === 0) return undefined;
      const { file, drafts } = random.pick(candidates);
      const { words, answer, wrong, name, lines } = random.pick(drafts);
      const files = [file];
      let used = file.tokens;
      for (const other of random.sample(tree).filter((one) => one !== file)) {
        if (used + other.tokens > length) continue;
        files.push(other);
        used += other.tokens;
      }
      // Wrong answers come from the files shown where they can, so that merely being there proves nothing.
      const offered = [...random.sample(wrong(files)), ...random.sample(wrong(tree))];
      const others = [...new Set(offered)]
        .filter((one) => one.toLowerCase() !== answer.toLowerCase() && !(kind === "caller" && isAmbiguous(one)))
        .slice(0, 3);
      if (used < length * LEAST_FILL || others.length < 3) return undefined;

      // Any four cases in a row have each letter once, so a model's favourite letter gains nothing.
      const place = new Random(seed, "letters", length, Math.floor(index / 4)).sample([0, 1, 2, 3])[index % 4]!;
      const choices = others.toSpliced(place, 0, answer);
      const needed = kind === "file" ? [file.path, ...lines] : lines;
      return {
        kind,
        input: random.sample(files).map(({ path, text }) => ({ path, text })),
        question: withChoices(words, choices),
        gold: { form: "letter", value: LETTERS[place]!, choices },
        guess: 1 / LETTERS.length,
        solve: (shown) =>
          needed.every((line) => shown.includes(line))
            ? `The correct answer is (${LETTERS[place]})`
            : "It is not shown.",
        clues: { name, lines },
      };
    });
  };
}
