import { describe, expect, it } from "vitest";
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
    });
  });

  it.each(["The fee is due in June.", "", "..."])("does not verify %j", (quote) => {
    expect(cited(quote)).toMatchObject({ quote, verified: false, line: null });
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
