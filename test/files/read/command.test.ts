import { expect, onTestFinished, test } from "vitest";
import { folderWith, lamrun } from "../../support/command.js";
import { startSimulatedServer } from "../../support/simulated-server.js";
import { at, column, pdfOf } from "./drawn.js";

async function run(program, files, reply, { args = [], stdin = "" } = {}) {
  const server = await startSimulatedServer({ window: 4096, reply });
  onTestFinished(() => server.close());
  const cwd = folderWith({ "main.lam": program, ...files });
  const inputs = Object.keys(files).flatMap((path) => ["--input", path]);
  const model = ["--base-url", server.url, "--model", "simulated"];
  const finished = await lamrun(["main.lam", ...inputs, ...model, ...args], { cwd, stdin });
  return { ...finished, requests: server.requests };
}

test("a page that cannot be read is named by the plan, before anything is spent", async () => {
  const pdf = pdfOf([at(50, 600, "Terms"), { content: "90 0 0 90 0 0 cm /I Do", size: [90, 90] }]);
  const cwd = folderWith({ "main.lam": "let main doc = M doc", "a.pdf": pdf });
  const server = await startSimulatedServer({ window: 4096, reply: () => "" });
  onTestFinished(() => server.close());
  const { code, stderr } = await lamrun(["plan", "main.lam", "--input", "a.pdf", "--base-url", server.url], { cwd });
  expect([code, server.requests.length]).toEqual([0, 0]);
  expect(stderr).toContain("not read: page 2 of a.pdf");
});

test("a file of form feeds and page numbers has no usable text, and costs no call", async () => {
  const { code, stderr, requests } = await run("let main doc = M doc", { "a.txt": "1\f2\f3\f" }, () => "");
  expect([code, requests.length]).toEqual([2, 0]);
  expect(stderr).toContain("no usable text");
});

test("a clause on page 217 is given with its page and words, and an invented quote is not found", async () => {
  const clause = ["Either party may termi-", "nate on 90 days notice."];
  const pages = Array.from({ length: 220 }, (_, n) => column(50, 750, n === 216 ? clause : ["Nothing of note."]));
  const program = `let main doc = (M doc : [Text]) |> map (λquote.
    locate quote doc |> mapOption (λfound. (found, andThen (λo. o.page) (origin found))))`;
  const reply = () => JSON.stringify({ value: ["may terminate on 90 days notice", "may terminate on 30 days notice"] });
  const { json } = await run(program, { "a.pdf": pdfOf(pages) }, reply, { args: ["--json"] });
  expect(json().value).toEqual([["may termi-\nnate on 90 days notice", 217], null]);
});

test.each(["row.body", "row"])("a call on {{%s}} that fails for good names the row", async (shown) => {
  const program = `let main rows = map (λrow. (M "Urgent? {{${shown}}}" : Bool)) rows`;
  const reply = ({ prompt }) => (prompt.includes("odd") ? "perhaps" : '{"value": true}');
  const { code, stderr } = await run(program, { "t.csv": "id,body\n1,fine\n2,odd\n" }, reply);
  expect(code).toBe(4);
  expect(stderr).toContain("t.csv, row 3");
});

test("rows go from standard input to CSV", async () => {
  const cwd = folderWith({ "main.lam": "let main rows = map (λr. {twice = r.n * 2, note = r.note}) rows" });
  const { stdout } = await lamrun(["main.lam", "--input", "-", "--format", "csv"], {
    cwd,
    stdin: "N;Note\r\n1,5;=1+1\r\n",
  });
  expect(stdout).toBe("twice,note\n3,'=1+1\n");
});
