import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CHROMIUM, opened, startBrowser } from "../session/report/browser.js";
import { folderWith, lamrun } from "../support/command.js";
import { serving } from "../tools/cli/serving.js";
import { csvOf, replyTo, ticketsOf, TOPIC } from "./tickets.js";

test.skipIf(!CHROMIUM)("a report plots accuracy against cost, with no label over another", async () => {
  const wrong = { a: [], b: [1, 2, 3, 9], c: [] };
  const { server } = await serving(({ prompt, body }) => replyTo(prompt, wrong[body.model]), {
    models: ["a", "b", "c"],
  });
  const cwd = folderWith({
    "p.lam": `${TOPIC}let main rows = map (λrow. topic row.body) rows`,
    "free.lam": 'let main rows = map (λrow. if contains "refund" row.body then "billing" else "bug") rows',
    "known.csv": csvOf(ticketsOf({ billing: 6, bug: 4, other: 2 })),
  });
  const models = ["a", "b", "c"].flatMap((name) => ["--model", name]);
  const flags = ["--base-url", server.url, ...models, "--price-in=1", "--price-out=2", "--report", "r.html"];
  const { code } = await lamrun(["eval", "p.lam", "free.lam", "-i", "known.csv", "--truth=topic", ...flags], { cwd });
  expect(code).toBe(0);

  const browser = await startBrowser();
  onTestFinished(() => browser.close());
  const { part, troubles } = await opened(browser, join(cwd, "r.html"));
  const plot = part("Accuracy against cost");
  expect(await plot.locator("li").allInnerTexts()).toEqual([
    expect.stringMatching(/^p\.lam with a: 100% \(73\.5% to 100%\), 0\.0\d+ dollars for 1,000 rows$/),
    expect.stringMatching(/^free\.lam: 83\.3%.*, 0 dollars/),
    expect.stringMatching(/^p\.lam with b: 66\.7%/),
    expect.stringMatching(/^p\.lam with c: 100%/),
  ]);
  const boxes = (selector) =>
    plot.locator(selector).evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  const [best, free, poor] = await boxes("circle");
  expect([free.x < best.x, best.y < free.y, free.y < poor.y]).toEqual([true, true, true]);
  const [[frame], texts] = [await boxes("svg"), await boxes("text")];
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  expect(texts.filter((one) => texts.some((other) => other !== one && overlap(one, other)))).toEqual([]);
  expect(texts.filter(({ left, right }) => left < frame.left || right > frame.right)).toEqual([]);
  expect(await part("Comparisons").innerText()).toContain("could be chance");
  expect(await part("Wrong rows").innerText()).toContain("crash number 9");
  expect(troubles).toEqual([]);
});
