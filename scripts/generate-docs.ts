// Writes docs/library.md from the library's doc lines, and the grammar in docs/language.md from the parser.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { ebnf } from "../grammar/ebnf.js";
import type { TypeName } from "../src/language/types/scope.js";
import { typePrinter } from "../src/language/types/show.js";
import type { Global } from "../src/language/types/term.js";
import { variablesOf } from "../src/language/types/type.js";
import { standardLibrary } from "../src/session/standard-library.js";

const INTRODUCTION = `<!-- Written by scripts/generate-docs.ts. Change the doc lines in stdlib/ or src/machine/primitives/, then run it. -->

# The library

Every program can use these names with no import, and may define its own over them. Data comes last, so each function
fits a pipe. The tests run every example, and each is \`true\`. *Data* is any type with no function in it.
[The language](language.md) has the operators, \`M\`, \`Y\` and \`K\`.`;

const titled = (name: string): string => name.replace(/^./, (letter) => letter.toUpperCase());

function libraryPage(): string {
  const { sections, scope } = standardLibrary();
  const index = [...sections].map(
    ([name, entries]) => `| [${titled(name)}](#${name}) | ${entries.map((entry) => `\`${entry.name}\``).join(", ")} |`,
  );
  return `${[
    INTRODUCTION,
    ["| Section | Names |", "|---|---|", ...index].join("\n"),
    "## Types",
    ["| Type | Meaning |", "|---|---|", ...[...scope.types.own].map(([name, type]) => typeRow(name, type))].join("\n"),
    ...[...sections].flatMap(([name, entries]) => [`## ${titled(name)}`, ...entries.map(entryOf)]),
  ].join("\n\n")}\n`;
}

function typeRow(name: string, { parameters, body, doc }: TypeName): string {
  const show = typePrinter();
  const head = [name, ...parameters.map(show)].join(" ");
  const own = body.kind === "named" && body.definition.name === name ? body.definition : undefined;
  const alternatives = own?.constructors.map((tag) =>
    show({ kind: "named", definition: { ...tag.owner, name: tag.name }, items: tag.items }),
  ) ?? [show(body)];
  const written = alternatives.length === 0 ? head : `${head} = ${alternatives.join(" \\| ")}`;
  return `| \`${written}\` | ${(doc ?? own?.doc ?? "").replaceAll("\n", " ")} |`;
}

function entryOf({ name, doc, scheme: { type } }: Global): string {
  const show = typePrinter();
  const signature = `${name} : ${show(type)}`;
  const data = [...variablesOf(type)].filter(({ demand }) => demand !== "none").map(show);
  const lines = doc.split("\n");
  const examples = lines.filter((line) => line.startsWith(">")).map((line) => line.slice(1).trim());
  return [
    `### \`${name}\``,
    lines.filter((line) => !line.startsWith(">")).join("\n"),
    ["```", signature + (data.length > 0 ? `   -- ${data.join(", ")}: data` : ""), "", ...examples, "```"].join("\n"),
  ].join("\n\n");
}

/** Each generated page as it should be, by its file. */
export function generatedPages(): Map<string, string> {
  const fileOf = (name: string): string => fileURLToPath(new URL(`../docs/${name}`, import.meta.url));
  const language = readFileSync(fileOf("language.md"), "utf8");
  return new Map([
    [fileOf("library.md"), libraryPage()],
    [fileOf("language.md"), language.replace(/(?<=```ebnf\n)[^`]*/, () => `${ebnf()}\n`)],
  ]);
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const [file, page] of generatedPages()) writeFileSync(file, page);
