import { packageFile } from "../files/package-files.js";
import { loadLibrary, type Library } from "../language/compile/library.js";
import { SECTIONS } from "../machine/primitives/all.js";
import type { Primitive } from "../machine/primitives/primitive.js";

let standard: Library<Primitive> | undefined;

export function standardLibrary(): Library<Primitive> {
  return (standard ??= loadLibrary(SECTIONS, packageFile));
}
