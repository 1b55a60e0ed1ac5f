import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { asOneText } from "../../bench/accuracy/case.js";
import { parseFiles } from "../../bench/accuracy/code-facts.js";
import { codeCases } from "../../bench/accuracy/code.js";
import { needleCases } from "../../bench/accuracy/needle.js";
import { KINDS, oolongCases } from "../../bench/accuracy/oolong.js";
import { CONDITIONS, pairCases, pairsMeeting } from "../../bench/accuracy/pairs.js";
import { Random } from "../../bench/accuracy/random.js";
import { drawRows, parseTrec, readTrec, rowsIn, rowsShown } from "../../bench/accuracy/trec.js";
import { countO200k } from "../../src/base/text/counter.js";
import { folderWith } from "../support/command.js";
import { BOOK, TREC, TREC_TSV, TREE } from "./tiny.js";

const tree = await parseFiles(TREE);

const SUPPLIES = {
  needle: (seed: number) => needleCases(BOOK, seed),
  oolong: (seed: number) => oolongCases(TREC, seed),
  pairs: (seed: number) => pairCases(TREC, seed),
  code: (seed: number) => codeCases(tree, seed),
};

describe.each(Object.entries(SUPPLIES))("%s cases", (_, supply) => {
  it("depend on the seed, and not on the cases made before", () => {
    const used = supply(1);
    used(1024, 0);
    expect(JSON.stringify(used(1024, 3))).toBe(JSON.stringify(supply(1)(1024, 3)));
    expect(used(1024, 3)!.input).not.toEqual(supply(2)(1024, 3)!.input);
  });

  it("are a little under their nominal length", () => {
    const tokens = countO200k(asOneText(supply(1)(2048, 0)!.input));
    expect(tokens).toBeGreaterThan(2048 * 0.65);
    expect(tokens).toBeLessThanOrEqual(2048);
  });
});

describe("the needle", () => {
  it("stands once in one line, and ten cases reach every quarter of it", () => {
    const quarters = Array.from({ length: 10 }, (_, index) => {
      const { input, gold } = needleCases(BOOK, 1)(2048, index)!;
      const [before, ...after] = (input as string).split(gold.value as string);
      expect([after.length, (input as string).includes("\n")]).toEqual([1, false]);
      return Math.floor((4 * before!.length) / input.length);
    });
    expect(new Set(quarters).size).toBe(4);
  });
});

describe("TREC", () => {
  it("is read alike as published and as a table", () => {
    const published = TREC_TSV.replace(/^.*\n/, "").replace(/\t(\w+)\t/g, ":$1 ");
    const folder = folderWith({
      "a.label": Buffer.from(`${published}\nLOC:city Where is Århus ?\n`, "latin1"),
      "a.tsv": `\uFEFF${TREC_TSV}\nLOC\tcity\tWhere is Århus ?\n`.replaceAll("\n", "\r\n"),
    });
    for (const name of ["a.label", "a.tsv"])
      expect(readTrec(join(folder, name))).toEqual(new Map([...TREC, ["Where is Århus ?", "location"]]));
    expect(TREC.get("What is thing 40 ?")).toBe("location");
  });

  it("is refused at a line of another form, or with a label missing", () => {
    expect(() => parseTrec(`${TREC_TSV}\nLOC,city,Where?`, "t.tsv")).toThrow("t.tsv:56: expected a TREC class");
    expect(() => parseTrec("LOC:city Where ?", "t")).toThrow('no question with the label "abbreviation"');
  });

  it("gives a context OOLONG's number of records", () => {
    expect([8192, 16384, 32768, 65536, 131072].map(rowsIn)).toEqual([188, 388, 787, 1585, 3182]);
    for (const count of [1, 7, 188]) expect(drawRows(TREC, count, new Random(count))).toHaveLength(count);
  });
});

describe("OOLONG questions", () => {
  it("have the count that the written records give", () => {
    const index = KINDS.findIndex(([name]) => name === "labels/count");
    const { input, question, gold } = oolongCases(TREC, 5)(4096, index)!;
    const label = /label '(.*?)'/.exec(question)![1];
    const texts = (input as string).split("\n").map((line) => line.split(" || Instance: ")[1] ?? "");
    expect(gold.value).toBe(texts.filter((text) => TREC.get(text) === label).length);
  });

  it("never show a record's label", () => {
    const { input } = oolongCases(TREC, 5)(1024, 0)!;
    const records = (input as string).trim().split("\n").slice(2);
    expect(records).toHaveLength(rowsIn(1024));
    for (const line of records)
      expect(line).toMatch(/^Date: \w{3} \d\d, \d{4} \|\| User: \d{5} \|\| Instance: What is thing \d\d \?$/);
  });

  it("are refused when the length has no room for one", () => {
    expect(() => oolongCases(TREC, 1)(64, 1)).toThrow("give a greater length");
  });
});

describe("pairs", () => {
  const rows = (...written: string[]) =>
    rowsShown(
      written
        .map((row) => row.replace(/(.*) (\d+) (\d\d)/, "Date: $1 || User: $2 || Instance: What is thing $3 ?"))
        .join("\n"),
      TREC,
    );

  it("compare dates strictly, and pass a user who has no dated record", () => {
    // 3x is a human being, and 4x a location.
    const some = rows(
      "Jan 06, 2023 1 30",
      "Jan 07, 2023 10 30",
      "Jan 01, 2022 9 40",
      "Jan 07, 2023 4 30",
      "Jan 01, 2023 4 31",
    );
    expect(pairsMeeting(some, CONDITIONS[3]!)).toEqual([[9, 10]]);
  });

  it("match two roles either way round, once", () => {
    // One has an entity (2x) and an abbreviation (0x), and the other has exactly one entity.
    const own = ["1 20", "2 20", "2 00", "3 20", "3 00", "4 20", "4 21"].map((row) => `Jan 01, 2023 ${row}`);
    expect(pairsMeeting(rows(...own), CONDITIONS[10]!).map(String)).toEqual(["1,2", "1,3", "2,3"]);
  });

  it("go through all twenty conditions, each with some pair to find", () => {
    const cases = Array.from({ length: 20 }, (_, index) => pairCases(TREC, 1)(2048, index)!);
    expect(new Set(cases.map(({ question }) => question)).size).toBe(20);
    expect(cases.filter(({ guess }) => guess === 0)).toEqual([]);
  });
});

describe("questions about code", () => {
  const cases = Array.from({ length: 8 }, (_, index) => codeCases(tree, 3)(1024, index)!);

  it("mark the choice that the source bears out", () => {
    for (const { kind, question, gold } of cases) {
      const at = Number(/`\D+(\d+)`/.exec(question)![1]);
      const last = question.includes("`inner") ? `last${at}` : `count${at}`;
      const right = { constant: String(100 + at), file: `lib/part${at}.js`, parameter: last, caller: `outer${at}` }[
        kind
      ];
      expect(question.split("\n")).toContain(`(${gold.value as string}) ${right}`);
      expect(new Set(question.match(/(?<=^\(\w\) ).*/gm)).size).toBe(4);
    }
  });

  it("use each letter equally", () => {
    expect(
      cases
        .map(({ gold }) => gold.value as string)
        .sort()
        .join(""),
    ).toBe("AABBCCDD");
  });

  it("take no call from a comment, and no fact from a file that does not parse", async () => {
    expect(tree[0]!.routines.map(({ calls }) => [...calls.keys()])).toEqual([[], ["inner0"]]);
    expect(await parseFiles([{ path: "a.js", text: "const A = 1\nfunction (" }])).toEqual([]);
  });

  it("never ask about a name that is defined twice", async () => {
    const twice = await parseFiles([...TREE, ...TREE.map(({ path, text }) => ({ path: `copy/${path}`, text }))]);
    expect(() => codeCases(twice, 1)(1024, 0)).toThrow("could not make a question of kind constant");
  });
});
