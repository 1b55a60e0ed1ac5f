// Random recursions over a tree `tr`, a list of trees `ts` and a record `s`, in the manner of programs.ts.

export const TREE_GRAMMAR = {
  "tree:body": [
    "match tr with | Tip -> 0 | Wrap c -> <tree:call> | Node cs -> <tree:calls> end",
    "match tr with | Wrap c -> <via> <tree:of-c> ts <kept:record> | _ -> 0 end",
    "match tr with | Wrap (Wrap c) -> <via> <tree:of-c> <forest:kept> s | _ -> 0 end",
    "match tr with | Node cs -> <tree:calls> | _ -> 0 end",
    "(let cs = <forest> in <tree:calls>)",
    "(let cs = parts tr in <tree:calls>)",
    "match ts with | [] -> 0 | c :: cs -> rec <tree:any> <forest:of-cs> s + <tree:call> end",
    "match ts with | Node cs :: rest -> rec tr <forest:of-cs> s + rec tr rest <kept:record> | _ -> 0 end",
    "match s with | {tree = Wrap c} -> <via> <tree:any> ts {s with tree = <tree:of-c>} | _ -> 0 end",
    "match (tr, s.tree) with | (Wrap c, other) -> rec other ts {s with tree = <tree:of-c>} | _ -> 0 end",
    "if s.left <compare> <small> then 0 else <via> <tree:any> <forest:kept> <record>",
    "(let {left} = s in if left <= 0 then 0 else <via> <tree:any> ts <record>)",
    "(<tree:body>) + (<tree:body>)",
  ],
  "tree:call": ["<via> c ts s", "<via> <tree:of-c> <forest:kept> <kept:record>", "0"],
  "tree:calls": [
    "sum (<mapper> (λc. <via> <tree:of-c> ts s) <forest:of-cs>)",
    "sum (<mapper> (λc. rec c ts <kept:record>) cs)",
    "fold (λtotal c. total + rec <tree:of-c> ts s) 0 <forest:of-cs>",
    "rec (withDefault <tree:any> (first cs)) ts s",
    "rec (Node <forest:of-cs>) ts s",
    "rec tr <forest:of-cs> s",
    "match <forest:of-cs> with | [] -> 0 | c :: _ -> <tree:call> end",
    "visit (Boxes (λ_. 0) (map (λc. Boxes (λ_. rec <tree:of-c> ts s) []) cs))",
  ],
  "tree:of-c": [
    "c",
    "c",
    "c",
    "c",
    "(Wrap <tree:of-c>)",
    "(Node [<tree:of-c>, Tip])",
    "(Node (parts c))",
    "(grown c)",
    '(if M "?" then c else <tree:any>)',
    "{{tree = <tree:any>} with tree = <tree:of-c>}.tree",
    "{{tree = <tree:any>} with other = c}.tree",
    "<tree:any>",
  ],
  "tree:any": ["tr", "Tip", "s.tree", "(Wrap tr)", "(Node ts)", '(M "tree" : Tree)'],
  "forest:of-cs": [
    "cs",
    "cs",
    "cs",
    "(drop <small> <forest:of-cs>)",
    "(reverse <forest:of-cs>)",
    "(filter (λv. v != Tip) cs)",
    "(sort cs)",
    "(flatMap parts <forest:of-cs>)",
    "(map Wrap cs)",
    "(map grown cs)",
    "(<tree:any> :: cs)",
    "(append cs <forest>)",
  ],
  forest: ["ts", "[tr]", "(parts tr)", "(parts <tree:any>)", "[]"],
  "forest:kept": ["ts", "ts", "(tr :: ts)", "(drop 1 ts)"],
  "kept:record": ["s", "s", "<record>"],
  record: [
    "{s with left = s.left - 1}",
    "{s with left = s.left - 1}",
    "{<record> with tree = <tree:any>}",
    "{<record> with left = s.left}",
    "{s with left = s.left + 1}",
    "{left = s.left - <small>, tree = s.tree}",
    "(lowered <kept:record>)",
    "s",
  ],
};

export const treeProgram = (body) => `
type Boxes a = Boxes a [Boxes a]
let parts tree = match tree with | Tip -> [] | Wrap c -> [c] | Node cs -> cs end
let grown = Y (λgo tree. Wrap (Node (map go (parts tree))))
let visit = Y (λgo (Boxes f more). f 0 + sum (map go more))
let lowered r = {r with left = r.left - 1}
let main = Y (λself depth (tr : Tree) (ts : [Tree]) (s : {left : Num, tree : Tree}).
  let rec = self (depth + 1) in let told : Bool = M "depth {{depth}}" in
  3 + 0 * (${body})) 0 tree (tree :: parts tree) {left = n, tree = tree}`;

export const TREES = [
  "Tip",
  { Wrap: "Tip" },
  { Node: [] },
  { Wrap: { Wrap: { Wrap: "Tip" } } },
  { Node: ["Tip", { Wrap: "Tip" }] },
  { Node: [{ Node: [{ Node: [] }, "Tip"] }, { Wrap: { Node: ["Tip"] } }] },
];
