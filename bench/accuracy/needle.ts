// S-NIAH, in the form of RULER's `niah_single_2` (Hsieh et al., 2024): one number, hidden in a line of prose.
import { countO200k } from "../../src/base/text/counter.js";
import { BadInput, type Supply } from "./case.js";
import { Random } from "./random.js";

const ADJECTIVES = "amber brisk dusty eager frosty gentle hollow jolly lofty mellow nimble rustic silent tidy".split(
  " ",
);
const NOUNS = "anvil badger canyon drum falcon glacier kettle lantern meadow otter pebble quill saddle tulip".split(
  " ",
);

/** Steps of this size spread any number of cases evenly over the depths. */
const GOLDEN_STEP = (Math.sqrt(5) - 1) / 2;

export function needleCases(book: string, seed: number): Supply {
  const sentences = book
    .trim()
    .replace(/\s+/g, " ")
    .split(/(?<=[.!?]["”’]?) |(?<=[。！？])/)
    .filter((sentence) => sentence !== "");
  if (sentences.length < 2) throw new BadInput("the book has fewer than two sentences");

  return (length, index) => {
    const random = new Random(seed, "needle", length, index);
    const key = `${random.pick(ADJECTIVES)}-${random.pick(NOUNS)}`;
    const value = String(random.between(1_000_000, 9_999_999));
    const needle = `One of the special magic numbers for ${key} is: ${value}.`;

    const haystack: string[] = [];
    for (let at = random.between(0, sentences.length - 1), used = countO200k(needle); ; at++) {
      const sentence = sentences[at % sentences.length]!;
      used += countO200k(` ${sentence}`);
      if (used > length) break;
      haystack.push(sentence);
    }
    const depth = (new Random(seed, "depth", length).fraction() + index * GOLDEN_STEP) % 1;
    return {
      kind: "needle",
      input: haystack.toSpliced(Math.round(haystack.length * depth), 0, needle).join(" "),
      question: `What is the special magic number for ${key}?`,
      gold: { form: "needle", value },
      guess: 0,
      solve: (shown) => (shown.includes(needle) ? value : "The text does not say."),
    };
  };
}
