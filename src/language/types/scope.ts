import { error, type Span } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { didYouMean, listed } from "../../base/diagnostics/wording.js";
import type { Named } from "../syntax/tree.js";
import type { Global } from "./term.js";
import type { Constructor, Type, Variable } from "./type.js";

/** An alias and a variant are looked up alike: each is a type with holes for its arguments. */
export interface TypeName {
  readonly parameters: readonly Variable[];
  readonly body: Type;
  /** Both are absent for a built-in type. */
  readonly span?: Span;
  readonly doc?: string;
}

interface Imported<Meaning> {
  readonly meaning: Meaning;
  readonly from: string;
}

/** A file's own names hide imported ones, which hide the library's. So a new library name breaks no program. */
export class Namespace<Meaning> {
  readonly own = new Map<string, Meaning>();
  /** Every meaning that `add` gave a name, where `own` has only the last. */
  private readonly added = new Map<string, Meaning[]>();
  private readonly imported = new Map<string, Imported<Meaning>[]>();

  constructor(private readonly library: Namespace<Meaning> | undefined) {}

  /** Gives a name one more meaning, as two types may each have a constructor `Other`. */
  add(name: string, meaning: Meaning, replaces: (earlier: Meaning) => boolean = () => false): void {
    this.added.set(name, [...this.ownMeanings(name).filter((earlier) => !replaces(earlier)), meaning]);
    this.own.set(name, meaning);
  }

  import(other: Namespace<Meaning>, from: string): void {
    for (const name of other.own.keys()) {
      if (name === "main" || name.startsWith("_")) continue;
      const meanings = other.ownMeanings(name);
      const rivals = (this.imported.get(name) ?? []).filter((rival) => !meanings.includes(rival.meaning));
      this.imported.set(name, [...rivals, ...meanings.map((meaning) => ({ meaning, from }))]);
    }
  }

  /** All that a name may mean, in groups, each of which hides those after it. */
  meanings(name: string): (readonly Meaning[])[] {
    const imported = (this.imported.get(name) ?? []).map(({ meaning }) => meaning);
    const groups = [this.ownMeanings(name), imported, ...(this.library?.meanings(name) ?? [])];
    return groups.filter((group) => group.length > 0);
  }

  private ownMeanings(name: string): readonly Meaning[] {
    const last = this.own.get(name);
    return this.added.get(name) ?? (last === undefined ? [] : [last]);
  }

  find({ name, span }: Named): Meaning | undefined {
    const own = this.own.get(name);
    if (own !== undefined) return own;
    const candidates = this.imported.get(name) ?? [];
    if (candidates.length > 1) throw ambiguous(name, candidates, span);
    return candidates[0]?.meaning ?? this.library?.find({ name, span });
  }

  names(): string[] {
    return [...this.own.keys(), ...this.imported.keys(), ...(this.library?.names() ?? [])];
  }

  require(named: Named, what: "type" | "constructor", hint?: () => string | undefined): Meaning {
    const meaning = this.find(named);
    if (meaning !== undefined) return meaning;
    const details = { span: named.span, hint: hint?.() ?? didYouMean(named.name, this.names()) };
    throw new Fault(error(`type/unknown-${what}`, `there is no ${what} \`${named.name}\``, details));
  }
}

function ambiguous(name: string, candidates: readonly Imported<unknown>[], span: Span): Fault {
  const files = listed(
    candidates.map(({ from }) => from),
    "and",
  );
  return new Fault(
    error("type/ambiguous-name", `\`${name}\` is defined in ${files}`, { span, hint: "rename one of them" }),
  );
}

export class Scope {
  readonly values: Namespace<Global>;
  readonly types: Namespace<TypeName>;
  readonly constructors: Namespace<Constructor>;

  constructor(library?: Scope) {
    this.values = new Namespace(library?.values);
    this.types = new Namespace(library?.types);
    this.constructors = new Namespace(library?.constructors);
  }

  import(other: Scope, from: string): void {
    this.values.import(other.values, from);
    this.types.import(other.types, from);
    this.constructors.import(other.constructors, from);
  }
}
