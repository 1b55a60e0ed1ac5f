import { describe, expect, it } from "vitest";
import { asWholeFile } from "../../src/base/text/extent.js";
import { Text } from "../../src/base/text/text.js";
import { valueOf } from "../support/language.js";

const best = (query, texts) =>
  valueOf("param query : Text\nparam texts : [Text]\nlet main = first (rank query texts)", { args: { query, texts } });

const fieldsIn = (input) =>
  valueOf("let main doc = map (λrow. row.fields) (records doc)", { input }).map(Object.fromEntries);

describe("rank", () => {
  it.each([
    ["Who owns the lighthouse?", "Who owns the the the mill?", "A lighthouse stands here."],
    ["red fox", "a fox and a red hen", "a hen and a red fox"],
    ["terminating", "the rent is due", "notice of termination"],
    ["parse date", "function readFile()", "function parseDate()"],
    ["Ou est le cafe ?", "le thé", "LE CAFÉ"],
    ["赤壁之戰是誰贏了", "牆壁是赤色的", "周瑜在赤壁大勝"],
    ["パスワードは何ですか", "ワープロとバス", "新しいパスワードを送る"],
    ["รหัสผ่านคืออะไร", "วันนี้อากาศดี", "รหัสผ่านของฉัน"],
    ["비밀번호가 뭐예요", "오늘 날씨가 좋다", "비밀번호는 1234다"],
    ["Где договор?", "счёт оплачен", "в договоре сказано"],
    ["ما هو الكتاب", "البيت كبير", "الْكِتَاب جديد"],
    ["किताब कहाँ", "पानी ठंडा", "किताब मेज़ पर"],
  ])("puts the text that matches %s first", (query, other, wanted) => {
    expect(best(query, [other, "—", other, wanted, other])).toBe(wanted);
  });

  it("keeps the order when nothing matches, or there is nothing to match", () => {
    expect([best("zebra", ["b", "a"]), best("?", ["", "a"]), best("a", [])]).toEqual(["b", "", null]);
  });
});

describe("mapUntil", () => {
  it("doubles its waves up to the width, and misses no item", () => {
    const tried = (hit) => valueOf(`let main = count (mapUntil 5 (λn. n == ${hit}) identity (range 0 20))`);
    expect([0, 1, 3, 7, 12, 99].map(tried)).toEqual([1, 3, 7, 12, 17, 20]);
  });
});

describe("cite", () => {
  const cited = (quote) =>
    valueOf("param quote : Text\nlet main doc = cite doc quote", {
      input: "One.\nThe fee\nis due in May.",
      args: { quote },
    });

  it("gives the source's own words and the line on which they start", () => {
    expect(cited('"…the FEE is due."')).toEqual({
      quote: "The fee\nis due",
      verified: true,
      file: "input.txt",
      line: 2,
      page: null,
      start: 5,
      end: 19,
      ocr: false,
    });
  });

  it.each(["The fee is due in June.", "", "..."])("does not verify %j", (quote) => {
    expect(cited(quote)).toMatchObject({ quote, verified: false, line: null });
  });
});

describe("a quotation", () => {
  const cited = (text, quote, path = "a.txt") =>
    valueOf("param quote : Text\nlet main doc = citeAll doc quote", {
      input: Text.of(text, { path, line: 1 }),
      args: { quote },
    });

  it.each([
    ["It was signed on June 4,2019 in Oslo.", "signed on June 4"],
    ["Ann,2021-03-09,45,open", "Ann,2021-03-09"],
    ["Ann,12,450,open", "Ann,12"],
    ["The fee is $70^2 a day.", "The fee is $70 a day."],
    ["The fee is $70^2 a day.", "The fee is $70"],
    ["Pay within ~~ten~~ twenty days.", "Pay within twenty days."],
    ["Pay within ~~ten~~ twenty days.", "within ~~ten~~ twenty days"],
    ["The tenant shall keep\n\nPage 3 of 9\n\fthe roof sound.", "shall keep the roof sound"],
    ["It ends on termi-\n\fnation.", "ends on termination"],
    ["9. Law. It is governed\n   ----\nby the laws of Ohio.", "It is governed by the laws of Ohio."],
  ])("is verified in %j", (text, quote) => expect(cited(text, quote)[0].verified).toBe(true));

  it.each([
    ["The cap is $1,000,000 a year.", "The cap is $1,000"],
    ["The cap is $1,000,000, a year.", "000,000"],
    ["Der Zins ist 4,5 Prozent.", "Der Zins ist 4"],
    ["It holds 10^6 units.", "It holds 10 units."],
    ["It holds 10^6 units.", "It holds 10"],
    ["The fee is $70^2 a day.", "The fee is $702"],
    ["You may ~~not~~ sublet.", "may not sublet"],
    ["~~No pets are allowed.~~ Cats are fine.", "No pets are allowed."],
  ])("is not verified in %j", (text, quote) => expect(cited(text, quote)[0].verified).toBe(false));

  it("may end with a cell of a CSV file, but not inside a quoted number", () => {
    const verified = (quote) => cited('n,m\n12,450\n7,"3,000"\n', quote, "a.csv")[0].verified;
    expect([verified("m 12"), verified('7,"3')]).toEqual([true, false]);
  });

  it("has offsets in code points for each place where it stands", () => {
    const spans = cited("😀 No pets. 😀 No pets.", "No pets").map(({ start, end }) => [start, end]);
    expect(spans).toEqual([
      [2, 9],
      [13, 20],
    ]);
  });

  it("is placed in its file across a page break, and says when a page is a scan", () => {
    const pages = [{ page: 1 }, { page: 2 }, { page: 3, isOcr: true as const }];
    const words = ["Lease.\n\n", "Rent is due\n\n", "on Fridays. Thanks."];
    const input = asWholeFile(Text.join(words.map((text, at) => Text.of(text, { path: "a.pdf", ...pages[at] }))));
    const source = 'let main doc = (cite (peek 9 99 doc) "due on Fridays", whereIs (peek 22 99 doc))';
    const [citation, place] = valueOf(source, { input });
    expect(citation).toMatchObject({ page: 2, ocr: true, quote: input.toString().slice(citation.start, citation.end) });
    expect([citation.quote, place]).toEqual(["due\n\non Fridays", "a.pdf, page 3 (OCR)"]);
  });
});

describe("records", () => {
  it("keeps a separator, a second mention of a name and a further line inside a value", () => {
    expect(
      fieldsIn("User: 1 || Text: a || b: c\nUser: 2 || Text: see || User: 9\nand more\nUser: 3 || Text: z"),
    ).toEqual([
      { User: "1", Text: "a || b: c" },
      { User: "2", Text: "see || User: 9\nand more" },
      { User: "3", Text: "z" },
    ]);
  });

  it("finds no fields in prose that has a colon or a table here and there", () => {
    const prose = "Note: it rained, reason: clouds.\n| a |\n|---|\n| 1 |\n" + "The day went on.\n".repeat(9);
    expect(fieldsIn(prose)).toEqual(Array.from({ length: 13 }, () => ({})));
  });
});
