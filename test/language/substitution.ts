// The meaning of a term of terms.ts, by substitution and one thing at a time. It trusts no types, and checks each use.

/** What the program may rightly end in. */
export class Failure extends Error {}

/** What a well-typed program must never reach. */
export class Stuck extends Error {}

const constant = (value) => ({ is: "constant", value });
const built = (tag, parts) => ({ is: "built", tag, parts });

function stuck(value) {
  throw new Stuck(JSON.stringify(value));
}

const plain = (value, sort) => (value.is === "constant" && typeof value.value === sort ? value.value : stuck(value));
const partsOf = (value, ...tags) => (tags.includes(value.tag) ? value.parts : stuck(value));

const fieldsOf = (value) => Object.fromEntries(partsOf(value, "record").map((part, at) => [value.labels[at], part]));
const fieldOf = (value, label) => fieldsOf(value)[label] ?? stuck(value);

/** Only closed values are put in, so no name can be captured. */
function substituted(term, name, value) {
  if (term.is === "variable") return term.name === name ? value : term;
  const inside = (part) => substituted(part, name, value);
  return {
    ...term,
    parts: term.parts?.map(inside),
    body: term.body && (term.name === name ? term.body : inside(term.body)),
    arms: term.arms?.map((arm) => (arm.names.includes(name) ? arm : { ...arm, body: inside(arm.body) })),
  };
}

export function evaluate(term) {
  const [first, second, third] = term.parts ?? [];
  switch (term.is) {
    case "constant":
    case "lambda":
      return term;
    case "built":
    case "Y":
      return { ...term, parts: term.parts.map(evaluate) };
    case "apply":
    case "pipe":
      return applied(evaluate(first), evaluate(second));
    case "let":
      return evaluate(substituted(term.body, term.name, evaluate(first)));
    case "if":
      return evaluate(plain(evaluate(first), "boolean") ? second : third);
    case "field":
      return fieldOf(evaluate(first), term.name);
    case "update": {
      const [record, ...values] = term.parts.map(evaluate);
      const fields = { ...fieldsOf(record), ...fieldsOf({ ...built("record", values), labels: term.labels }) };
      return { ...built("record", Object.values(fields)), labels: Object.keys(fields) };
    }
    case "holes": {
      const [text, numbers] = term.parts.map(evaluate);
      return constant(`<${plain(text, "string")}|${JSON.stringify(jsonOf(numbers))}>`);
    }
    case "match":
      return matched(evaluate(first), term.arms);
    case "binary":
      return operated(term.operator, evaluate(first), () => evaluate(second));
    case "library":
      return LIBRARY[term.name](...term.parts.map(evaluate));
    default:
      return stuck(term);
  }
}

function applied(callee, ...items) {
  return items.reduce((f, argument) => {
    if (f.is === "Y") return applied(f.parts[0], f, argument);
    return f.is === "lambda" ? evaluate(substituted(f.body, f.name, argument)) : stuck(f);
  }, callee);
}

function matched(value, arms) {
  const [head, ...tail] = value.parts ?? [];
  const { tag, parts } = value.tag !== "list" ? value : head ? built("::", [head, built("list", tail)]) : built("[]");
  const arm = arms.find((one) => one.tag === tag || (one.tag === "_" && tag === "Dot")) ?? stuck(value);
  const held = arm.labels?.map((label) => fieldOf(value, label)) ?? parts;
  return evaluate(arm.names.reduce((body, name, at) => substituted(body, name, held[at]), arm.body));
}

function operated(operator, left, evaluateRight) {
  if (operator === "&&") return constant(plain(left, "boolean") && plain(evaluateRight(), "boolean"));
  if (operator === "||") return constant(plain(left, "boolean") || plain(evaluateRight(), "boolean"));
  const right = evaluateRight();
  if (operator === "::") return built("list", [left, ...partsOf(right, "list")]);
  if (operator === "++") return constant(plain(left, "string") + plain(right, "string"));
  if (operator === "==" || operator === "!=") return constant(equal(left, right) === (operator === "=="));
  const [a, b] = [plain(left, "number"), plain(right, "number")];
  if (b === 0 && "/%".includes(operator)) throw new Failure(`this divides ${a} by zero`);
  const numbers = { "+": a + b, "-": a - b, "*": a * b, "/": a / b, "%": a % b };
  if (!(operator in numbers)) return constant({ "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b }[operator]);
  if (!Number.isFinite(numbers[operator])) throw new Failure("this number is too large");
  return constant(numbers[operator] + 0);
}

function equal(a, b) {
  if (a.is === "constant") return a.value === plain(b, typeof a.value);
  if (a.is !== "built" || b.is !== "built") return stuck([a, b]);
  if (a.tag === "record") {
    if (a.parts.length !== partsOf(b, "record").length) stuck([a, b]);
    return a.labels.every((label) => equal(fieldOf(a, label), fieldOf(b, label)));
  }
  return a.tag === b.tag && a.parts.length === b.parts.length && a.parts.every((part, at) => equal(part, b.parts[at]));
}

/** JSON has one null, so `Some None` comes back from a model as `None`. */
function throughJson(value) {
  if (jsonOf(value) === null) return built("None", []);
  return value.is === "built" ? { ...value, parts: value.parts.map(throughJson) } : value;
}

function tree(f, items) {
  if (items.length === 1) return items[0];
  const half = Math.ceil(items.length / 2);
  return applied(f, tree(f, items.slice(0, half)), tree(f, items.slice(half)));
}

const each = (list, f) => built("list", partsOf(list, "list").flatMap(f));

const LIBRARY = {
  count: (list) => constant(partsOf(list, "list").length),
  map: (f, list) => each(list, (item) => applied(f, item)),
  filter: (f, list) => each(list, (item) => (plain(applied(f, item), "boolean") ? item : [])),
  filterMap: (f, list) => each(list, (item) => partsOf(applied(f, item), "Some", "None")),
  fold: (f, start, list) => partsOf(list, "list").reduce((state, item) => applied(f, state, item), start),
  reduce: (f, list) => tree(f, partsOf(list, "list")),
  echo: throughJson,
  fail: (message) => {
    throw new Failure(plain(message, "string"));
  },
  refused: () => {
    throw new Failure("refused");
  },
  attempt: (f, argument) => {
    try {
      return built("Some", [applied(f, argument)]);
    } catch (thrown) {
      if (thrown instanceof Failure && thrown.message === "refused") return built("None", []);
      throw thrown;
    }
  },
};

export function jsonOf(value) {
  if (value.is === "constant") return value.value;
  const parts = value.is === "built" ? value.parts.map(jsonOf) : stuck(value);
  const { tag, labels } = value;
  if (tag === "record") return Object.fromEntries(labels.map((label, at) => [label, parts[at]]));
  if (tag === "list" || tag === "pair") return parts;
  if (tag === "Some" || tag === "None") return parts[0] ?? null;
  return parts.length === 0 ? tag.replace("Mark.", "") : { [tag]: parts.length === 1 ? parts[0] : parts };
}
