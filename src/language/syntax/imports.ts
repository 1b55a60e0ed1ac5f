import * as E from "fp-ts/lib/Either.js";
import { error, MOST_REPORTED, type Diagnostic, type SourceFile } from "../../base/diagnostics/diagnostic.js";
import { parseLeniently } from "./parse.js";
import type { DeclarationOf, Module } from "./tree.js";

export interface Found {
  /** The same for every path that leads to one file. */
  readonly identity: string;
  readonly file: SourceFile;
}

/** Gives the file that an import names, or the reason that it cannot be read. */
export type ImportReader = (path: string, importer: SourceFile) => E.Either<string, Found>;

export interface LinkedModule extends Module {
  readonly imports: ReadonlyMap<DeclarationOf<"import">, LinkedModule>;
}

const DEEPEST_IMPORTS = 100;

/** Parses a file and all that it imports. Each module comes after those that it needs, so the entry is last. */
export function loadModules(entry: Found, read: ImportReader): E.Either<Diagnostic[], LinkedModule[]> {
  const { modules, errors } = linkModules(entry, read);
  return errors.length > 0 ? E.left(errors) : E.right(modules);
}

/** The same, for an editor: a module keeps the declarations that did parse, and the imports that could be read. */
export function linkModules(entry: Found, read: ImportReader): { modules: LinkedModule[]; errors: Diagnostic[] } {
  const loaded = new Map<string, LinkedModule>();
  const errors: Diagnostic[] = [];

  function load(found: Found, importers: readonly Found[]): LinkedModule {
    const known = loaded.get(found.identity);
    if (known !== undefined) return known;
    const parsed = parseLeniently(found.file);
    errors.push(...parsed.errors);
    const module = link(parsed.module, [...importers, found]);
    loaded.set(found.identity, module);
    return module;
  }

  function link(module: Module, chain: readonly Found[]): LinkedModule {
    const imports = new Map<DeclarationOf<"import">, LinkedModule>();
    for (const declaration of module.declarations) {
      if (declaration.kind !== "import") continue;
      const { path, span } = declaration;
      const target = read(path, module.file);
      if (E.isLeft(target)) {
        errors.push(error("syntax/import", `cannot import "${path}": ${target.left}`, { span }));
      } else if (chain.some(({ identity }) => identity === target.right.identity)) {
        const circle = [...chain, target.right].map(({ file }) => file.path).join(" → ");
        errors.push(error("syntax/import-cycle", "these files import each other", { span, notes: [circle] }));
      } else if (chain.length >= DEEPEST_IMPORTS) {
        errors.push(error("syntax/too-deep", `imports are nested more than ${DEEPEST_IMPORTS} deep`, { span }));
      } else {
        imports.set(declaration, load(target.right, chain));
      }
    }
    return { ...module, imports };
  }

  load(entry, []);
  return { modules: [...loaded.values()], errors: errors.slice(0, MOST_REPORTED) };
}
