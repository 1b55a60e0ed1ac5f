// Writes well-typed programs at random. A type is the way it is written: "Num", ["list", item], ["option", item] or
// ["pair", a, b]. Some recursions are wrong on purpose, so that the termination checker is under test too.

const [NUM, BOOL, TEXT, TOPIC, TREE] = ["Num", "Bool", "Text", "Topic", "Tree"];
const list = (item) => ["list", item];
const option = (item) => ["option", item];
const pair = (a, b) => ["pair", a, b];

function written(type) {
  if (typeof type === "string") return type;
  const [a, b] = type.slice(1).map(written);
  return { list: `[${a}]`, option: `(Option ${a})`, pair: `(${a}, ${b})` }[type[0]];
}

/** Binds names as it goes. `depth` is how much more nesting an expression may have. */
class Writer {
  constructor(random, scope, depth, names = { used: 0 }) {
    Object.assign(this, { random, scope, depth, names });
  }

  pick = (options) => options[Math.floor(this.random() * options.length)];
  upTo = (most, least = 0) => least + Math.floor(this.random() * (most - least + 1));
  name = () => `v${this.names.used++}`;
  with = (...bindings) => new Writer(this.random, [...this.scope, ...bindings], this.depth, this.names);
  /** Mostly right, and now and then one of the mistakes. */
  rightOr = (right, ...wrong) => (this.random() < 0.1 ? this.pick(wrong) : right);

  anyType() {
    const plain = () => this.pick([NUM, BOOL, TEXT, TEXT, TOPIC]);
    const held = this.scope.map(([, type]) => type);
    return this.pick([
      plain,
      plain,
      () => this.pick(held),
      () => this.pick([list, option])(plain()),
      () => pair(plain(), plain()),
    ])();
  }

  itemType() {
    const held = this.scope.flatMap(([, type]) => (type[0] === "list" ? [type[1]] : []));
    return held.length > 0 && this.random() < 0.6 ? this.pick(held) : this.anyType();
  }

  /** `body` is given the parameters' names and a writer that knows them. */
  lambda(types, body) {
    const names = types.map(this.name);
    const inner = this.with(...names.map((name, at) => [name, types[at]]));
    return `(λ${names.join(" ")}. ${body(inner, ...names)})`;
  }

  fn = (types, result) =>
    this.lambda(types, (inner) => (this.random() < 0.3 ? `(${ask(inner, result)})` : inner.of(result)));

  of(type) {
    const named = this.scope.filter(([, held]) => written(held) === written(type)).map(([name]) => name);
    if (named.length > 0 && this.random() < (this.depth > 0 ? 0.3 : 0.85)) return this.pick(named.slice(-3));
    const inner = new Writer(this.random, this.scope, this.depth - 1, this.names);
    if (this.depth <= 0) return `(${this.random() < 0.35 ? ask(inner, type) : literal(inner, type)})`;
    const own = BY_TYPE[typeof type === "string" ? type : type[0]];
    const roll = this.random();
    const rule = roll < 0.14 ? ask : this.pick(roll < 0.3 ? LOOPS : roll < 0.54 ? ANY_TYPE : own);
    return `(${rule(inner, type)})`;
  }

  /** A name in scope or a small expression, for a place where the text is written twice or inside quotes. */
  some = () => this.pick(this.scope.slice(-4))[0];
}

function literal(w, type) {
  if (type === NUM) return w.pick(["0", "1", "2", "3", "5", "2.5", "-1", "9"]);
  if (type === BOOL) return w.pick(["true", "false"]);
  if (type === TEXT) return w.pick(['""', '"yes"', '"no"', '"the fee is due"', "truncate 40 doc", "doc"]);
  if (type === TOPIC) return w.pick(["Billing", "Bug", "Late 2"]);
  if (type === TREE) return `Leaf ${w.of(TEXT)}`;
  if (type[0] === "pair") return `${w.of(type[1])}, ${w.of(type[2])}`;
  if (type[0] === "option") return w.random() < 0.3 ? `None : ${written(type)}` : `Some ${w.of(type[1])}`;
  if (w.depth < -1) return `[] : ${written(type)}`;
  return `[${Array.from({ length: w.upTo(3) }, () => w.of(type[1])).join(", ")}] : ${written(type)}`;
}

function ask(w, type) {
  const small = () =>
    w.random() < 0.7 || w.depth < 0 ? w.upTo(4) : `floor (max 0 (min ${w.pick([4, 4, 300])} ${w.of(NUM)}))`;
  const options = [
    type[0] === "list" && w.random() < 0.8 && `${w.pick(["count", "atMost", "atMost"])} = ${small()}`,
    /Text/.test(written(type)) &&
      w.random() < 0.2 &&
      `oneOf = ["yes", "no", ${w.depth > 0 ? `truncate 9 ${w.of(TEXT)}` : '"maybe"'}]`,
    w.random() < 0.15 && `cap = ${w.pick([30, 60, `50 + ${small()}`])}`,
    type === NUM && w.random() < 0.3 && `min = 0, max = ${small()}, whole = true`,
    w.random() < 0.05 && `system = ${w.depth > 0 ? w.of(TEXT) : '"Be brief."'}`,
    w.random() < 0.08 && `role = ${w.depth > 0 ? w.of(TEXT) : '"yes"'}`,
  ].filter(Boolean);
  const prompt = w.depth > 0 && w.random() < 0.4 ? w.of(TEXT) : `"q${w.upTo(99)} {{${w.some()}}}"`;
  const nearlyFull = `(concat (repeat (K - ${w.upTo(40)}) " so") ++ ${prompt})`;
  const roll = w.random();
  const fitted = roll < 0.1 ? `(truncate (K - 5) ${prompt})` : roll < 0.13 ? nearlyFull : prompt;
  return `M ${options.length > 0 ? `{${options.join(", ")}} ` : ""}${fitted} : ${written(type)}`;
}

const binding = (w, bound, body) => {
  const name = w.name();
  return `let ${name} = ${w.of(bound)} in ${body(w.with([name, bound]), name)}`;
};

const ANY_TYPE = [
  (w, t) => `if ${w.of(BOOL)} then ${w.of(t)} else ${w.of(t)}`,
  (w, t) => `if ${w.of(BOOL)} then ${w.of(t)} else ${w.random() < 0.2 ? 'fail "no"' : w.of(t)}`,
  (w, t) => binding(w, w.anyType(), (v) => v.of(t)),
  (w, t) => binding(w, list(w.anyType()), (v) => v.of(t)),
  (w, t) => {
    const [bound, size] = w.pick([
      [NUM, ""],
      [NUM, "1 + "],
      [TEXT, "length "],
      [list(w.itemType()), "count "],
    ]);
    const test = `${w.pick(["<", "<=", ">", ">=", "==", "!="])} ${w.upTo(bound === TEXT ? 40 : 5)}`;
    return binding(w, bound, (v, x) => `if ${size}${x} ${test} then ${v.of(t)} else ${v.of(t)}`);
  },
  (w, t, a = w.anyType(), x = w.name()) =>
    `match ${w.of(option(a))} with | Some ${x} -> ${w.with([x, a]).of(t)} | None -> ${w.of(t)} end`,
  (w, t, x = w.name()) =>
    `match ${w.of(TOPIC)} with | Late ${x} -> ${w.with([x, NUM]).of(t)} | Bug -> ${w.of(t)} | _ -> ${w.of(t)} end`,
  (w, t, a = w.itemType(), x = w.name(), y = w.name()) =>
    `match ${w.of(list(a))} with ${w.pick(["", `| _ :: _ :: [] -> ${w.of(t)}`])} | ${x} :: ${y} -> ${w.with([x, a], [y, list(a)]).of(t)} | [] -> ${w.of(t)} end`,
  (w, t) =>
    `match (${w.of(NUM)}, ${w.of(TEXT)}) with | (0, _) -> ${w.of(t)} | (_, "yes") -> ${w.of(t)} | _ -> ${w.of(t)} end`,
  (w, t, a = w.itemType()) => `fold ${w.fn([t, a], t)} ${w.of(t)} ${w.of(list(a))}`,
  (w, t) => `reduce ${w.fn([t, t], t)} (${w.random() < 0.6 ? `${w.of(t)} :: ` : ""}${w.of(list(t))})`,
  (w, t) => `withDefault ${w.of(t)} ${w.of(option(t))}`,
  (w, t, a = w.anyType()) => w.pick([() => `fst ${w.of(pair(t, a))}`, () => `{a = ${w.of(a)}, b = ${w.of(t)}}.b`])(),
  (w, t, a = w.anyType()) => `(if ${w.of(BOOL)} then ${w.fn([a], t)} else ${w.fn([a], t)}) ${w.of(a)}`,
  (w, t, a = w.anyType(), f = w.name()) =>
    `let ${f} = ${w.fn([a], t)} in if ${w.of(BOOL)} then ${f} ${w.of(a)} else ${f} ${w.of(a)}`,
  (w, t, a = w.itemType()) => `fold (λstate f. f state) ${w.of(t)} (map ${w.fn([a, t], t)} ${w.of(list(a))})`,
  (w, t, a = w.anyType(), x = w.name()) =>
    `match ${w.pick(["attempt", "try"])} ${w.fn([a], t)} ${w.of(a)} with | Ok it -> it | Err (Failed ${x}) -> ${w.with([x, TEXT]).of(t)} | Err _ -> ${w.of(t)} end`,
];

const LOOPS = [
  (w, t) => {
    const again = (n, state) => `(rec (${n} ${w.rightOr("- 1", "+ 1")}) ${state})`;
    const body = (v, n, state) =>
      `if ${n} ${w.rightOr("<= 0", "== -7")} || (M "{{${n}}}") then ${state} else ${v.fn([t, t], t)} ${again(n, state)} ${again(n, state)}`;
    return `Y (λrec. ${w.lambda([NUM, t], body)}) ${w.upTo(3, 1)} ${w.of(t)}`;
  },
  (w, t) =>
    `reduce (λa b. (${ask(w.with(["a", t], ["b", t]), t)})) (${w.of(t)} :: (M {atMost = ${w.upTo(6)}} "?" : ${written(list(t))}))`,
  (w, t, a = w.anyType()) => `attempt (λit. ${w.fn([a], t)} (${ask(w, a)})) 0 |> toOption |> withDefault ${w.of(t)}`,
  (w, t) => {
    const cut = w.pick(["split 2", "split 3", "chunks 20"]);
    const call = w.rightOr("rec", '(λp. rec (p ++ " and so on and on"))', "(λp. rec (M p))");
    const body = (v, x) =>
      `if length ${x} <= ${w.pick([30, 45, "K"])} then ${v.of(t)} else reduce ${v.fn([t, t], t)} (map ${call} (${w.rightOr(cut, "lines")} ${x}))`;
    return `Y (λrec. ${w.lambda([TEXT], body)}) ${w.of(TEXT)}`;
  },
  (w, t) => {
    const body = (v, n, state) => {
      const again = () => `rec (${n} ${w.rightOr(w.pick(["- 1", "- 2"]), "+ 1", "- 0")}) ${v.of(t)}`;
      const step = w.pick([
        again,
        () => `if ${v.of(BOOL)} then ${state} else ${again()}`,
        () => `if ${v.of(BOOL)} then ${again()} else ${again()}`,
        () => `${v.fn([t], t)} (${again()})`,
        () => `${v.fn([t, t], t)} (${again()}) (${again()})`,
      ]);
      return `if ${n} ${w.rightOr("<= 0", "== 0", ">= 9")} then ${state} else ${step()}`;
    };
    return `Y (λrec. ${w.lambda([NUM, t], body)}) (min 4 ${w.of(NUM)}) ${w.of(t)}`;
  },
  (w, t, a = w.itemType(), x = w.name(), rest = w.name()) => {
    const body = (outer, items) => {
      const v = outer.with([x, a], [rest, list(a)]);
      const kept = w.pick([() => rest, () => `(filter ${v.fn([a], BOOL)} ${rest})`, () => `(drop 1 ${rest})`]);
      const again = `rec ${w.rightOr(kept(), items, `(${x} :: ${rest})`)}`;
      const step = w.pick([() => `if ${v.of(BOOL)} then ${v.of(t)} else ${again}`, () => `${v.fn([t], t)} (${again})`]);
      return `match ${items} with | [] -> ${outer.of(t)} | ${x} :: ${rest} -> ${step()} end`;
    };
    return `Y (λrec. ${w.lambda([list(a)], body)}) ${w.of(list(a))}`;
  },
  (w, t, f = w.name()) => {
    const body = (v, state) => `if (${ask(v, BOOL)}) then ${state} else ${w.pick(["", v.fn([t], t)])} (rec ${v.of(t)})`;
    return `partial let ${f} = Y (λrec. ${w.lambda([t], body)}) in ${f} ${w.of(t)}`;
  },
];

const BY_TYPE = {
  Num: [
    (w) => `${w.pick(["min", "max"])} (${ask(w, NUM)}) ${w.of(NUM)}`,
    (w) => `${w.of(NUM)} ${w.pick(["+", "-", "*"])} ${w.of(NUM)}`,
    (w) => `${w.of(NUM)} ${w.pick(["%", "/"])} ${w.upTo(4, 1)}`,
    (w) => `${w.pick(["floor", "abs", "round", "min 3", "max 1"])} ${w.of(NUM)}`,
    (w) => `${w.pick(["length", "charCount"])} ${w.of(TEXT)}`,
    (w) => `count ${w.of(list(w.itemType()))}`,
    (w) => `sum ${w.of(list(NUM))}`,
    (w, _, a = w.itemType()) => `countIf ${w.fn([a], BOOL)} ${w.of(list(a))}`,
  ],
  Bool: [
    (w) => `${w.of(NUM)} ${w.pick(["<", "<=", ">", ">="])} ${w.of(NUM)}`,
    (w, _, a = w.anyType()) => `${w.of(a)} ${w.pick(["==", "!="])} ${w.of(a)}`,
    (w) => `${w.of(BOOL)} ${w.pick(["&&", "||"])} ${w.of(BOOL)}`,
    (w) => `not ${w.of(BOOL)}`,
    (w) => `${w.pick(['contains "fee"', "isBlank", 'startsWith ""'])} ${w.of(TEXT)}`,
    (w) => `length ${w.of(TEXT)} < ${w.upTo(50)}`,
    (w) => `isEmpty ${w.of(list(w.itemType()))}`,
    (w, _, a = w.itemType()) => `${w.pick(["any", "all"])} ${w.fn([a], BOOL)} ${w.of(list(a))}`,
  ],
  Text: [
    (w) => `(λit. if length it ${w.pick(["<", ">"])} ${w.upTo(30)} then it else "") (${ask(w, TEXT)})`,
    (w) => `${w.of(TEXT)} ++ ${w.of(TEXT)}`,
    (w) => `walk ${w.fn([TEXT], TEXT)} ${w.of(TREE)}`,
    (w) => `{{a = ${w.of(TEXT)}} with b = ${w.of(TEXT)}}.b`,
    (w) => `let {a} = {(M ${w.of(TEXT)} : {a : Text}) with n = ${w.of(NUM)}} in a`,
    (w) => `mergeInto ${w.pick([110, 200])} M ${w.fn([TEXT], TEXT)} ${w.of(list(TEXT))}`,
    (w) => binding(w, w.anyType(), (v, x) => `"see {{${x}}} and {{${v.some()}}}"`),
    (w) => binding(w, list(w.anyType()), (_, x) => `"{{${x}}}"`),
    (w) => `${w.pick(["concat", "unlines", 'joinWith ", "', "numbered"])} ${w.of(list(TEXT))}`,
    (w) => `${w.pick(["trim", "upper", "lower", "truncate 12", "peek 4 30"])} ${w.of(TEXT)}`,
    (w) =>
      `merge ${w.pick(["(K - 10)", 110, 200])} ${w.lambda([TEXT], (v, x) => (w.random() < 0.7 ? `M ${x}` : v.of(TEXT)))} ${w.of(list(TEXT))}`,
  ],
  Topic: [literal, (w) => `Late ${w.of(NUM)}`],
  Tree: [literal, (w) => `Node [${w.of(TREE)}, ${w.of(TREE)}]`, (w) => `Node (map Leaf ${w.of(list(TEXT))})`, ask],
  pair: [literal],
  option: [
    literal,
    (w, t) => `${w.pick(["first", "last", "majority", "maximum", `get ${w.of(NUM)}`])} ${w.of(list(t[1]))}`,
    (w, t, a = w.itemType()) => `findFirst ${w.upTo(3, 1)} ${w.fn([a], t)} ${w.of(list(a))}`,
    (w, t) => `find ${w.fn([t[1]], BOOL)} ${w.of(list(t[1]))}`,
    (w, t, a = w.anyType()) => `toOption (attempt ${w.fn([a], t[1])} ${w.of(a)})`,
  ],
  list: [
    (w, t, a = w.itemType()) => `map ${w.fn([a], t[1])} ${w.of(list(a))}`,
    (w, t) =>
      `map ${w.fn([TEXT], t[1])} (${w.pick(["chunks 25", "split 3", "lines", "words"])} ${w.of(TEXT)} |> take 40)`,
    (w, t) =>
      `map ${w.fn([NUM], t[1])} (range 0 ${w.pick([() => 36, () => w.upTo(6), () => `(min 6 ${w.of(NUM)})`])()})`,
    (w, t, a = w.itemType()) => `orSplit (map ${w.fn([a], t[1])}) (take 5 ${w.of(list(a))}) |> filterMap identity`,
    (w, t) => `${w.pick(["fst", "snd"])} (partition ${w.fn([t[1]], BOOL)} ${w.of(t)})`,
    (w, t) => `filter ${w.fn([t[1]], BOOL)} ${w.of(t)}`,
    (w, t, a = w.itemType()) => `filterMap ${w.fn([a], option(t[1]))} ${w.of(list(a))}`,
    (w, t, a = w.itemType()) => `flatMap ${w.fn([a], t)} ${w.of(list(a))}`,
    (w, t) => `${w.pick(["take", "drop"])} ${w.of(NUM)} ${w.of(t)}`,
    (w, t) => `${w.pick(["reverse", "unique", "sort"])} ${w.of(t)}`,
    (w, t) => `${w.pick(["sortBy", "uniqueBy"])} ${w.fn([t[1]], w.anyType())} ${w.of(t)}`,
    (w, t) => w.pick([() => `${w.of(t[1])} :: ${w.of(t)}`, () => `append ${w.of(t)} ${w.of(t)}`])(),
    (w, t, a = w.itemType()) =>
      `map ${w.fn([list(a)], t[1])} (${w.pick(["batch 2", "batch 3", "batchByTokens 60"])} ${w.of(list(a))})`,
    (w, t, a = w.itemType(), b = w.itemType()) =>
      `map ${w.fn([pair(a, b)], t[1])} (${w.pick(["zip", "cross"])} ${w.of(list(a))} (take 4 ${w.of(list(b))}))`,
    (w, t, a = w.itemType()) => `map ${w.fn([pair(a, NUM)], t[1])} (tally ${w.of(list(a))})`,
    (w, t, a = w.itemType()) =>
      `map ${w.fn([pair(BOOL, list(a))], t[1])} (groupBy ${w.fn([a], BOOL)} ${w.of(list(a))})`,
  ],
};

const TREES = [
  "type Tree = Leaf Text | Node [Tree]",
  "let walk f = Y (λrec t. match t with | Leaf s -> f s | Node ts -> concat (map rec ts) end)",
];

export function programFrom(random) {
  let w = new Writer(random, [["doc", TEXT]], 0);
  const steps = Array.from({ length: w.upTo(3, 1) }, (_, at) => {
    const type = w.random() < 0.5 && at === 0 ? list(w.anyType()) : w.anyType();
    const value = new Writer(random, w.scope, w.upTo(3, 1), w.names).of(type);
    w = w.with([`step${at}`, type]);
    return `  let step${at} = ${value} in`;
  });
  const last = `step${steps.length - 1}`;
  const result = w.random() < 0.3 ? `(${last}, M "{{${last}}}")` : last;
  const trees = steps.some((step) => step.includes("walk")) ? TREES : [];
  return ["type Topic = Billing | Bug | Late Num", ...trees, "let main (doc : Text) =", ...steps, `  ${result}`].join(
    "\n",
  );
}
