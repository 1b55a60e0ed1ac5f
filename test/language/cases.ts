import * as E from "fp-ts/lib/Either.js";
import { entryOf } from "../../src/machine/program/entry.js";
import { Text } from "../../src/base/text/text.js";
import { asOneInput } from "../../src/machine/program/inputs.js";
import { bindParams } from "../../src/machine/program/params.js";
import { runJob } from "../../src/run/run-job.js";
import { showValue } from "../../src/machine/trace/show-value.js";
import { showType } from "../../src/language/types/show.js";
import { compileSource, jobOf, rendered } from "../support/language.js";

// A file under cases/ holds many programs. Each starts at `-- # what it shows`, and ends with `-->` lines that say
// all that happens: its errors and warnings, its types, the prompts that it sends and its value. In between:
//
//   -- input: "text"        the input, as JSON; several are an object, by name
//   -- args: {"n": 1}       the params, as JSON
//   -- reply: text          the simulated model's next reply; one that ends in `…` is cut off
//   -- file: other.lam      what follows is a file that can be imported

export function casesIn(text) {
  return text
    .split(/^-- # /m)
    .slice(1)
    .map((section) => {
      const [name, ...lines] = section.trimEnd().split("\n");
      const isExpected = (line) => line.startsWith("-->");
      return {
        name,
        body: lines.filter((line) => !isExpected(line)).join("\n"),
        expected: lines
          .filter(isExpected)
          .map((line) => line.slice(4))
          .join("\n"),
      };
    });
}

export function written({ name, body, expected }) {
  return [`-- # ${name}`, body, ...expected.split("\n").map((line) => `--> ${line}`.trimEnd()), ""].join("\n");
}

export async function outcomeOf(body) {
  const given = (name) => [...body.matchAll(new RegExp(`^-- ${name}: ?(.*)`, "gm"))].map((match) => match[1]);
  const [source, ...rest] = body.replace(/\n-- (input|args|reply):.*/g, "").split(/\n-- file: (.*)\n/);
  const files = Object.fromEntries(rest.flatMap((path, at) => (at % 2 === 0 ? [[path, rest[at + 1]]] : [])));
  const compiled = compileSource(source, files);
  if (E.isLeft(compiled)) return rendered(compiled.left.diagnostics);

  const { own, diagnostics } = compiled.right;
  const lines = [...diagnostics.map(rendered), ...own.map(({ name, scheme }) => `${name} : ${showType(scheme.type)}`)];
  const [[input], [args = {}]] = ["input", "args"].map((name) => given(name).map((json) => JSON.parse(json)));
  if (own.some(({ name }) => name === "main"))
    lines.push(...(await run(compiled.right, source, { input, args, files }, given("reply"))));
  return lines.join("\n");
}

async function run(compiled, source, options, replies) {
  const entry = entryOf(compiled);
  if (E.isLeft(entry)) return [rendered(entry.left)];
  const { inputs } = entry.right;
  if (inputs.length > 0 && options.input === undefined) return [];
  if (inputs.length > 1) options.input = asOneInput(inputs.map(({ name }) => Text.of(options.input[name])));
  const params = bindParams(entry.right, options.args);
  if (E.isLeft(params)) return [rendered(params.left)];

  const asked = [];
  const complete = async ({ prompt, schema }) => {
    const [question, shape] = prompt.split("\n\nReply with JSON only, in this shape:\n");
    asked.push(`asked ${JSON.stringify(question)}${schema ? ` for ${shape.split("\n")[0]}` : ""}`);
    const text = replies.shift() ?? "no reply was given";
    return { text, cutOff: text.endsWith("…") };
  };
  const { result } = await runJob(jobOf(source, { ...options, model: { complete } }), { concurrency: 1 });
  return [...asked, E.isRight(result) ? `= ${showValue(result.right)}` : rendered(result.left)];
}
