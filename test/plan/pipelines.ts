// Writes "extract, group, summarise" programs at random. Every stage takes and gives a list of `Item`, so that any may
// follow any other, and each strains the totals that the plan carries through it.

const PRELUDE = `type Item = {name : Text, note : Text, n : Num}
type Tree = Leaf Text | Fork Tree Tree | Node [Tree]
let item text = {name = text, note = text, n = 1}
let leaves = Y (λrec tree. match tree with | Leaf s -> [s] | Fork a b -> append (rec a) (rec b) | Node ts -> flatMap rec ts end)
let sorted = Y (λrec xs.
  match xs with
  | [] -> []
  | p :: rest -> let (hi, lo) = partition (λx. M "{{x.name}} or {{p.name}}?") rest in
    append (rec hi) ({p with note = M p.note} :: rec lo)
  end)`;

export function pipelineFrom(random) {
  const pick = (options) => options[Math.floor(random() * options.length)];
  const oneOf = (makers) => pick(makers)();
  const upTo = (most) => 1 + Math.floor(random() * most);
  const limit = () => pick(["", `{atMost = ${upTo(4)}}`, `{count = ${upTo(2)}}`, "{cap = 70}"]);

  const source = () =>
    oneOf([
      () => `(M ${limit()} doc : [Item])`,
      () => `(chunks 40 doc |> flatMap (λpart. (M ${limit()} part : [Item])))`,
      () =>
        `(chunks 40 doc |> flatMap (λpart. (M ${limit()} part : [Text]) |> map (λt. {name = t, note = part, n = 0})))`,
      () => "(chunks 40 doc |> map (λpart. (M part : Item)))",
      () => "(chunks 40 doc |> map (λpart. item (M part)))",
      () => "(chunks 40 doc |> filterMap (λpart. (M part : Option Item)))",
      () =>
        '(words doc |> take 7 |> indexed |> map (λ(n, w). {name = w, note = concat (repeat (n * n) " so"), n = n}))',
      () => "(let r : {a : [Text], b : [Text], c : Text} = M doc in map item (r.c :: append r.a r.b))",
      () => "((M doc : [{t : Text, ts : [Text]}]) |> flatMap (λr. map (λt. {name = r.t, note = t, n = 2}) r.ts))",
      () => "((M {cap = 30} doc : Tree) |> leaves |> map item)",
      () => "(M {atMost = 3, n = {min = 0, max = 4, whole = true}} doc : [Item])",
    ]);

  const key = () =>
    oneOf([
      () => "(λx. x.name)",
      () => "(λx. x.n)",
      () => "(λx. lower x.name)",
      () => "(λx. (x.name, x.n))",
      () => "(λx. (M x.name : Bool))",
      () => '(λx. (M {oneOf = ["a", "b", "c"]} x.note : Text))',
      () => "(λx. (M {oneOf = labels} x.name : Text))",
      () => '(λx. (M {oneOf = (M {count = 2} "labels" : [Text])} x.name : Text))',
    ]);

  const test = () =>
    pick(["(λx. M x.name)", "(λx. x.n > 1)", `(λx. length x.note < ${upTo(20)})`, '(λx. x.name != "")']);

  const parts = () =>
    oneOf([
      () => `groupBy ${key()} |> map snd`,
      () => `groupBy ${key()} |> sortBy (λ(_, xs). count xs) |> take ${upTo(3)} |> map snd`,
      () => `groupBy ${key()} |> map (λ(k, xs). map (λx. {x with name = "{{k}}"}) xs)`,
      () => `batch ${upTo(3)}`,
      () => `batchByTokens ${pick([30, 90])}`,
      () => `partition ${test()} |> (λ(a, b). [a, b])`,
    ]);

  const stage = (depth) =>
    oneOf([
      () => `filter ${test()}`,
      () =>
        `map (λx. {x with note = "{{x.name}}: {{x.note}} {{${pick(["x.n", "x.name", "x", "truncate 3 x.note"])}}}"})`,
      () =>
        `map (λx. {x with note = ${pick(["M x.note", "upper x.name", "trim x.note", "if M x.name then x.name else x.note"])}})`,
      () => "map (λx. (M x.name : Item))",
      () =>
        `flatMap (λx. ${pick(["[x, x]", "map item (take 3 (words x.note))", "map item (chunks 25 x.note)", "(M {atMost = 2} x.name : [Item])"])})`,
      () =>
        `filterMap (λx. toOption (${pick(["attempt", "try"])} (λy. if M y.name then y else ${pick(["item y.note", 'fail "no"'])}) x))`,
      () => pick(["unique", "uniqueBy (λx. x.name)", "reverse", "sortBy (λx. x.n)", `take ${upTo(4)}`, "drop 1"]),
      () => `(λxs. append xs ${pick(["xs", "(take 1 xs)", source()])})`,
      () =>
        `(λxs. ${pick(["zip xs (reverse xs)", "cross (take 3 xs) xs", "pairs (take 5 xs)"])} |> map (λ(a, b). {a with note = b.note}))`,
      () =>
        `(λxs. match xs with | [] -> ${pick(["[]", '[item "none"]', 'fail "none"'])} | x :: rest -> ${pick(["rest", "x :: rest", "[x]"])} end)`,
      () =>
        `(λxs. if ${pick(['M "?"', `count xs > ${upTo(3)}`])} then xs else ${depth > 0 ? `xs |> ${stage(depth - 1)}` : "[]"})`,
      () => `(λxs. let (a, b) = partition ${test()} xs in append (a |> ${depth > 0 ? stage(depth - 1) : "reverse"}) b)`,
      () => `take 6 |> fold (λall x. if M x.name then ${pick(["x :: all", "append all [x, x]"])} else all) []`,
      () => "take 4 |> sorted",
      () => `${parts()} |> flatMap (λxs. xs |> ${depth > 0 ? stage(depth - 1) : "take 2"})`,
      () => `${parts()} |> map (λxs. item (xs |> ${summary(depth - 1)}))`,
    ]);

  const texts = () => pick(["map (λx. x.note)", 'map (λx. "{{x.name}}: {{x.note}}")', 'map (λx. "{{x}}")']);
  const room = () => pick([60, 130, 400, "(K - 30)"]);

  const summary = (depth) =>
    oneOf([
      () => `${texts()} |> ${pick(["unlines", "numbered", "concat"])} |> M`,
      () => '(λxs. M "{{count xs}} items: {{xs}}")',
      () => `${texts()} |> merge ${room()} M`,
      () => `${texts()} |> mergeInto ${room()} M (λall. M "Report: {{all}}")`,
      () => `${texts()} |> map M |> concat`,
      () => `${texts()} |> unlines |> ${pick(["chunks 30", "split 2"])} |> map M |> concat`,
      () => `${texts()} |> (λts. fold (λa b. M "{{a}} {{b}}") "" (take 5 ts))`,
      () => `${texts()} |> (λts. reduce (λa b. M "{{a}} {{b}}") ("" :: ts))`,
      () => (depth > 0 ? `${stage(depth - 1)} |> ${summary(depth - 1)}` : `${texts()} |> unlines`),
      () => (depth > 0 ? `${parts()} |> map (λxs. xs |> ${summary(depth - 1)}) |> unlines` : `${texts()} |> concat`),
    ]);

  const stages = Array.from({ length: upTo(3) - 1 }, () => ` |> ${stage(1)}`).join("");
  const ending = oneOf([
    () => `${parts()} |> map (λxs. xs |> ${summary(1)})`,
    () => `${parts()} |> map (λxs. xs |> ${summary(1)})`,
    () => summary(1),
    parts,
  ]);
  const body = `${source()}${stages} |> ${ending}`;
  const labels = body.includes("= labels") ? 'let labels : [Text] = M {atMost = 3} "labels" in\n  ' : "";
  const needed = PRELUDE.split(/\n(?=let|type)/).filter(
    (one) => !/^let (leaves|sorted)/.test(one) || body.includes(one.split(" ")[1]),
  );
  return `${needed.join("\n")}\nlet main (doc : Text) =\n  ${labels}${body}`;
}
