import { isAsyncFunction } from "node:util/types";
import * as E from "fp-ts/lib/Either.js";
import { unknownJson } from "../plan/reply.js";
import { declared, type Library } from "../language/compile/library.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { caught, Fault } from "../base/diagnostics/fault.js";
import { counted, grouped } from "../base/diagnostics/wording.js";
import type { Outcome } from "../machine/step/outcome.js";
import type { World } from "../machine/step/world.js";
import type { Json } from "../base/model.js";
import type { Primitive } from "../machine/primitives/primitive.js";
import { withinCap } from "../machine/replies/contract.js";
import { decode } from "../machine/replies/decode.js";
import { layoutOf, type Layout } from "../machine/replies/layout.js";
import { FILE, REGEX } from "../language/types/builtin.js";
import { parseTypeExpression, sourceFile } from "../language/syntax/parse.js";
import { monomorphic } from "../language/types/scheme.js";
import type { Global, ReadType } from "../language/types/term.js";
import { Scope } from "../language/types/scope.js";
import {
  GENERIC,
  itemsOf,
  partsOf,
  uncurried,
  variable,
  walk,
  type Type,
  type TypeDefinition,
} from "../language/types/type.js";
import { toJson } from "../machine/values/json.js";
import { jsonSize } from "../machine/values/size.js";
import { isKnown, sumOf, times } from "../machine/values/unknown.js";
import type { Value } from "../machine/values/value.js";
import { orThrow } from "./errors.js";
import { AMOUNT, holds, wholeFrom } from "./option-schema.js";
import { standardLibrary } from "./standard-library.js";

/** A function of the host's that programs may call. It must end. */
export interface Combinator {
  /** From data to data, with no type variables, such as `Num -> Text -> [Text]`. It may name the program's types. */
  readonly type: string;
  /**
   * Its result, as JSON, has at most `tokens` tokens, and `perToken` more for each token of its arguments.
   * A list has at most `items` items.
   */
  readonly size: { readonly tokens: number; readonly perToken?: number; readonly items?: number };
  /** Says that `run` gives a promise. An `async` function needs no such word. */
  readonly async?: boolean;
  /**
   * Arguments and result are in their JSON form. A plan never calls an async one. It calls any other when the arguments
   * hold no reply, so that one must give the same result for the same arguments.
   */
  run(...args: Json[]): unknown;
}

/** The standard library with the host's combinators, whose names hide the library's. */
export function libraryWith(combinators: Readonly<Record<string, Combinator>> = {}): Library<Primitive> {
  const standard = standardLibrary();
  const scope = new Scope(standard.scope);
  const primitives = new Map(standard.primitives);
  for (const [name, combinator] of Object.entries(combinators)) {
    const refusal = (why: string): Diagnostic => error("input/combinator", `the combinator \`${name}\` ${why}`);
    const fault = faultIn(name, combinator);
    if (fault !== undefined) orThrow(E.left(refusal(fault)));
    // The analyses know the library's primitives by name, so a host's must never share one.
    const head = { name: `host.${name}`, type: combinator.type, doc: "", data: [] };
    const registered = (type: Type): Global => {
      const { parameters, result } = uncurried(type);
      if (parameters.length === 0) throw new Fault(refusal("must take an argument; give a constant as a `param`"));
      if (![...parameters, result].every(isPlainData))
        throw new Fault(
          refusal("must go from data to data, with no function, type variable, File or Regex in between"),
        );
      const layout = layoutOf(result, { count: { min: 0, max: combinator.size.items ?? Infinity } });
      const perform: Primitive["perform"] = (items, world) => performed(name, combinator, layout, items, world);
      primitives.set(head.name, { ...head, arity: parameters.length, perform });
      return { kind: "primitive", ...head, scheme: monomorphic(type) };
    };
    const early = declared(head, standard.scope);
    if (E.isRight(early) || early.left.code !== "type/unknown-type") {
      scope.values.own.set(name, orThrow(caught(() => registered(orThrow(early).scheme.type))));
      continue;
    }
    const written = orThrow(parseTypeExpression(sourceFile(`the type of the combinator ${name}`, combinator.type)));
    let late: Global | undefined;
    const within = (read: ReadType): Global => (late ??= registered(read(written)));
    scope.values.own.set(name, { kind: "primitive", ...head, scheme: monomorphic(variable(GENERIC)), within });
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
  const opened = new Set<TypeDefinition>();
  const parts = (part: Type): readonly Type[] => {
    if (part.kind !== "named" || opened.has(part.definition)) return partsOf(part);
    opened.add(part.definition);
    return [...part.items, ...part.definition.constructors.flatMap((tag) => itemsOf(tag, part))];
  };
  const visit = (part: Type): void => {
    const isOpaque = part.kind === "named" && [FILE.definition, REGEX.definition].includes(part.definition);
    if (isOpaque || part.kind === "function" || part.kind === "variable") isPlain = false;
  };
  walk(type, visit, parts);
  return isPlain;
}

function performed(
  name: string,
  combinator: Combinator,
  layout: Layout,
  items: readonly Value[],
  world: World,
): Outcome {
  const { counter } = world;
  const { tokens, perToken = 0 } = combinator.size;
  const given = perToken === 0 ? 0 : sumOf(items, (item) => jsonSize(item, counter).most);
  const allowed = Math.floor(tokens + times(perToken, given));
  const isAsync = combinator.async ?? isAsyncFunction(Reflect.get(combinator, "run"));
  if (!items.every(isKnown) || (isAsync && world.planning !== undefined))
    return unknownJson(withinCap(layout, allowed), allowed, counter);

  const broken = (why: string, cause?: unknown): Fault =>
    new Fault({ ...error("run/combinator", `the combinator \`${name}\` ${why}`), cause });
  const threw = (cause: unknown): never => {
    throw broken(`threw ${String(cause)}`, cause);
  };
  const checked = (result: unknown): Value => {
    const value = decode(result, layout, "its result");
    if (E.isLeft(value)) throw broken(`broke its promise: ${value.left}`);
    const size = jsonSize(value.right, counter).most;
    if (size > allowed) throw broken(`gave ${counted(size, "token")}, but its \`size\` allows ${grouped(allowed)}`);
    return value.right;
  };
  const run = (): unknown => combinator.run(...items.map(toJson));
  if (isAsync) return { kind: "host-call", start: () => Promise.resolve().then(run).then(checked, threw) };
  const result = E.getOrElseW(threw)(E.tryCatch(run, (cause) => cause));
  if (!(result instanceof Promise)) return checked(result);
  result.catch(() => undefined);
  throw broken("gave a promise; declare it with `async: true`, so that a plan does not call it");
}
