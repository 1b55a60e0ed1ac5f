import fc from "fast-check";
import { TREE_GRAMMAR, treeProgram, TREES } from "./tree-programs.js";

// Random recursions over a text `t`, a list `xs` and numbers `n` and `m`. Most can loop, and many only just.
// Each call tells the model its depth, which is how a test sees a chain of calls go on.
// Each gives 3, so that a result which is fed back in is no smaller than most arguments.
// `K` is their one setting, and is larger than every constant, so none may fail at run time for a setting's sake.
// A call that keeps `n` makes it a setting too, so as a size or a threshold it is held to 1 or more.

export const ROOM = 8;

const PRELUDE = `
type Tree = Tip | Wrap Tree | Node [Tree]
let twice f = Y (λgo left x. if left <= 0 then x else go (left - 1) (f x))
let eager f = let early = f 1 in Y (λgo left. if left <= 0 then early else go (left - 1))
let each f = Y (λgo items. match items with | [] -> [] | item :: rest -> f item :: go rest end)
let rounds f = Y (λgo left. if left <= 0 then 0 else f (λk. k) + go (left - 1))
`;

const GRAMMAR = {
  ...TREE_GRAMMAR,
  body: [
    "if <guard> then <call> else 0",
    "if <stop> then 0 else <call>",
    "if <stop> then 0 else <call>",
    "if <stop> then 0 else <call> + <call>",
    "if <stop> then 0 else <body>",
    "if <stop> then 0 else if <guard> then <call> else <call>",
    "if <stop> then 0 else <pieces>",
    "match xs with | [] -> 0 | x :: xs2 -> <call:tail> end",
  ],
  // The guard and the call are about the same argument, so these are right or one slip from it.
  fitting: [
    "if n <compare> <small> then 0 else <via> t xs <step> m",
    "if n <= <small> then 0 else <call:number>",
    "if n <= 0 then 0 else <call:number> + <call>",
    "if n >= <limit> then 0 else <via> <kept:text> <kept:list> (n + 1) <other>",
    "if <apart> then 0 else rec t xs <middle> m + rec t xs n <middle>",
    "if <apart> then 0 else rec t xs <step> <other>",
    "if n <= 0 || m <= 0 then 0 else rec t xs <step> <other> + rec t xs <step> <other>",
    "(let s = ask 0 in if n <= 0 || s <= 0 then 0 else rec t xs (n - <stride>) m)",
    "if count xs <= <small> then 0 else <via> t <list> n m",
    "if count xs <= <small> then 0 else sum (<mapper> (λb. rec t b n m) <lists>)",
    "if length t <= <threshold> then 0 else <pieces>",
    "if <stop> then 0 else sum (map (λp. rec p xs n m) (split 2 t))",
    "if length t <= <threshold> then 0 else sum (map (λp. rec p xs n m) (chunks <cut> t))",
    "if charCount t <= <small> then 0 else <via> <text> xs n m",
    "(let ps = <texts> in if count ps <= <small> then 0 else sum (map (λp. rec p xs n m) ps))",
    "(let a = <list> in if count a <compare> count xs then rec t a n m else 0)",
    "if <guard> then <fitting> else <fitting>",
    "(<fitting>) + (<fitting>)",
  ],
  apart: ["n >= m", "n > m", "m - n <= 1", "m - n < 2"],
  stride: ["s", "m", "1", "(max 1 s)"],
  "kept:text": ["t", "t", '(t ++ " a")'],
  "kept:list": ["xs", "xs", "(1 :: xs)"],
  // A call that changes nothing is accepted only if the proof finds that no run reaches it.
  claim: [
    "if <size> <compare> <size> then <same> else 0",
    "if <guard> && <guard> then <same> else 0",
    "if <guard> || <guard> then 0 else <same>",
    "let a = <list> in if count a <compare> <count> then <same> else 0",
    "let a = <text> in if charCount a <compare> <chars> then <same> else 0",
    "let a = <number> in if a <compare> <number> then <same> else 0",
    "let ps = <texts> in if count ps <compare> <chars> then <same> else 0",
    "let ps = <texts> in sum (map (λp. if <piece> <compare> <whole> then <same> else 0) ps)",
    "let bs = <lists> in sum (map (λb. if count b + <small> <compare> <count> then <same> else 0) bs)",
    "sum (map (λx. if x <compare> <number> then <same> else 0) <list>)",
  ],
  piece: ["charCount p", "length p", "charCount p + count ps", "charCount p + 1"],
  whole: ["charCount t", "length t", "charCount t + 1", "<small>"],
  same: ["<via> t xs n m"],
  call: [
    "<via> t xs <step> m",
    "<via> t xs <step> m",
    "<via> t xs <step> <other>",
    "<via> t xs n <other>",
    "<via> t <list> n m",
    "<via> t <list> n m",
    "<via> <text> xs n m",
    "<via> <text> <list> <number> <other>",
    "<pieces>",
    "sum (<mapper> (λb. rec t b n m) <lists>)",
    "<call:number>",
  ],
  "call:number": [
    "<via> t xs <step> m",
    "sum (<mapper> (λk. rec t xs k m) <list>)",
    "twice (λk. rec t xs k m) 2 <step>",
    "(let unused = eager (λk. rec t xs <step> m) in 0)",
    "rounds (λf. rec t xs (f <step>) m) 1",
    "reduce (λa b. rec t xs a m) [<step>, <step>, <step>]",
    "(fold (λf x. λk. rec t xs k m) identity [1]) <step>",
    "(Y (λgo left ks. if left <= 0 then sum (map (λk. rec t xs k m) ks) else go (left - 1) <ks>)) 1 [<step>]",
  ],
  ks: ["ks", "(drop 1 ks)", "(n :: ks)", "[n]"],
  "call:tail": ["<via> t xs2 <number> m", "<via> t (x :: drop <small> xs2) n m", "<via> t xs <step> m", "<call>"],
  pieces: ["sum (<mapper> (λp. <via> <piece:arg> xs <kept> m) <texts>)"],
  "piece:arg": ["p", "p", "p", "(trim p)", "(p ++ p)", '(p ++ " a")', "t", "(M p)"],
  kept: ["n", "n", "<step>"],
  mapper: ["map", "map", "each", "(λf. flatMap (λv. [f v]))", "(λf. filterMap (λv. Some (f v)))"],
  via: [
    "rec",
    "rec",
    "rec",
    "{go = rec}.go",
    "(fst (rec, 0))",
    "(withDefault rec (first [rec]))",
    "(twice identity 1 rec)",
  ],
  stop: [
    "n <= <small>",
    "n < <small>",
    "max 1 n >= count xs",
    "n >= K",
    "n >= m",
    "m - n <= 1",
    "count xs <= <small>",
    "length t <= <threshold>",
    "length t <= K",
    "<guard>",
  ],
  limit: ["<small>", "K", "count xs", "charCount t", "<size>", "sum (map ask [1])"],
  threshold: ["<small>", "K"],
  guard: [
    "n <compare> <number>",
    "<number> <compare> m",
    "count xs <compare> <small>",
    "count <list> <compare> <count>",
    "length t <compare> <threshold>",
    'length "a {{t}}" <compare> K',
    "charCount t <compare> <small>",
    't != ""',
    "isEmpty xs",
    '(M "?" : Bool)',
    "not (<guard>)",
    "(<guard> && <guard>)",
    "(<guard> || <guard>)",
  ],
  compare: ["<", "<=", ">", ">=", "<", ">", "==", "!="],
  small: ["0", "1", "1", "2", "3"],
  size: ["<number>", "<count>", "<chars>"],
  count: ["count xs", "count xs", "count xs - 1", "count xs / 2", "<small>", "count <list>"],
  chars: ["charCount t", "charCount t", "charCount t - 1", "length t", "<small>", "charCount <text>"],
  step: ["(n - 1)", "(n - 1)", "(n + 1)", "(n / 2)", "(floor (n / 2))", "(n - m)", "<middle>", "<number>"],
  other: ["m", "(m - 1)", "(m + 1)", "(m / 2)", "n", "<middle>"],
  middle: ["(floor ((n + m) / 2))", "(floor ((n + m) / 2) + 1)", "(ceil ((n + m) / 2))"],
  number: [
    "n",
    "m",
    "<small>",
    "(n - <small>)",
    "(n + 0.5)",
    "(0 - n)",
    "(floor <number>)",
    "(ceil <number>)",
    "(<number> % 3)",
    "(<number> / 2)",
    "(min <number> <number>)",
    "(max <number> <number>)",
    "(abs n)",
    "(ask 0)",
  ],
  amount: ["<small>", "<small>", "K", "(count xs / 2)", "(count xs - 1)", "(max 1 n)"],
  list: [
    "xs",
    "(drop <amount> xs)",
    "(take <amount> xs)",
    "(drop <amount> <list>)",
    "(take <amount> <list>)",
    "(filter (λv. v > 1) <list>)",
    "(filterMap (λv. if v > 1 then Some v else None) xs)",
    "(map (λv. v + 1) <list>)",
    "(reverse <list>)",
    "(sort xs)",
    "(unique xs)",
    "(1 :: <list>)",
    "(append <list> <list>)",
    "(map sum <lists>)",
    "(flatMap (take <small>) <lists>)",
    "(zipWith (+) xs <list>)",
    "(range 0 <amount>)",
    "(range n m)",
    "[n - 1, m]",
  ],
  lists: [
    "(batch <small> xs)",
    "(batch (count xs / 2) xs)",
    "(batchByTokens K xs)",
    "(map snd (groupBy identity xs))",
    "[<list>, <list>]",
  ],
  position: ["<small>", "(charCount t)", "(charCount t / 2)", "(charCount t - 1)"],
  text: [
    "t",
    "(trim <text>)",
    "(peek <position> <position> t)",
    "(peek <position> (charCount t) <text>)",
    "(truncate <cut> t)",
    "(<text> ++ <text>)",
    "(joinWith <glue> <texts>)",
    "(joinWith <glue> (drop <small> <texts>))",
    '(withDefault "" (first <texts>))',
    "(M t)",
  ],
  glue: ['""', '" "', '"  "'],
  cut: ["1", "2", "3", "K", "(K * 2)", "(length t / 2)"],
  texts: [
    "(split <cut> t)",
    "(split 2 t)",
    "(split 2 <text>)",
    "(chunks <cut> t)",
    "(lines t)",
    "(words t)",
    '(splitOn " " t)',
    "(paragraphs t)",
    "(sections t)",
    "(filter (λv. length v > 1) <texts>)",
    "(t :: <texts>)",
  ],
};

const DEEPEST = 5;

/** Each choice picks an alternative. When they run out, or the text is deep, the plainest is taken. */
function expanded(start, choices) {
  let next = 0;
  const expand = (text, depth) =>
    text.replace(/<([a-z:-]+)>/g, (_, name) => {
      const options = GRAMMAR[name];
      const isLeaf = options.every((option) => !/<[a-z]/.test(option));
      return expand(options[depth > DEEPEST && !isLeaf ? 0 : (choices[next++] ?? 0) % options.length], depth + 1);
    });
  return expand(start, 0);
}

// The start is written out, since whether it is whole matters to the proof.
const STARTS = ["n m", "n m", "(floor n) (floor m)"];

const plainProgram = (body, start) => `
let main = Y (λself depth (t : Text) (xs : [Num]) (n : Num) (m : Num).
  let rec = self (depth + 1) in let told : Bool = M "depth {{depth}}" in
  let ask _ : Num = M "number at {{depth}}" in
  3 + 0 * (${body})) 0 t xs ${start}`;

export const programs = fc
  .tuple(
    fc.noBias(fc.constantFrom("<body>", "<fitting>", "<fitting>", "<claim>", "<tree:body>", "<tree:body>")),
    fc.constantFrom(...STARTS),
    fc.array(fc.noBias(fc.nat(9_999)), { minLength: 60, maxLength: 60 }),
  )
  .map(
    ([kind, start, choices]) => `${PRELUDE}
param t : Text
param xs : [Num]
param n : Num
param m : Num
param tree : Tree
${kind === "<tree:body>" ? treeProgram(expanded(kind, choices)) : plainProgram(expanded(kind, choices), start)}`,
  );

const TEXTS = ["", "a", " ", "a b", "\n", "a\n", "aaaaaaaa", "a b c d e f g h i j", "# A\nb\n\n# C\nd e"];
const LISTS = [[], [1], [2, 2], [3, 1, 2], [2, 2, 2, 2], [0, 1, 2, 3, 4]];
const NUMBERS = [0, 1, 2, 3, 4, -1, -2, 0.5, 1.25, -0.75, 2.5];

export const inputs = fc.noBias(
  fc.record({
    args: fc.record({
      t: fc.constantFrom(...TEXTS),
      xs: fc.constantFrom(...LISTS),
      n: fc.constantFrom(...NUMBERS),
      m: fc.constantFrom(...NUMBERS),
      tree: fc.constantFrom(...TREES),
    }),
    verdicts: fc.constantFrom([true], [false], [true, false]),
    numbers: fc.constantFrom("rising", "halving", "zero"),
  }),
);
