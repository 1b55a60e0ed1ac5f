import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { folderWith, lamrun } from "../../support/command.js";
import { CHROMIUM, opened, startBrowser } from "./browser.js";

const TICKETS = Array.from({ length: 2000 }, (_, at) => `T-${7000 + at},${(at % 40) - 19.5},complaint number ${at}\n`);
const LABELLING = 'let main rows = rows |> map (λr. {r with topic = M {cap = 20} "What is this about?\\n{{r.body}}"})';
const files = () => [{ path: "tickets.csv", text: `id,hours,body\n${TICKETS.join("")}` }];

describe.skipIf(!CHROMIUM)("a report", () => {
  let browser, api;
  beforeAll(async () => {
    browser = await startBrowser();
    // The page's script stands beside the built code.
    api = await import(/* @vite-ignore */ pathToFileURL(join(process.env.LAMRUN_BUILT, "index.js")).href);
  });
  afterAll(() => browser.close());

  /** A simulated model, which reports its usage unless its reply says otherwise. */
  const modelOf = (reply, name = "simulated") => ({
    name,
    window: 8000,
    complete: async ({ prompt }) => ({ usage: { inputTokens: 9, outputTokens: 1 }, ...reply(prompt) }),
  });

  async function written(source, options) {
    const report = join(folderWith(), "r.html");
    await api
      .compile(source)
      .run({ report, cache: false, ...options })
      .catch((thrown) => expect(thrown.name).toBe("LamrunError"));
    return report;
  }

  const soon = (read) => expect.poll(read, { timeout: 30_000 });
  const isInView = (locator) =>
    locator.evaluate((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return top >= -1 && bottom <= innerHeight + 1;
    });

  describe.each([
    ["laptop", { width: 1280, height: 720 }],
    ["phone", { width: 390, height: 800 }],
  ])("on a %s", (_, viewport) => {
    const open = async (source, options) => opened(browser, await written(source, options), { viewport });
    const fits = (page) => page.evaluate("document.documentElement.scrollWidth <= innerWidth");

    test("leads from a row of the answer, an id or an address to its call, and back", async () => {
      const model = modelOf((prompt) => ({ text: prompt.endsWith(" 777") ? "needle" : "hay" }));
      const { page, part, troubles } = await open(LABELLING, { files: files(), model });
      expect([await page.locator("section").first().getAttribute("aria-label"), await fits(page)]).toEqual([
        "Rows",
        true,
      ]);

      const firstRow = () => part("Rows").locator("tbody tr").first().innerText();
      await part("Rows").getByRole("button", { name: "hours" }).click();
      expect(await firstRow()).toMatch(/^T-7000\s+-19\.5/);
      await part("Rows").getByRole("button", { name: "hours" }).click();
      expect(await firstRow()).toMatch(/^T-7039\s+19\.5/);
      await part("Rows").getByRole("searchbox").fill("needle");
      expect(await part("Rows").innerText()).toContain("1 of 2,000 rows");

      await part("Rows").getByRole("button", { name: "call 778" }).click();
      await soon(() => part("Prompt and reply").innerText()).toMatch(/Call 778[^]*row 779[^]*number 777[^]*needle/);
      await soon(() => page.evaluate("document.activeElement.ariaLabel")).toBe("Prompt and reply");
      expect([await isInView(part("Prompt and reply").locator("h2")), page.url().split("#")[1]]).toEqual([
        true,
        "call=778",
      ]);
      for (const view of ["Calls", "Recursion tree"])
        expect(await part(view).locator("[aria-current]").innerText()).toContain("call 778");
      await page.getByRole("button", { name: "Back to where you were" }).click();
      expect(await isInView(part("Rows").locator("tbody tr"))).toBe(true);

      for (const words of ["T-7777", "NEEDLE", "complaint number 777", "call 778", "row 779"]) {
        await part("Calls").getByRole("searchbox").fill("nowhere");
        await soon(() => part("Calls").innerText()).toContain("No call matches");
        await part("Calls").getByRole("searchbox").fill(words);
        await soon(() => part("Calls").innerText()).toMatch(/1 of 2,000 calls\s+call 778[^]*number 777\s+→ needle/);
      }

      await page.goto(page.url().replace("778", "1500"));
      await page.reload();
      await soon(() => part("Prompt and reply").innerText()).toContain("Call 1500");
      await soon(() => isInView(part("Prompt and reply").locator("h2"))).toBe(true);
      expect(troubles).toEqual([]);
    });

    test("wraps an error, and reaches the end of a long transcript", async () => {
      const model = modelOf(() => {
        throw new api.ModelError("refused", "a long reason ".repeat(20));
      });
      const input = [{ body: "one more line\n".repeat(300) }];
      const { page, part } = await open(LABELLING, { input, model });
      const box = part("Errors and warnings").locator("pre");
      expect(await box.evaluate((element) => element.scrollWidth <= element.clientWidth)).toBe(true);
      const end = part("Prompt and reply").locator("pre").last();
      await end.scrollIntoViewIfNeeded();
      expect([await end.innerText(), await isInView(end), await fits(page)]).toEqual([
        expect.stringContaining("a long reason"),
        true,
        true,
      ]);
    });

    test("names each site's model, puts the dearest first, and shows its cost", async () => {
      const source = 'let main = M {role = "final"} (M "cheap")';
      const final = { model: modelOf(() => ({ text: "b" }), "large"), price: { input: 1000, output: 1000 } };
      const options = {
        model: modelOf(() => ({ text: "a" }), "small"),
        price: { input: 1, output: 1 },
        roles: { final },
      };
      const { page, part } = await open(source, options);
      expect(await part("Cost by call site").innerText()).toMatch(/large[^]*\$0\.01\b[^]*small/);
      expect(await page.locator("dl").first().innerText()).toMatch(/models\s+(small, large|large, small)/);
      const { x, width } = await part("Cost by call site").locator("td").nth(3).boundingBox();
      expect(x + width).toBeLessThanOrEqual(viewport.width);
    });

    test("opens a cell's passage, and tells a verified citation from an unverified one", async () => {
      const source = `let main doc =
        let cell column quote = {column = column, value = Some "yes", citations = [cite (truncate 6 doc) quote], note = ""} in
        {cells = [{file = "a.txt", cells = [cell "rent" "The rent is due", cell "pets" "No pets."]}]}`;
      const { page, part } = await open(source, {
        input: `The rent is due monthly.${"\nFiller.".repeat(99)} No pets.`,
      });
      const [good, bad] = [0, 1].map((at) => part("Each file").locator("tbody button").nth(at));
      const colours = await Promise.all([good, bad].map((link) => link.evaluate((one) => getComputedStyle(one).color)));
      expect([await good.innerText(), await bad.innerText(), colours[0] === colours[1]]).toEqual([
        "✓ input.txt:1",
        "✗ unverified",
        false,
      ]);
      await bad.click();
      expect(await page.evaluate("document.activeElement.innerText")).toMatch(
        /not found in the passage that was checked\s+No pets/,
      );
      await good.click();
      expect(await page.evaluate("document.activeElement.innerText")).toMatch(/input\.txt:1\s+The rent is due monthly/);
    });
  });

  test("counts the failures that were caught, and marks their branches", async () => {
    const model = modelOf((prompt) => {
      if (prompt !== "1") throw new api.ModelError("refused", "no");
      return { text: "yes" };
    });
    const { page, part } = await opened(
      browser,
      await written('let main = range 0 3 |> map (attempt (λn. M "{{n}}"))', { model }),
    );
    expect([await page.locator("h1").innerText(), await page.locator("h1 .done").count()]).toEqual([
      "program.lam done, with 2 failures caught",
      0,
    ]);
    expect(await part("Recursion tree").locator("summary").allInnerTexts()).toEqual([
      "map × 3 · 3 calls 2 failed",
      "attempt · 1 call 1 failed",
      "attempt · 1 call",
      "attempt · 1 call 1 failed",
    ]);
  });

  test("says when a run went over its plan, and which tokens are assumed", async () => {
    let requests = 0;
    const model = modelOf(() => ({ text: ++requests === 1 ? "perhaps" : '{"value": true}', usage: undefined }));
    const { part } = await opened(browser, await written('let main : Bool = M "Is it?"', { model }));
    const text = await part("Plan against actual").innerText();
    expect(text).toMatch(/went over its plan in tokens in[^]*1 more request/);
    expect(text).toContain("The tokens and cost of 2 requests are assumed");
  });

  test("of a plan has every line that the terminal has", async () => {
    const cwd = folderWith({ "p.lam": LABELLING, "t.csv": "body\na\nb\n" });
    const { stdout } = await lamrun(["plan", "p.lam", "-i", "t.csv", "--model", "gpt-4o-mini", "--report", "r.html"], {
      cwd,
    });
    const shown = (await (await opened(browser, join(cwd, "r.html"))).page.locator("main").innerText()).replace(
      /\s+/g,
      " ",
    );
    const [table, facts] = stdout.split("\n\n").map((block) => block.trim().split("\n"));
    expect(facts.map((line) => line.split(/ {2,}/)[0])).toEqual(
      expect.arrayContaining(["rounds", "worst case", "assumes"]),
    );
    for (const words of [...facts, ...table.at(-1).split(/ {2,}/).slice(1)])
      expect(shown).toContain(words.replace(/\s+/g, " "));
  });
});
