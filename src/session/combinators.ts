import * as E from "fp-ts/lib/Either.js";
import { unknownJson } from "../plan/reply.js";
import { declared, type Library } from "../language/compile/library.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { Fault } from "../base/diagnostics/fault.js";
import { counted, grouped } from "../base/diagnostics/wording.js";
import type { World } from "../machine/step/world.js";
import type { Json } from "../base/model.js";
import type { Primitive } from "../machine/primitives/primitive.js";
import { withinCap } from "../machine/replies/contract.js";
import { decode } from "../machine/replies/decode.js";
import { layoutOf, type Layout } from "../machine/replies/layout.js";
import { FILE, REGEX } from "../language/types/builtin.js";
import { Scope } from "../language/types/scope.js";
import { itemsOf, partsOf, uncurried, walk, type Type } from "../language/types/type.js";
import { toJson } from "../machine/values/json.js";
import { jsonSize } from "../machine/values/size.js";
import { isKnown, sumOf, times } from "../machine/values/unknown.js";
import type { Value } from "../machine/values/value.js";
import { orThrow } from "./errors.js";
import { AMOUNT, holds, wholeFrom } from "./option-schema.js";
import { standardLibrary } from "./standard-library.js";

/** A function of the host's that programs may call. It must end, and give the same result for the same arguments. */
export interface Combinator {
  /** From data to data, with no type variables, such as `Num -> Text -> [Text]`. */
  readonly type: string;
  /**
   * Its result, as JSON, has at most `tokens` tokens, and `perToken` more for each token of its arguments.
   * A list has at most `items` items.
   */
  readonly size: { readonly tokens: number; readonly perToken?: number; readonly items?: number };
  /** Arguments and result are in their JSON form. A plan calls it too, when the arguments hold no reply. */
  run(...args: Json[]): unknown;
}

/** The standard library with the host's combinators, whose names hide the library's. */
export function libraryWith(combinators: Readonly<Record<string, Combinator>> = {}): Library<Primitive> {
  const standard = standardLibrary();
  const scope = new Scope(standard.scope);
  const primitives = new Map(standard.primitives);
  for (const [name, combinator] of Object.entries(combinators)) {
    const refuse = (why: string): E.Either<Diagnostic, never> =>
      E.left(error("input/combinator", `the combinator \`${name}\` ${why}`));
    const fault = faultIn(name, combinator);
    if (fault !== undefined) orThrow(refuse(fault));
    // The analyses know the library's primitives by name, so a host's must never share one.
    const head = { name: `host.${name}`, type: combinator.type, doc: "", data: [] };
    const global = orThrow(declared(head, standard.scope));
    const { parameters, result } = uncurried(global.scheme.type);
    if (parameters.length === 0) orThrow(refuse("must take an argument; give a constant as a `param`"));
    if (![...parameters, result].every(isPlainData))
      orThrow(refuse("must go from data to data, with no function, type variable, File or Regex in between"));
    const layout = layoutOf(result, { count: { min: 0, max: combinator.size.items ?? Infinity } });
    const perform: Primitive["perform"] = (items, world) => performed(name, combinator, layout, items, world);
    primitives.set(head.name, { ...head, arity: parameters.length, perform });
    scope.values.own.set(name, global);
  }
  return { ...standard, scope, primitives };
}

function faultIn(name: string, { type, size, run }: Partial<Combinator>): string | undefined {
  if (!/^[a-z][A-Za-z0-9_]*$/.test(name)) return "needs a name of letters and digits that starts in lower case";
  if (typeof type !== "string" || typeof run !== "function") return "needs a `type` and a `run` function";
  const isSized =
    holds(AMOUNT, size?.tokens) && holds(AMOUNT, size?.perToken ?? 0) && holds(wholeFrom(0), size?.items ?? 0);
  return isSized ? undefined : "must state its `size` as { tokens, perToken?, items? }, so that a plan can bound it";
}

function isPlainData(type: Type): boolean {
  let isPlain = true;
  const parts = (part: Type): readonly Type[] =>
    part.kind === "named"
      ? [...part.items, ...part.definition.constructors.flatMap((tag) => itemsOf(tag, part))]
      : partsOf(part);
  const visit = (part: Type): void => {
    const isOpaque = part.kind === "named" && [FILE.definition, REGEX.definition].includes(part.definition);
    if (isOpaque || part.kind === "function" || part.kind === "variable") isPlain = false;
  };
  walk(type, visit, parts);
  return isPlain;
}

function performed(name: string, combinator: Combinator, layout: Layout, items: readonly Value[], world: World): Value {
  const { counter } = world;
  const { tokens, perToken = 0 } = combinator.size;
  const given = perToken === 0 ? 0 : sumOf(items, (item) => jsonSize(item, counter).most);
  const allowed = Math.floor(tokens + times(perToken, given));
  if (!items.every(isKnown)) return unknownJson(withinCap(layout, allowed), allowed, counter);

  const broken = (why: string): Fault => new Fault(error("run/combinator", `the combinator \`${name}\` ${why}`));
  const result = E.tryCatch(() => combinator.run(...items.map(toJson)), String);
  if (E.isLeft(result)) throw broken(`threw ${result.left}`);
  if (result.right instanceof Promise) {
    result.right.catch(() => undefined);
    throw broken("gave a promise, but must give its result at once");
  }
  const value = decode(result.right, layout, "its result");
  if (E.isLeft(value)) throw broken(`broke its promise: ${value.left}`);
  const size = jsonSize(value.right, counter).most;
  if (size > allowed) throw broken(`gave ${counted(size, "token")}, but its \`size\` allows ${grouped(allowed)}`);
  return value.right;
}
