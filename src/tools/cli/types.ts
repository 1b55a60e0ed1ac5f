import { readFile } from "node:fs/promises";
import { inert } from "../../base/diagnostics/render.js";
import { writeWhole } from "../../files/write/whole-file.js";
import { entryOf } from "../../machine/program/entry.js";
import { compilePath } from "../../session/check.js";
import { declarationsOf } from "../../session/declarations.js";
import { orThrow } from "../../session/errors.js";
import { accepted } from "../../session/program.js";
import { print, say } from "./terminal.js";

/** Writes `PROGRAM.lam.d.ts` beside each program, or with `check` only says which are out of date. */
export async function types(
  paths: readonly string[],
  { check = false }: { readonly check?: boolean },
): Promise<number> {
  let exitCode = 0;
  for (const path of paths) {
    const [target, declarations] = [`${path}.d.ts`, declarationsOf(orThrow(entryOf(accepted(compilePath(path)))))];
    if (!check) {
      orThrow(await writeWhole(target, declarations)());
      await print(`${target}\n`);
    } else if ((await readFile(target, "utf8").catch(() => "")).replaceAll("\r\n", "\n") !== declarations) {
      say(inert(`${target} is out of date; run the command without --check`));
      exitCode = 1;
    }
  }
  return exitCode;
}
