import * as E from "fp-ts/lib/Either.js";
import { declared } from "../../src/language/compile/library.js";
import { caught } from "../../src/base/diagnostics/fault.js";
import { operate } from "../../src/machine/step/operators.js";
import { countO200k } from "../../src/base/text/counter.js";
import { Text } from "../../src/base/text/text.js";
import { resolved, uncurried } from "../../src/language/types/type.js";
import { Joiner } from "../../src/machine/values/join.js";
import { List } from "../../src/machine/values/list.js";
import { assuming } from "../../src/machine/values/narrowing.js";
import { listWithin } from "../../src/machine/values/unknown-list.js";
import { numberWithin, textWithin } from "../../src/machine/values/unknown.js";
import { tuple } from "../../src/machine/values/value.js";
import { right } from "../support/language.js";
import { covers, described } from "./covering.js";
import { prose, seeded } from "./planning.js";
import { ALPHABETS } from "./scripts.js";
import { standardLibrary } from "../../src/session/standard-library.js";

const OPERATORS = [
  ...["+", "-", "*", "/", "%", "<", "<=", ">", ">="].map((name) => [name, "Num -> Num -> a"]),
  ["==", "a -> a -> Bool"],
  ["!=", "a -> a -> Bool"],
  ["++", "Text -> Text -> Text"],
  ["::", "a -> [a] -> [a]"],
].map(([name, type]) => ({ name, type, data: [], perform: ([a, b], world) => operate(name, a, b, world) }));

const { primitives, scope } = standardLibrary();

/** Those that take a function, or arguments that must fit each other, are left to the generated programs. */
export const RULES = [...primitives.values(), ...OPERATORS]
  .map((rule) => ({ ...rule, parameters: uncurried(right(declared(rule, scope)).scheme.type).parameters }))
  .filter(({ name }) => !["_sharing", "sql", "_toConfirm", "_groupNumbers"].includes(name))
  // Only a model makes a vector.
  .filter(({ type }) => !type.includes("Vector"))
  .filter(({ parameters }) => parameters.every((type) => resolved(type).kind !== "function"));

const SAMPLES = [
  "",
  " ",
  ",",
  "\n",
  "fee",
  "12.5",
  "2024-10-05",
  "Été à Paris 😀",
  "one\n\n\n  \n- two\r\n- three\n",
  "# Terms\nThe fee is due.\n## Notice\n|a|b|\n|-|-|\n|1|2|\n",
  'if (x) {\n  return "a\\b";\n}\n// done\n',
  "id=7 level=WARN\nid=8 level=INFO\n",
  "話說天下大勢，分久必合，合久必分。",
];

const NUMBERS = [0, 1, 2, 3, 5, 14, 20, 60, 2024, -1, -8, 0.5, 2.75];

const PATTERNS = ["\\w+", " +", "(\\w)(e)?", "x*", "(?m)^.*$"];

/** Tries a rule on real arguments and on unknowns that stand for them. It gives what is wrong, if anything is. */
export function faultOfRule({ name, parameters, perform }, seed) {
  const random = seeded(seed);
  const pick = (options) => options[Math.floor(random() * options.length)];
  const slack = () => pick([0, 0, 1, 3, 40]);
  // Few, so that two arguments are often equal.
  const numbers = [pick(NUMBERS), pick(NUMBERS), pick(NUMBERS)];
  const standIn = pick(["Num", "Text", "pair"]);
  const sharedLength = name.endsWith("ByKeys") ? pick([0, 1, 5]) : undefined;

  function real(unresolved) {
    const type = resolved(unresolved);
    const sort = type.kind === "variable" ? standIn : (type.definition?.name ?? type.kind);
    const number = () => pick(numbers);
    const written = (alphabet) => Array.from({ length: pick([1, 4, 30]) }, () => pick(alphabet)).join("");
    const text = () =>
      Text.of(pick([() => pick(SAMPLES), () => prose(pick([3, 30, 200]), seed), () => written(pick(ALPHABETS))])());
    return {
      Num: number,
      Text: text,
      Bool: () => random() < 0.5,
      Regex: () => Text.of(pick(PATTERNS)),
      Date: () => ({ kind: "date", items: [pick([0, 20_000, -700_000])] }),
      Time: () => ({ kind: "time", items: [pick([0, 1.7e9, -1e9]), pick([0, 5e8]), pick([0, 60, -330])] }),
      File: () => ({ kind: "file", items: [text(), text()] }),
      List: () =>
        List.of(
          Array.from({ length: sharedLength ?? pick([0, 1, 2, 3, 7, name === "cross" ? 4 : 34]) }, () =>
            real(type.items[0]),
          ),
        ),
      pair: () => tuple(number(), text()),
      record: () => ({ kind: "record", names: [...type.fields.keys()], items: [...type.fields.values()].map(real) }),
      tuple: () => tuple(...type.items.map(real)),
    }[sort]();
  }

  const joiner = new Joiner(countO200k);
  function blurred(value) {
    if (random() < 0.3) return value;
    if (typeof value === "boolean") return joiner.join(true, false);
    if (typeof value === "number")
      return numberWithin(
        value - pick([slack(), Infinity]),
        value + pick([slack(), slack(), Infinity]),
        Number.isInteger(value) && random() < 0.7,
      );
    if (value.kind === "text")
      return textWithin(countO200k(String(value)) - slack(), countO200k(String(value)) + slack() || 1);
    if (value.kind !== "list") return { ...value, items: value.items.map(blurred) };
    const items = value.items.map(blurred);
    const groups = items.map((item) => ({ item, min: pick([0, 1]), max: pick([1, 1, 3]) }));
    const list = listWithin(groups, { min: items.length - slack(), max: items.length + slack() });
    return pick([List.of(items), list, joiner.collapsed(list)]);
  }

  const items = parameters.map(real);
  const unknowns = items.map(blurred);
  const ran = caught(() => perform(items, { counter: countO200k }));
  if (E.isLeft(ran)) return undefined;
  const planning = { joiner, warn: () => {}, longestPath: () => 0, hasRows: () => true, isOverdue: () => false };
  const planned = caught(() => perform(unknowns, { counter: countO200k, planning }));
  // A verdict's guard narrows the arguments, and must leave the real ones in.
  const guard = planned.right?.kind === "bool?" ? planned.right[ran.right ? "whenTrue" : "whenFalse"] : [];
  const keepsArguments =
    guard.length === 0 || assuming(guard, () => items.every((item, at) => covers(unknowns[at], item)));
  if (E.isRight(planned) && covers(planned.right, ran.right) && keepsArguments) return undefined;
  return `seed ${seed}: ${name} ${described(items)} gave ${described(ran.right)}\nbut for ${described(unknowns)} the plan has ${described(planned.right ?? planned.left)}`;
}
