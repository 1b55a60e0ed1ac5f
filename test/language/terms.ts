import fc from "fast-check";

// Random programs, as trees of their own that owe nothing to the parser or the type checker.

const [NUM, BOOL, TEXT, SHAPE, MARK, TREE] = ["Num", "Bool", "Text", "Shape", "Mark", "Tree"].map((is) => ({ is }));
const recordOf = (fields) => ({ is: "record", fields });
const listOf = (item) => ({ is: "list", item });
const arrow = (from, to) => ({ is: "function", from, to });
const isData = (type) => !JSON.stringify(type).includes("function");

const node = (is, fields) => ({ is, ...fields });
const constant = (value) => node("constant", { value });
const variable = (name) => node("variable", { name });
const lambda = (name, body) => node("lambda", { name, body });
const apply = (callee, ...items) => items.reduce((f, x) => node("apply", { parts: [f, x] }), callee);
const library = (name, ...parts) => node("library", { name, parts });
const binary = (operator, ...parts) => node("binary", { operator, parts });
const built = (tag, ...parts) => node("built", { tag, parts });
const arm = (tag, names, body) => ({ tag, names, body });
const field = (name, record) => node("field", { name, parts: [record] });
const update = (record, changes) =>
  node("update", { labels: Object.keys(changes), parts: [record, ...Object.values(changes)] });

/** With `slips` above 0, that share of the parts is made at a random type in place of the right one. */
export function programs(slips = 0) {
  return fc.infiniteStream(fc.noBias(fc.nat())).map((stream) => {
    const below = (count) => stream.next().value % count;
    const maker = new Maker(below, slips);
    const term = maker.term(maker.type(2, true), [], 5);
    return { term, source: `${PRELUDE}\npartial let main = ${printed(term)}`, slipped: maker.slipped };
  });
}

// The simulated model repeats its prompt, so `echo` gives its argument back only if the right reply type reaches `M`.
const PRELUDE = `type Shape = Dot | Box Num Text
type Mark = Tick | Dot
type Tree = Leaf Num | Fork Tree [Tree]
let echo x = if false then x else M "{{x}}"
let refused x = if false then x else M "refuse"`;

class Maker {
  slipped = false;

  constructor(below, slips) {
    Object.assign(this, { below, slips });
  }

  oneOf(choices) {
    return choices[this.below(choices.length)];
  }

  type(depth, onlyData = false) {
    if (depth === 0 || this.below(2) === 0) return this.oneOf([NUM, NUM, NUM, BOOL, TEXT, SHAPE, MARK, TREE]);
    const inner = () => this.type(depth - 1, onlyData);
    const is = this.oneOf(["list", "list", "option", "pair", "record", "record", ...(onlyData ? [] : ["function"])]);
    if (is === "function") return arrow(inner(), inner());
    if (is === "record") return recordOf(this.someFields(inner));
    return is === "list" || is === "option" ? { is, item: inner() } : { is, a: inner(), b: inner() };
  }

  /** Each of the labels is there or not. */
  someFields(typeOf, labels = ["a", "b", "c"]) {
    return Object.fromEntries(labels.filter(() => this.below(2) === 0).map((label) => [label, typeOf()]));
  }

  /** A record type that has these fields, and any others. */
  recordWith(fields) {
    const all = Object.entries({ ...this.someFields(() => this.type(1)), ...fields });
    return recordOf(Object.fromEntries(all.sort(([a], [b]) => a.localeCompare(b))));
  }

  /** `scope` has the innermost name first. Names are few, so that they often hide each other. */
  term(wanted, scope, depth) {
    const type = this.below(1000) < this.slips * 1000 ? ((this.slipped = true), this.type(2)) : wanted;
    const at = (inner, ...bound) => this.term(inner, [...bound.toReversed(), ...scope], depth - 1);
    const visible = scope.filter(({ name }, position) => scope.findIndex((one) => one.name === name) === position);
    const fitting = visible.filter((one) => JSON.stringify(one.type) === JSON.stringify(type));
    if (fitting.length > 0 && this.below(depth > 0 ? 4 : 1) === 0) return variable(this.oneOf(fitting).name);
    if (depth <= 0 || this.below(4) === 0) return this.made(type, at, depth);
    const generic = visible.filter(({ use }) => use !== undefined);
    if (generic.length > 0 && this.below(3) === 0) {
      const { name, use } = this.oneOf(generic);
      return use(variable(name), type, at, this);
    }
    return this.oneOf([...this.anyType(type, at), ...this.ownType(type, at), ...this.ownType(type, at)])();
  }

  names() {
    const first = this.below(3);
    return ["xyz"[first], "xyz"[(first + 1) % 3]];
  }

  made(type, at, depth) {
    const [name] = this.names();
    switch (type.is) {
      case "Num":
        return constant(this.below(9) - 2);
      case "Bool":
        return constant(this.below(2) === 0);
      case "Text":
        return constant(this.oneOf(["", "a", "é 😀", '"\n']));
      case "Shape":
        return this.below(2) ? { ...built("Dot"), spelling: this.below(4) } : built("Box", at(NUM), at(TEXT));
      case "Mark":
        return this.below(2) ? { ...built("Mark.Dot"), spelling: this.below(4) } : built("Tick");
      case "Tree":
        return depth > 0 && this.below(3) ? built("Fork", at(TREE), at(listOf(TREE))) : built("Leaf", at(NUM));
      case "record":
        return {
          ...built("record", ...Object.values(type.fields).map((one) => at(one))),
          labels: Object.keys(type.fields),
        };
      case "option":
        return this.below(3) ? built("Some", at(type.item)) : built("None");
      case "list":
        return built("list", ...Array.from({ length: this.below(depth > 0 ? 5 : 3) }, () => at(type.item)));
      case "function":
        return lambda(name, at(type.to, { name, type: type.from }));
      default:
        return built(type.is, at(type.a), at(type.b));
    }
  }

  /** The forms that can have any type. */
  anyType(type, at) {
    const [other, [x, y]] = [this.type(2), this.names()];
    const [as, also] = [(bound) => ({ name: x, type: bound }), (bound) => ({ name: y, type: bound })];
    const match = (subject, ...arms) => node("match", { parts: [at(subject)], arms });
    const bind = (value, body) => node("let", { name: x, parts: [value], body });
    const step = (result) => bind(result, at(type, as(type)));
    const recursion = (body, start) => apply(node("Y", { parts: [lambda("rec", lambda("n", body))] }), start);
    return [
      () => node("if", { parts: [at(BOOL), at(type), at(type)] }),
      () => bind(at(other), at(type, as(other))),
      () => apply(at(arrow(other, type)), at(other)),
      () => node("pipe", { parts: [at(arrow(other, type)), at(other)] }),
      () => field("b", at(this.recordWith({ b: type }))),
      () =>
        match(this.recordWith({ a: other, c: type }), {
          ...arm("record", [x, y], at(type, also(other), as(type))),
          labels: ["c", "a"],
        }),
      () => match(MARK, arm("Mark.Dot", [], at(type)), arm("Tick", [], at(type))),
      () => match(SHAPE, arm("Dot", [], at(type)), arm("Box", [x, y], at(type, as(NUM), also(TEXT)))),
      () => {
        const parts = library("map", variable("rec"), binary("::", variable("left"), variable("more")));
        const arms = [
          arm("Leaf", [x], at(type, as(NUM))),
          arm("Fork", ["left", "more"], bind(parts, at(type, as(listOf(type))))),
        ];
        return recursion(node("match", { parts: [variable("n")], arms }), at(TREE));
      },
      () => match({ is: "option", item: other }, arm("Some", [x], at(type, as(other))), arm("None", [], at(type))),
      () => match(SHAPE, arm("Box", [x, y], at(type, as(NUM), also(TEXT))), arm("_", [], at(type))),
      () => match({ is: "pair", a: other, b: type }, arm("pair", [x, y], at(type, as(other), also(type)))),
      () => match(listOf(other), arm("::", [x, y], at(type, as(other), also(listOf(other)))), arm("[]", [], at(type))),
      () => library("fold", at(arrow(type, arrow(other, type))), at(type), at(listOf(other))),
      () => library("reduce", at(arrow(type, arrow(type, type))), binary("::", at(type), at(listOf(type)))),
      () => {
        const again = step(apply(variable("rec"), binary("-", variable("n"), constant(1))));
        const body = node("if", { parts: [binary("<=", variable("n"), constant(0)), at(type), again] });
        return recursion(body, constant(this.below(4)));
      },
      ...GENERIC.map(
        ([value, use]) =>
          () =>
            bind(value, at(type, { name: x, use })),
      ),
      ...(isData(type) ? Array(4).fill(() => library("echo", at(type))) : []),
      () => (this.below(4) ? at(type) : library("fail", constant(`failure ${this.below(100)}`))),
      () => (this.below(4) || !isData(type) ? at(type) : library("refused", at(type))),
    ];
  }

  ownType(type, at) {
    const [other, data] = [this.type(1), this.type(2, true)];
    switch (type.is) {
      case "Num":
        return [
          ...["+", "-", "*", "/", "%"].map((operator) => () => binary(operator, at(NUM), at(NUM))),
          () => library("count", at(listOf(other))),
        ];
      case "Bool":
        return [
          () => binary(this.oneOf(["<", "<=", ">", ">="]), at(NUM), at(NUM)),
          () => binary(this.oneOf(["&&", "||"]), at(BOOL), at(BOOL)),
          () => binary(this.oneOf(["==", "!="]), at(data), at(data)),
        ];
      case "Text":
        return [() => binary("++", at(TEXT), at(TEXT)), () => node("holes", { parts: [at(TEXT), at(listOf(NUM))] })];
      case "record":
        return Array(8).fill(() => {
          const labels = Object.keys(type.fields);
          if (labels.length === 0) return at(type);
          const changed = [...new Set([this.oneOf(labels), this.oneOf(labels)])];
          const kept = Object.entries(type.fields).filter(([label]) => !changed.includes(label));
          const before = { ...Object.fromEntries(kept), ...this.someFields(() => this.type(1), changed) };
          return update(
            at(recordOf(before)),
            Object.fromEntries(changed.map((label) => [label, at(type.fields[label])])),
          );
        });
      case "option":
        return Array(4).fill(() => library("attempt", at(arrow(other, type.item)), at(other)));
      case "list":
        return [
          () => binary("::", at(type.item), at(type)),
          () => library("map", at(arrow(other, type.item)), at(listOf(other))),
          () => library("filter", at(arrow(type.item, BOOL)), at(type)),
          () => library("filterMap", at(arrow(other, { is: "option", item: type.item })), at(listOf(other))),
        ];
      default:
        return [];
    }
  }
}

/** Polymorphic functions for a `let` to bind, each with a way to use it at any type. */
const GENERIC = [
  [
    lambda("f", lambda("v", apply(variable("f"), apply(variable("f"), variable("v"))))),
    (twice, type, at) => apply(twice, at(arrow(type, type)), at(type)),
  ],
  [lambda("r", field("a", variable("r"))), (read, type, at, maker) => apply(read, at(maker.recordWith({ a: type })))],
  [
    lambda("r", update(variable("r"), { b: field("a", variable("r")) })),
    (copy, type, at, maker) =>
      field(maker.oneOf(["a", "b", "c"]), apply(copy, at(maker.recordWith({ a: type, c: type })))),
  ],
  [
    // The record is given back too, with whatever it had under the label that the other has changed.
    lambda("r", {
      ...built("record", update(variable("r"), { b: constant(true) }), variable("r")),
      labels: ["a", "b"],
    }),
    (both, type, at, maker) => field("b", field("b", apply(both, at(maker.recordWith({ b: type }))))),
  ],
  [
    lambda("v", library("echo", built("list", variable("v")))),
    (ask, type, at) =>
      isData(type) ? library("reduce", lambda("a", lambda("b", variable("a"))), apply(ask, at(type))) : at(type),
  ],
];

function printed(term) {
  const parts = (term.parts ?? []).map(printed);
  const [a, b, c] = parts;
  switch (term.is) {
    case "constant":
      return `(${JSON.stringify(term.value)})`;
    case "variable":
      return term.name;
    case "lambda":
      return `(λ${term.name}. ${printed(term.body)})`;
    case "apply":
      return `(${a} ${b})`;
    case "pipe":
      return `(${b} |> ${a})`;
    case "Y":
      return `(Y ${a})`;
    case "library":
      return term.name === "attempt" ? `(toOption (attempt ${a} ${b}))` : `(${term.name} ${parts.join(" ")})`;
    case "binary":
      return `(${a} ${term.operator} ${b})`;
    case "built":
      return term.spelling === undefined ? shaped(term, parts) : DOTS[term.tag][term.spelling];
    case "update":
      return `{${a} with ${labelled(term.labels, parts.slice(1))}}`;
    case "holes":
      return `"<{{(${a} : Text)}}|{{(${b} : [Num])}}>"`;
    case "field":
      return `${a}.${term.name}`;
    case "if":
      return `(if ${a} then ${b} else ${c})`;
    case "let":
      return `(let ${term.name} = ${a} in ${printed(term.body)})`;
    default: {
      const arms = term.arms.map((one) => `| ${shaped(one, one.names)} -> ${printed(one.body)}`);
      return `(match ${a} with ${arms.join(" ")} end)`;
    }
  }
}

/** Two types have a `Dot`. These say which by a qualifier, an annotation, a later branch and a later use. */
const dots = (type, other) => [
  `${type}.Dot`,
  `(Dot : ${type})`,
  `(if true then Dot else ${other})`,
  `(let dot = Dot in let same v = if true then dot else v in same ${other})`,
];
const DOTS = { Dot: dots("Shape", '(Box 0 "")'), "Mark.Dot": dots("Mark", "Tick") };

const labelled = (labels, parts) => labels.map((label, at) => `${label} = ${parts[at]}`).join(", ");

function shaped({ tag, labels }, parts) {
  // The arm after it says which.
  if (tag === "Mark.Dot") return "Dot";
  if (tag === "list") return `[${parts.join(", ")}]`;
  if (tag === "record") return `{${labelled(labels, parts)}}`;
  return `(${tag === "pair" ? parts.join(", ") : tag === "::" ? parts.join(" :: ") : [tag, ...parts].join(" ")})`;
}
