import fc from "fast-check";

const FRAGMENTS = [
  ..."the| quick|Brown|don't|'s|'|internationalization|. |, |/|_|--|1|2024|3.14|²|٣|<".split("|"),
  ..." |   |\t|\n|\n\n|\r\n|\n/|\n# |\f|\u00A0|\u0085|\u2003|\u3000|\uFEFF".split("|"),
  ..."三國演義|。|，|ภาษาไทย|नमस्ते|مرحبا|한국어|Привет|e\u0301|\u0301|😀|👩‍🔬|🇫🇷|👍🏽|𝒳|’".split("|"),
  "<|endoftext|>",
];

const fragment = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom(...FRAGMENTS) },
  fc.string({ unit: "binary", maxLength: 3 }),
  fc.string({ unit: "grapheme", maxLength: 3 }),
);

/** Long enough, often, to be counted through the index, and sometimes with a run that has no boundary at all. */
export const anyText = fc
  .array(
    fc.oneof(
      { weight: 60, arbitrary: fragment },
      fc
        .tuple(fc.constantFrom("a", "_", " ", "7", "國", "😀", "🇫🇷", "\n"), fc.nat(700))
        .map(([one, n]) => one.repeat(n)),
    ),
    { maxLength: 300, size: "max" },
  )
  .map((parts) => parts.join(""));

export const SEEDED = { seed: Number(process.env.SEED ?? 2), numRuns: Number(process.env.RUNS ?? 60) };

export const PROSE = Array.from(
  { length: 600 },
  (_, at) =>
    `Entry ${at} says that the ${["fee", "notice period", "renewal"][at % 3]} was agreed.${at % 5 === 4 ? "\n\n" : " "}`,
).join("");
