// The twenty conditions of OOLONG-Pairs (Zhang, Kraska and Khattab, arXiv 2512.24601, Appendix D.1; CC BY 4.0).
import { drawUntil, type Pair, type Supply } from "./case.js";
import { Random } from "./random.js";
import { contextOf, dateWriter, drawRows, groupRows, LABEL_OF_CODE, rowsIn, rowsShown } from "./trec.js";
import type { Row, Trec } from "./trec.js";

const { ABBR, DESC, ENTY, HUM, LOC, NUM } = LABEL_OF_CODE;

interface Role {
  readonly words: string;
  readonly fits: (rows: readonly Row[]) => boolean;
}

export interface Condition {
  readonly words: string;
  readonly one: Role["fits"];
  readonly other: Role["fits"];
}

const withArticle = (label: string): string => `${/^[aeiou]/.test(label) ? "an" : "a"} ${label}`;
const inWords = dateWriter({ dateStyle: "long" });

function both(
  x: string,
  y: string,
  dated?: readonly [label: string, side: "before" | "after", date: string],
): Condition {
  const isInTime = ({ label, date }: Row): boolean =>
    label !== dated?.[0] || (dated[1] === "after" ? date > dated[2] : date < dated[2]);
  const fits: Role["fits"] = (rows) => rows.some(({ label }) => label === x || label === y) && rows.every(isInTime);
  const limit = dated
    ? `, and all instances that are ${withArticle(dated[0])} for both users must be ${dated[1]} ${inWords(dated[2])}`
    : "";
  return {
    words: `where both users have at least one instance with ${withArticle(x)} or ${y}${limit}`,
    one: fits,
    other: fits,
  };
}

const clause =
  (limit: "at least" | "exactly") =>
  (label: string, times: 1 | 2 = 1): Role => ({
    words: `${limit} ${times === 1 ? "one instance" : "two instances"} with ${label}`,
    fits: (rows) => {
      const count = rows.filter((row) => row.label === label).length;
      return limit === "exactly" ? count === times : count >= times;
    },
  });

const [some, just] = [clause("at least"), clause("exactly")];

function roles(one: readonly Role[], other: readonly Role[]): Condition {
  const listed = (clauses: readonly Role[]): string =>
    new Intl.ListFormat("en-US").format(clauses.map(({ words }) => words));
  return {
    words: `such that one user has ${listed(one)}, and the other user has ${listed(other)}`,
    one: (rows) => one.every(({ fits }) => fits(rows)),
    other: (rows) => other.every(({ fits }) => fits(rows)),
  };
}

export const CONDITIONS: readonly Condition[] = [
  both(NUM, LOC),
  both(ENTY, HUM),
  both(DESC, ABBR),
  both(HUM, LOC, [HUM, "after", "2023-01-06"]),
  both(ENTY, NUM, [ENTY, "before", "2023-03-15"]),
  both(LOC, ABBR),
  both(DESC, NUM, [NUM, "after", "2023-02-01"]),
  both(HUM, DESC),
  both(ENTY, LOC, [LOC, "after", "2023-04-10"]),
  both(NUM, ABBR, [ABBR, "before", "2023-05-20"]),
  roles([some(ENTY), some(ABBR)], [just(ENTY)]),
  roles([some(NUM, 2)], [some(LOC), some(HUM)]),
  roles([just(DESC)], [some(ABBR), some(ENTY)]),
  roles([some(HUM), some(NUM)], [just(LOC, 2)]),
  roles([some(ENTY), some(LOC), some(ABBR)], [just(NUM)]),
  roles([some(DESC), some(HUM)], [some(ENTY, 2), just(ABBR)]),
  roles([just(NUM)], [some(LOC), some(DESC)]),
  roles([some(ABBR), just(HUM)], [some(ENTY), some(NUM)]),
  roles([some(LOC, 2), some(ENTY)], [just(DESC), just(ABBR)]),
  roles([some(NUM), some(HUM)], [some(LOC), some(ENTY), just(ABBR)]),
];

export function pairsMeeting(rows: readonly Row[], { one, other }: Condition): Pair[] {
  const users = [...groupRows(rows, (row) => row.user)]
    .map(([id, own]) => ({ id, isOne: one(own), isOther: other(own) }))
    .sort((a, b) => a.id - b.id);
  return users.flatMap((a, at) =>
    users
      .slice(at + 1)
      .filter((b) => (a.isOne && b.isOther) || (a.isOther && b.isOne))
      .map((b): Pair => [a.id, b.id]),
  );
}

export function pairCases(trec: Trec, seed: number): Supply {
  return (length, index) => {
    const random = new Random(seed, "pairs", length, index);
    // 1, 11, 2, 12, …, so that a short run has both halves.
    const at = (index % 2) * 10 + (Math.floor(index / 2) % 10);
    const condition = CONDITIONS[at]!;
    return drawUntil(`a pair for condition ${at + 1} in ${length} tokens`, () => {
      const rows = drawRows(trec, rowsIn(length), random);
      const value = pairsMeeting(rows, condition);
      // With no pair to find, saying nothing would score full marks.
      if (value.length === 0) return undefined;
      const users = new Set(rows.map((row) => row.user)).size;
      return {
        kind: at < 10 ? "same-condition" : "two-roles",
        input: contextOf(rows, random),
        question: `List all pairs of user IDs ${condition.words}. An instance's label is its category. Write each pair once, on its own line, as (lower ID, higher ID).`,
        gold: { form: "pairs", value },
        // The F1 of listing every pair of users.
        guess: (2 * value.length) / (value.length + (users * (users - 1)) / 2),
        solve: (shown) =>
          pairsMeeting(rowsShown(shown, trec), condition)
            .map(([a, b]) => `(${a}, ${b})`)
            .join("\n"),
      };
    });
  };
}
