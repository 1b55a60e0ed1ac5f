import fc from "fast-check";

// Programs that parse, but need not type-check. Each is nested arrays of tokens, so that any gap can go between two.

const one = (...choices) => fc.constantFrom(...choices);
const row = (...parts) => fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)));
const maybe = (...parts) => fc.oneof(fc.constant([]), row(...parts));
const many = (item, minLength, maxLength) => fc.array(item, { minLength, maxLength });
const separated = (item, separator, least, most) =>
  many(item, least, most).map((items) => items.map((each, at) => (at === 0 ? each : [separator, each])));
const commas = (item) => fc.oneof(fc.constant([]), row(separated(item, ",", 1, 3), maybe(",")));
const fields = (sign, value, least = 0) =>
  many(value, least, 3).map((values) => values.map((each, at) => [at ? "," : [], ["a", "type", "né"][at], sign, each]));

const name = one("x", "rows", "名前", "aRatherLongNameThatHelpsToFillTheLine", "x'");
const upper = one("Some", "None", "AConstructorWithAVeryLongNameIndeed");
const qualified = row(upper, ".", upper);
const arrow = one("->", "→");

const shortText = many(one("a", " ", "-- no comment", "\\n", '\\"', "{{ x }}", '{{f  "😀"}}', "{ ", "}"), 0, 5).map(
  (pieces) => `"${pieces.join("")}"`,
);
const longText = many(
  one("\n", "\n  ", "\n    ", "\n\t", " ", "\u00A0", "word", "let x", "-- a", '" ', "\\t", "{{x}}", "{{f -- c\n x}}"),
  0,
  8,
).chain((pieces) => one("", "\n", "\n   ").map((opening) => `"""${opening}${pieces.join("")}"""`));

const small = (...choices) => fc.oneof({ maxDepth: 3, depthIdentifier: "program" }, ...choices);

const { program } = fc.letrec((tie) => {
  const [expression, type, pattern, patternAtom] = ["expression", "type", "pattern", "patternAtom"].map(tie);
  const annotation = maybe(":", type);
  const definition = row(maybe("partial"), "let", name, many(patternAtom, 0, 2), annotation, "=", expression);
  const atom = small(
    fc.oneof(name, upper, one("M", "Y", "K", "1", "2.50", "1e3", "true"), shortText, longText),
    row(name, ".", one("body", "end")),
    row("(", one("+", "-", "|>", "≤"), ")"),
    row("(", expression, annotation, ")"),
    row("(", tie("lambda"), ")"),
    row("(", separated(expression, ",", 2, 3), annotation, ")"),
    row("[", commas(expression), "]"),
    row("[", separated(one("1", "123456789012345"), ",", 1, 20), "]"),
    row("{", fields("=", expression), "}"),
    row("{", expression, "with", fields("=", expression, 1), maybe(","), "}"),
    qualified,
  );
  const operand = row(one([], [], [], "-", ["-", "-"]), many(atom, 1, 3));
  const sum = row(operand, many(row(one("+", "-", "*", "++", "::"), operand), 0, 1));
  const comparison = row(sum, maybe(one("==", "≥", "<"), operand));
  return {
    lambda: row(one("λ", "\\"), many(patternAtom, 1, 2), ".", expression),
    expression: small(
      atom,
      operand,
      row(comparison, many(row(one("|>", "&&", "||"), operand), 0, 2), maybe("|>", expression)),
      tie("lambda"),
      row(many(row(definition, "in"), 1, 2), expression),
      row("if", expression, "then", expression, "else", expression),
      row("if", atom, "then", expression, "else", "if", atom, "then", atom, "else", expression),
      row("match", expression, "with", maybe("|"), separated(row(pattern, arrow, expression), "|", 1, 3), "end"),
    ),
    patternAtom: small(
      fc.oneof(name, upper, one("_", "0", '"a"', "false")),
      row("[", commas(pattern), "]"),
      row("{", maybe("x", ","), fields("=", pattern, 1), maybe(","), "}"),
      row("{", name, "}"),
      row("(", separated(pattern, ",", 1, 2), maybe(":", upper, maybe(type)), ")"),
    ),
    pattern: small(
      patternAtom,
      row("-", "1"),
      row(upper, patternAtom),
      row(qualified, maybe(qualified)),
      row(patternAtom, "::", pattern),
    ),
    typeAtom: small(
      fc.oneof(name, upper),
      row("[", type, "]"),
      row("(", separated(type, ",", 1, 3), ")"),
      row("{", fields(":", type), maybe("|", "r"), "}"),
    ),
    type: small(tie("typeAtom"), row(upper, tie("typeAtom")), row(tie("typeAtom"), arrow, type)),
    program: many(
      fc.oneof(
        { weight: 4, arbitrary: definition },
        row("type", upper, maybe("a"), "=", maybe("|"), separated(type, "|", 1, 3)),
        row("param", name, annotation, maybe("=", expression)),
        row("import", '"other.lam"'),
      ),
      0,
      3,
    ),
  };
});

const SPACES = [" ", "  ", "\t", "\n ", "\n\n\n  "];
const COMMENTS = [" -- c#\n ", "\n-- c# \n ", "\n\n --| d#\n\n ", "\n --| d#\n  --\n\n  -- c#\n "];

/** Mostly single spaces, so that the width decides the layout as often as the author's lines do. */
const gaps = one(
  [" "],
  [...Array(20).fill(" "), ...SPACES],
  [...Array(30).fill(" "), ...SPACES, ...COMMENTS],
  COMMENTS,
).chain((choices) => many(one(...choices), 23, 61));

export const programs = fc.tuple(program, gaps).map(([declarations, spaces]) => {
  let count = 0;
  const gap = () => spaces[count++ % spaces.length].replaceAll("#", String(count));
  const written = (tokens) => tokens.flat(Infinity).map((token) => token + gap());
  return gap() + declarations.map((tokens) => `\n${written(tokens).join("")}`).join("");
});
