import * as E from "fp-ts/lib/Either.js";
import { caught } from "../../../src/base/diagnostics/fault.js";
import { countO200k } from "../../../src/base/text/counter.js";
import { Text } from "../../../src/base/text/text.js";
import { declared } from "../../../src/language/compile/library.js";
import { ALWAYS, atMost, unknownCount, unknownNumber } from "../../../src/language/termination/formula.js";
import { byType } from "../../../src/language/termination/parametric.js";
import { compound, list, literal, number, opaque, unknownText } from "../../../src/language/termination/shape.js";
import { asList, asNumber, asText, asTruth, itemOf, partOf } from "../../../src/language/termination/views.js";
import { resolved, uncurried } from "../../../src/language/types/type.js";
import { toJson } from "../../../src/machine/values/json.js";
import { List } from "../../../src/machine/values/list.js";
import { option, record, tuple } from "../../../src/machine/values/value.js";
import { standardLibrary } from "../../../src/session/standard-library.js";
import { prose, seeded } from "../../plan/planning.js";
import { right } from "../../support/language.js";

const { primitives, scope } = standardLibrary();

export const SIZED = [...primitives.values()].filter(({ size }) => size !== undefined);

const TEXTS = [
  ..."| |,|a|\n|😀|fee| 12.5 |2024-10-05|a,b,,c,|Été à Paris 😀".split("|"),
  "one\n\n\n  \n- two\r\n- three\n",
  "# Terms\nThe fee is due.\n## Notice\n|a|b|\n|-|-|\n|1|2|\n",
  "話說天下大勢，分久必合，合久必分。",
];
const NUMBERS = [0, 1, 1, 2, 2, 3, 5, 14, 60, -1, -8, 0.5, 2.75];
const PATTERNS = ["\\w+", " +", "x*", "(?m)^.*$", ","];

/** Real values, each with the shape that the proof would have for it, and the true size behind every atom of those. */
class Trial {
  sizes = new Map();
  facts = [];
  private readonly random;
  private readonly standIn;

  constructor(
    readonly seed,
    { name },
  ) {
    this.random = seeded(seed);
    this.standIn = this.pick(["Num", "Text", "List"]);
    // The library gives these one key for each item.
    this.length = name.endsWith("ByKeys") ? this.pick([0, 1, 2, 5, 12]) : undefined;
    const interpreter = { spend() {}, mayAsk() {}, escape() {}, apply: () => opaque(undefined) };
    this.context = { interpreter, guards: ALWAYS, mode: "sample", depth: 0 };
  }

  pick = (options) => options[Math.floor(this.random() * options.length)];

  value(unresolved) {
    const type = resolved(unresolved);
    const sort = type.kind === "variable" ? this.standIn : (type.definition?.name ?? type.kind);
    const text = () => Text.of(this.random() < 0.7 ? this.pick(TEXTS) : prose(this.pick([3, 40]), this.seed));
    const item = () => (type.kind === "variable" ? this.pick(NUMBERS) : this.value(type.items[0]));
    const makers = {
      Num: () => this.pick(NUMBERS),
      Text: text,
      Bool: () => this.random() < 0.5,
      Regex: () => Text.of(this.pick(PATTERNS)),
      Date: () => ({ kind: "date", items: [this.pick([0, 20_000, -700_000])] }),
      Time: () => ({ kind: "time", items: [this.pick([0, 1_700_000_000]), 0, this.pick([0, 60])] }),
      File: () => ({ kind: "file", items: [text(), text()] }),
      Option: () => option(this.random() < 0.5 ? item() : undefined),
      List: () => List.of(Array.from({ length: this.length ?? this.pick([0, 1, 2, 3, 5, 12]) }, item)),
      tuple: () => tuple(...type.items.map((part) => this.value(part))),
      record: () => record(Object.fromEntries([...type.fields].map(([name, field]) => [name, this.value(field)]))),
      function: () => ({ kind: "callback", give: () => this.value(uncurried(type).result) }),
    };
    if (!(sort in makers)) throw new Error(`add a maker of ${sort} to the test of size rules`);
    return makers[sort]();
  }

  /** As a program may have it: written out, or known by its size alone. A list's item is any one of its items. */
  shape(value) {
    const isWritten = this.random() < 0.3;
    const sized = (form, size) => (this.sizes.set([...form.terms.keys()][0], size), form);
    if (typeof value === "number") return isWritten ? literal(value) : number(sized(unknownNumber([]), value));
    if (value.kind === "text") {
      const shape = unknownText([]);
      sized(shape.characters, charactersIn(value));
      sized(shape.tokens, countO200k(String(value)));
      return shape;
    }
    if (value.kind === "tuple") return compound(value.items.map((item) => this.shape(item)));
    if (value.kind !== "list") return opaque([]);
    const shape = list([], sized(unknownCount([]), value.length), () => opaque(undefined));
    return isWritten ? { ...shape, items: value.items.map((item) => this.shape(item)) } : shape;
  }

  /** Runs a primitive to its value, answering its callbacks at random. */
  finish(outcome) {
    if (outcome?.kind === "call") return outcome.callee.give();
    if (outcome?.kind !== "fork") return outcome;
    return this.finish(
      outcome.finish(Array.from({ length: outcome.width }, (_, at) => this.finish(outcome.start(at)))),
    );
  }

  /** What a shape says of a value: that these forms have these sizes. */
  claims(shape, value) {
    if (shape.kind === "choice" && shape.alternatives.length === 0) return [[undefined, "no value at all"]];
    if (typeof value === "number") return [[asNumber(shape), value]];
    if (typeof value === "boolean") return [[asTruth(shape)[value ? "holds" : "fails"]]];
    if (value.kind === "text") {
      const { characters, tokens } = asText(shape);
      return [
        [characters, charactersIn(value)],
        [tokens, countO200k(String(value))],
      ];
    }
    if (value.kind === "tuple" || value.kind === "record")
      return value.items.flatMap((item, at) => this.claims(partOf(shape, value.names?.[at] ?? at), item));
    if (value.kind !== "list") return [];
    const { cutFrom } = asList(shape);
    if (cutFrom !== undefined && value.length > 0) {
      // The pieces, and the least gap between each two, fit in the text that they were cut from.
      const pieces = value.items.reduce((sum, piece) => sum + charactersIn(piece), 0);
      this.facts.push(atMost(pieces + cutFrom.gap * (value.length - 1), cutFrom.whole.characters));
    }
    const some = value.length <= 4 ? value.items : [value.items[0], this.pick(value.items), value.items.at(-1)];
    return [
      [asList(shape).count, value.length],
      ...some.flatMap((item) => this.claims(itemOf(shape, this.context), item)),
    ];
  }

  apply(primitive, values, shapes) {
    const ran = caught(() => this.finish(primitive.perform(values, { counter: countO200k, steps: 0 })));
    if (E.isLeft(ran)) return undefined;
    const shape = primitive.size(shapes, this.context, () => byType(typeOf(primitive), shapes, this.context));
    return { value: ran.right, shape };
  }
}

const charactersIn = (text) => Array.from(String(text)).length;

const types = new Map();
function typeOf(primitive) {
  if (!types.has(primitive.type)) types.set(primitive.type, right(declared(primitive, scope)).scheme.type);
  return types.get(primitive.type);
}

/** `joinWith` knows more of pieces that were cut from one text, so a list of texts is often made by cutting. */
const CUTTERS = SIZED.filter(({ type }) => type.endsWith("Text -> [Text]"));
const THINNERS = SIZED.filter(({ name }) => ["take", "drop", "filter"].includes(name));

/** Tries a size rule on real arguments. It gives "wrong" with the reason, "right", or "refused" if they gave no result. */
export function verdictOn(primitive, seed) {
  const trial = new Trial(seed, primitive);
  const claims = [];
  const applied = (one, last) => {
    const given = uncurried(typeOf(one)).parameters.map((type, at, all) => {
      if (last !== undefined && at === all.length - 1) return last;
      const value = trial.value(type);
      return { value, shape: trial.shape(value) };
    });
    const values = given.map(({ value }) => value);
    const result = trial.apply(
      one,
      values,
      given.map(({ shape }) => shape),
    );
    if (result !== undefined) claims.push(...trial.claims(result.shape, result.value));
    return result && { ...result, values };
  };
  let pieces = primitive.type.endsWith("[Text] -> Text") && seed % 4 > 0 ? applied(trial.pick(CUTTERS)) : undefined;
  if (pieces !== undefined && seed % 2 === 1) pieces = applied(trial.pick(THINNERS), pieces);
  const result = applied(primitive, pieces);
  if (result === undefined) return { verdict: "refused" };
  if (canHold([...claims, ...trial.facts.map((fact) => [fact])], trial.sizes)) return { verdict: "right" };
  const show = (value) => (value.kind === "callback" ? "f" : JSON.stringify(toJson(value)));
  const reason = `seed ${seed}: ${primitive.name} ${result.values.map(show).join(" ")} gave ${show(result.value)}`;
  return { verdict: "wrong", reason };
}

/**
 * Whether the atoms can be given values that make every claim true, with all that is said to be known of each atom.
 * It searches by plain arithmetic, so that it does not lean on the prover.
 */
function canHold(claims, given) {
  if (claims.some(([form]) => form === undefined)) return false;
  const known = new Map(given);
  const valueOf = ({ terms, constant, divisor }) =>
    [...terms].reduce((sum, [atom, factor]) => sum + Number(factor) * (known.get(atom) ?? NaN), Number(constant)) /
    Number(divisor);

  // A claim with one atom left open settles that atom.
  for (const [form, size] of claims) {
    const open = form.terms ? [...form.terms.keys()].filter((atom) => !known.has(atom)) : [];
    if (open.length !== 1) continue;
    const rest = valueOf({ ...form, terms: new Map([...form.terms].filter(([atom]) => atom !== open[0])) });
    known.set(open[0], ((size - rest) * Number(form.divisor)) / Number(form.terms.get(open[0])));
  }

  const atoms = new Set(claims.flatMap(([part]) => atomsIn(part)));
  for (const atom of atoms) atomsIn(atom.facts).forEach((inner) => atoms.add(inner));

  /** False only if it is sure to be, whatever the atoms that are still open. */
  const mayBeTrue = (formula) => {
    if (formula.kind === "all") return formula.parts.every(mayBeTrue);
    if (formula.kind === "any") return formula.parts.some(mayBeTrue);
    if (formula.kind === "later") return mayBeTrue(formula.formula());
    if (formula.kind !== "inequality") return true;
    const value = valueOf(formula.form);
    return formula.isStrict ? !(value <= 0) : !(value < 0);
  };
  const fits = (atom) => {
    const value = known.get(atom);
    const mustBeWhole = atom.wholeIf?.every((form) => Number.isInteger(valueOf(form)));
    return mayBeTrue(atom.facts) && !(value > atom.most) && (value === undefined || !mustBeWhole || value % 1 === 0);
  };
  const isConsistent = () =>
    [...atoms].every(fits) &&
    claims.every(([part, size]) => (part.terms ? !(Math.abs(valueOf(part) - size) > 1e-9) : mayBeTrue(part)));

  // The atoms between arguments and result are whole parts and clamped amounts, or sizes of what the rule leaves free.
  const sizes = [...known.values(), ...claims.map(([, size]) => size ?? 0), ...NUMBERS];
  const guesses = [...new Set(sizes.flatMap((size) => [Math.floor(size), size]))];
  const open = [...atoms].filter((atom) => !known.has(atom));
  const search = ([atom, ...others]) => {
    if (!isConsistent()) return false;
    if (atom === undefined) return true;
    const isFound = guesses.some((guess) => (known.set(atom, guess), search(others)));
    known.delete(atom);
    return isFound;
  };
  return search(open);
}

function atomsIn(part) {
  if (part.terms) return [...part.terms.keys()];
  if (part.kind === "later") return atomsIn(part.formula());
  return part.form ? atomsIn(part.form) : (part.parts ?? []).flatMap(atomsIn);
}
