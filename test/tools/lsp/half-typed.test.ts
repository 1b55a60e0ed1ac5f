import fc from "fast-check";
import * as E from "fp-ts/lib/Either.js";
import { expect, test } from "vitest";
import { analyse } from "../../../src/tools/editor/analysis.js";
import { completionsAt } from "../../../src/tools/editor/completion.js";
import { mentionAt } from "../../../src/tools/editor/meaning-at.js";
import { sourceFile } from "../../../src/language/syntax/parse.js";
import { programs } from "../../language/format/programs.js";

const found = (text) => ({ identity: "a.lam", file: sourceFile("a.lam", text) });
const noImports = () => E.left("there is no such file");

const HEAD = "let main (doc : Text) =";
const BODY = `
  let read part : Option Text = M {cap = 50, role = "a"} """
    {{part}} \\n {{ {a = 1}.a }}
    """ in
  let (n, _) = (-1.5, [(+), λx y. x]) in
  match chunks 2000 doc |> filterMap read with
  | [] -> if n > 0 && true then "none: {{n}}" else ("" : Text)
  | first :: _ -> first -- enough
  end`;

test("at every key of a definition, its parameter has a type", () => {
  for (let length = 0; length <= BODY.length; length++) {
    const text = `${HEAD}${BODY.slice(0, length)}`;
    const mention = mentionAt(analyse(found(text), noImports), HEAD.indexOf("doc"));
    expect(mention?.meaning.signature(), text).toBe("doc : Text");
  }
});

test("in any program cut anywhere, a hover lies in the text and a completion starts at or before the cursor", () => {
  const holds = (program, cut, at) => {
    const text = program.slice(0, cut % (program.length + 1));
    const offset = at % (text.length + 1);
    const mention = mentionAt(analyse(found(text), noImports), offset);
    expect(mention?.span.end ?? 0).toBeLessThanOrEqual(text.length);
    expect(completionsAt(found(text), noImports, offset).start).toBeLessThanOrEqual(offset);
  };
  fc.assert(fc.property(programs, fc.nat(), fc.nat(), holds), { seed: 5, numRuns: 100 });
});
