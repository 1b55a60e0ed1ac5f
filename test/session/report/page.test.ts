import { join, resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { EACH_LINE, numberedLines, serving } from "../../tools/cli/serving.js";
import { folderWith, lamrun } from "../../support/command.js";
import { CHROMIUM, opened, startBrowser } from "./browser.js";

if (!CHROMIUM) process.stderr.write("The report's browser tests are skipped: Chromium is not on the PATH.\n");

test("a report that cannot be written is refused before any call", async () => {
  const { server, flags } = await serving();
  const cwd = folderWith({ "p.lam": EACH_LINE, "a.txt": "a" });
  for (const path of ["absent/r.html", "a.txt"])
    expect((await lamrun(["p.lam", "-i", "a.txt", "--report", path, ...flags], { cwd })).code).toBe(2);
  expect(server.requests).toEqual([]);
});

describe.skipIf(!CHROMIUM)("in a browser", () => {
  let browser;
  beforeAll(async () => (browser = await startBrowser()));
  afterAll(() => browser.close());

  async function reportOf(args, files, reply?, options?) {
    const { flags } = await serving(reply);
    const cwd = folderWith(files);
    const { code } = await lamrun([...args, "--report", "r.html", ...flags], { cwd });
    return { code, ...(await opened(browser, join(cwd, "r.html"), options)) };
  }
  const panelOf = (part) => expect.poll(() => part("Prompt and reply").innerText(), { timeout: 30_000 });
  const PAPER = [resolve("programs/paper.lam"), "-i", resolve("programs/samples/lease.md")];

  test("a run shows its tree, its cost against the plan, and each call by keyboard", async () => {
    const { page, part, troubles } = await reportOf([...PAPER, "--price-in=1", "--price-out=2", "--concurrency=1"], {});
    expect(await part("Plan against actual").innerText()).toMatch(/calls\s+4\s+plan: 4[^]*\$0\.00\d+/);
    expect(await part("Cost by call site").innerText()).toContain("paper.lam:6:10");
    expect(await part("Recursion tree").locator("details details button").count()).toBeGreaterThanOrEqual(4);
    await panelOf(part).toMatch(/Call 1[^]*Lease of a bakery[^]*reply 0/);
    await page.locator("canvas").press("End");
    await panelOf(part).toMatch(/Call 4[^]*The cellar[^]*reply 3/);
    await part("Recursion tree").getByRole("button", { name: "call 2" }).press("Enter");
    await panelOf(part).toContain("Call 2");
    expect(troubles).toEqual([]);
  });

  test("text from users and models stays text, and a citation stands in its source", async () => {
    const markup = '</script><!--<script>document.title="x"</script><img src="x.png">';
    const files = {
      "<b>.txt": `Before it. ${markup} After it.`,
      "p.lam": 'let main doc = let said = M doc in [cite doc said, cite doc "<i>invented</i>"]',
    };
    const { page, part, troubles } = await reportOf(["p.lam", "-i", "<b>.txt"], files, () => markup);
    await panelOf(part).toContain(`Reply\n${markup}`);
    expect(await part("Citations").innerText()).toMatch(
      /<b>\.txt:1\s+Before it\. <\/script>.* After it\.\s+✗ unverified/,
    );
    expect(await page.locator("mark").allInnerTexts()).toEqual([markup, "<i>invented</i>"]);
    expect([await page.locator("img, i").count(), await page.title(), troubles]).toEqual([0, "p.lam · lamrun", []]);
  });

  test("a failed run opens at the call that failed, in the dark too", async () => {
    const reply = ({ prompt }) => (prompt === "line 2" ? { status: 500, body: "out of order" } : "ok");
    const files = { "p.lam": EACH_LINE, "a.txt": numberedLines(4) };
    const args = ["p.lam", "-i", "a.txt", "--retries", "0"];
    const { code, page, part } = await reportOf(args, files, reply, { colorScheme: "dark" });
    expect(code).toBe(4);
    expect(await part("Errors and warnings").innerText()).toContain("error[model/");
    await panelOf(part).toMatch(/Call 3 failed[^]*out of order/);
    expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe("rgb(21, 23, 27)");
  });

  test("a plan shows its levels", async () => {
    const { part, troubles } = await reportOf(["plan", ...PAPER], {});
    expect(await part("Recursion tree").innerText()).toMatch(/level 2\s+4/);
    expect(await part("Plan").innerText()).toMatch(/calls\s+4/);
    expect(troubles).toEqual([]);
  });

  test("the page does not grow with the number of calls", async () => {
    const { page, part } = await reportOf(["p.lam", "-i", "a.txt"], {
      "p.lam": EACH_LINE,
      "a.txt": numberedLines(1000),
    });
    expect(await page.locator("main *").count()).toBeLessThan(400);
    await page.getByRole("searchbox").fill("call 987");
    await part("Calls").getByRole("button", { name: "call 987" }).click();
    await panelOf(part).toContain("line 986");
  });
});
