import { packageFile } from "../files/package-files.js";
import { loadLibrary, type Library } from "../language/compile/library.js";
import { SECTIONS } from "../machine/primitives/all.js";
import type { Primitive } from "../machine/primitives/primitive.js";
import { TABLE_PRIMITIVES } from "./table-primitives.js";

let standard: Library<Primitive> | undefined;

/** The machine's own primitives, then those that need SQLite or the readers of tables. */
export function standardLibrary(): Library<Primitive> {
  return (standard ??= loadLibrary(new Map([...SECTIONS, ["tables", TABLE_PRIMITIVES]]), packageFile));
}
