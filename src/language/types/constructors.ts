import { error, type Span } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { didYouMean, listed, quoted } from "../../base/diagnostics/wording.js";
import type { ConstructorName, Named } from "../syntax/tree.js";
import type { PatternContext } from "./pattern-context.js";
import type { Scope } from "./scope.js";
import { named, resolved, uncurried, variable, type Constructor, type Named as NamedType, type Type } from "./type.js";

type Written = ConstructorName & { readonly span: Span };

export interface Use {
  /** The constructor's own type here, or its variant's, as far as that is known. */
  readonly type: Type;
  /** The other types that `choose` constrains. */
  readonly held?: readonly Type[];
  readonly choose: (tag: Constructor) => void;
}

/**
 * Finds which constructor a name means. It is the one of the type that is needed, if that is known already, and
 * otherwise the nearest in scope. Among several that are equally near, the choice waits for the type.
 */
export function findConstructor(
  written: Written,
  { type, held = [], choose }: Use,
  { scope, pending, observer }: PatternContext,
): void {
  const groups = written.owner ? [[ownedBy(written.owner, written, scope)]] : scope.constructors.meanings(written.name);
  const nearest = groups[0] ?? [unknown(written, scope)];
  const attempt = (): boolean => {
    const { result } = uncurried(type);
    if (result.kind === "variable" && nearest.length > 1) return false;
    const needed = groups.flat().find(({ owner }) => result.kind === "named" && result.definition === owner);
    const tag = needed ?? present(nearest[0]);
    observer?.tag(written.span, tag);
    choose(tag);
    return true;
  };
  if (!attempt()) pending.add({ types: [type, ...held], attempt, giveUp: () => ambiguous(written, nearest) });
}

export function variantOf({ owner }: Constructor, level: number): NamedType {
  return named(owner, ...owner.parameters.map(() => variable(level)));
}

function ownedBy(owner: Named, { name, span }: Written, scope: Scope): Constructor {
  const type = resolved(scope.types.require(owner, "type").body);
  const all = type.kind === "named" ? type.definition.constructors : [];
  const tag = all.find((one) => one.name === name);
  if (tag !== undefined) return tag;
  const names = all.map((one) => one.name);
  const known = names.length === 0 ? "it is not a variant" : `it has ${listed(names.map(quoted), "and")}`;
  const details = { span, hint: didYouMean(name, names) ?? known };
  throw new Fault(error("type/unknown-constructor", `\`${owner.name}\` has no constructor \`${name}\``, details));
}

const CONSTRUCTORS_ELSEWHERE = new Map(
  Object.entries({
    True: "true",
    False: "false",
    Just: "Some",
    Nothing: "None",
    Right: "Ok",
    Left: "Err",
    Error: "Err",
  }),
);

function unknown(written: Written, scope: Scope): Constructor {
  return scope.constructors.require(written, "constructor", () => {
    const { name, span } = written;
    if (span.file.text[span.end] === ".") return "there are no modules to name: write `map`, not `List.map`";
    if (scope.types.own.has(name)) return `\`${name}\` is a type; a record or any other value is written without it`;
    return CONSTRUCTORS_ELSEWHERE.has(name) ? `did you mean \`${CONSTRUCTORS_ELSEWHERE.get(name)}\`?` : undefined;
  });
}

function ambiguous({ name, span }: Written, rivals: readonly Constructor[]): never {
  const owners = [...new Set(rivals.map(({ owner }) => owner.name))];
  if (owners.length === 1) {
    const files = rivals.map((rival) => rival.span?.file.path ?? "the library");
    const message = `\`${name}\` is defined in ${listed(files, "and")}`;
    throw new Fault(error("type/ambiguous-name", message, { span, hint: "rename one of the types" }));
  }
  const message = `\`${name}\` is a constructor of ${listed(owners.map(quoted), "and")}, and nothing here says which`;
  const forms = owners.map((owner) => quoted(`${owner}.${name}`));
  throw new Fault(error("type/ambiguous-name", message, { span, hint: `write ${listed(forms, "or")}` }));
}

/** Stands in a term until its constructor is chosen. */
export const UNDECIDED: Constructor = {
  name: "?",
  doc: "",
  owner: { name: "?", doc: "", parameters: [], constructors: [] },
  position: 0,
  items: [],
};
