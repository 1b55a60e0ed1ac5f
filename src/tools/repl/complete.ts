import { readdirSync } from "node:fs";
import * as E from "fp-ts/lib/Either.js";
import { readImport } from "../../files/source-files.js";
import { completionsAt } from "../editor/completion.js";
import { commandIn, COMMANDS, pathOf } from "./commands.js";
import { entryFile, type Definitions } from "./definitions.js";
import { AS_IT, isExpression } from "./entries.js";

/** The candidates, and the part of the line that each would replace. */
export type Completed = [candidates: string[], typed: string];

const startingWith = (typed: string, names: readonly string[]): Completed => [
  names.filter((name) => name.startsWith(typed)).sort(),
  typed,
];

/** `entry` is all that has been typed of an entry, up to the cursor. */
export function complete(entry: string, definitions: Definitions): Completed {
  if (/^\s*:\S*$/.test(entry)) return startingWith(entry.trim(), [...COMMANDS.keys()]);
  const command = commandIn(entry);
  const text = command?.argument ?? entry;
  const takes = command && COMMANDS.get(command.name)?.takes;
  if (takes === "FILE") return paths(text);
  if (takes === "PATH…") return paths(text.replace(/^(?:.*\s)?[\p{L}\p{N}_']+=/u, ""));
  const { file, identity } = entryFile(isExpression(text) || text.trim() === "" ? AS_IT + text : text);
  const { start, meanings } = completionsAt(
    { file, identity },
    readImport,
    file.text.length,
    definitions.library().scope,
  );
  return startingWith(
    file.text.slice(start),
    meanings.map(({ name }) => name),
  );
}

function paths(written: string): Completed {
  const folder = written.slice(0, written.lastIndexOf("/") + 1);
  const listing = E.tryCatch(() => readdirSync(pathOf(folder) || ".", { withFileTypes: true }), String);
  const names = E.isRight(listing) ? listing.right.map((one) => one.name + (one.isDirectory() ? "/" : "")) : [];
  return startingWith(written.slice(folder.length), names);
}
