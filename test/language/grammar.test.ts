import { Lexer } from "chevrotain";
import fc from "fast-check";
import * as E from "fp-ts/lib/Either.js";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LamParser } from "../../grammar/rules.js";
import { MODES } from "../../grammar/tokens.js";
import { compileSource, rendered } from "../support/language.js";
import { casesIn } from "./cases.js";

test("chevrotain finds no ambiguity, left recursion or unreachable token", () => {
  expect(() => new LamParser({ skipValidations: false })).not.toThrow();
  const lexer = new Lexer({ modes: MODES, defaultMode: "code" }, { positionTracking: "onlyOffset" });
  expect(lexer.lexerDefinitionErrors).toEqual([]);
});

const folder = new URL("cases/", import.meta.url);
const sources = readdirSync(folder)
  .sort()
  .flatMap((name) => casesIn(readFileSync(new URL(name, folder), "utf8")).map(({ body }) => body));

const scraps = ' \n\t"\\()[]{},.:|-=λ_MYK1a😀\0\uFEFF'
  .split(/(?:)/u)
  .concat('"""', "{{", "}}", "->", "--|", "::", "\nlet ");
const words = ["in", "end", "match", "with", "if", "else", "type", "param", "partial", "Some"].map(
  (word) => ` ${word} `,
);
const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(4), fc.constantFrom("", ...scraps, ...words));

test("a program that is damaged at random is accepted or gets a located error, never a crash", () => {
  const survives = (original, edits) => {
    const source = edits.reduce((text, [at, cut, scrap]) => {
      const from = at % (text.length + 1);
      return text.slice(0, from) + scrap + text.slice(from + cut);
    }, original);
    const compiled = compileSource(source);
    const { diagnostics } = E.toUnion(compiled);
    expect(E.isRight(compiled) || diagnostics.length > 0).toBe(true);
    for (const { span } of diagnostics) expect(span.start <= span.end && span.end <= span.file.text.length).toBe(true);
    expect(rendered(diagnostics), source).not.toMatch(/undefined|\[object/);
  };
  const numRuns = Number(process.env.PROPERTY_RUNS ?? 2000);
  const original = fc.noBias(fc.constantFrom(...sources));
  fc.assert(fc.property(original, fc.array(edit, { minLength: 1, maxLength: 3 }), survives), { seed: 4, numRuns });
});
