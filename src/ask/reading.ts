import * as E from "fp-ts/lib/Either.js";
import { warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { listed, shortened } from "../base/diagnostics/wording.js";
import type { Json } from "../base/model.js";
import { parseDate } from "../machine/values/date.js";
import type { Fields } from "./survey.js";
import type { Task } from "./tasks.js";

// The JSON forms of the types in programs/tasks/pick.lam and parts/query.lam.
export type Condition = { readonly field: string; readonly test: string; readonly values: readonly string[] };
export type PairRule = {
  readonly where: readonly Condition[];
  readonly need: { readonly All?: Condition; readonly [limit: string]: Json | undefined };
};
export type Query = {
  readonly where: readonly Condition[];
  readonly groupBy: string | null;
  readonly addUp: string | null;
  readonly want: string | { readonly [kind: string]: Json };
};

export interface Picked {
  readonly task: Task;
  readonly patterns?: readonly string[];
  readonly labels?: readonly string[];
  readonly eachItem?: boolean;
  readonly query?: Query;
  readonly pairBy?: string;
  readonly one?: readonly PairRule[];
  readonly other?: readonly PairRule[] | null;
}

/** From the JSON of a `Job`. */
export function pickedFrom(job: Json): Picked {
  const [tag, held] = typeof job === "string" ? [job] : (Object.entries(job as object)[0] as [string, object]);
  const task = tag.replace(/\B[A-Z]/g, "_$&").toLowerCase() as Task;
  return Array.isArray(held) ? { task, patterns: held as string[] } : { task, ...held };
}

/** What the question asks for, as the `param`s of a task that labels items. */
export interface Reading {
  readonly labels: readonly string[];
  readonly params: Readonly<Record<string, Json>>;
  readonly warnings: readonly Diagnostic[];
}

class Unusable extends Error {}

/** Checks a model's reading of the question against the input's fields. The failure says what is wrong with it. */
export function checkReading(picked: Picked, fields: Fields): E.Either<string, Reading> {
  try {
    return E.right(new Checker(picked, fields).reading());
  } catch (thrown) {
    if (thrown instanceof Unusable) return E.left(thrown.message);
    throw thrown;
  }
}

const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, "");
const quoted = (text: string): string => JSON.stringify(shortened(text, 60));
const spelling = (value: string): string => JSON.stringify(parseDate(value)?.items ?? value.toLowerCase());

const ORDERING = new Set(["Before", "After", "LessThan", "MoreThan", "From", "UpTo"]);

class Checker {
  private readonly labels: string[] = [];
  private readonly warnings: Diagnostic[] = [];
  private readonly hasOwnLabel: boolean;
  private usesLabels = false;

  constructor(
    private readonly picked: Picked,
    private readonly fields: Fields,
  ) {
    for (const label of picked.labels ?? []) if (label.trim() !== "") this.label(label);
    this.hasOwnLabel = this.labels.length === 0 && [...fields.keys()].some((name) => plain(name) === "label");
  }

  reading(): Reading {
    const { query, pairBy = "text", one, other } = this.picked;
    const rules = (all: readonly PairRule[]): Json => all.map((rule) => this.rule(rule));
    const params: Reading["params"] = query
      ? { query: this.query(query) }
      : one
        ? { pairBy: this.field(pairBy), one: rules(one), other: other ? rules(other) : null }
        : {};
    const needsLabels = this.usesLabels || this.picked.task === "classify";
    if (needsLabels && this.labels.length === 0) throw new Unusable("it needs labels, but gives none");
    // With one label alone, every item would get it.
    if (this.labels.length === 1) this.label(plain(this.labels[0] ?? "") === "other" ? "none" : "other");
    return { labels: needsLabels ? this.labels : [], params, warnings: this.warnings };
  }

  private query({ where, groupBy, addUp, want }: Query): Query {
    const conditions = where.map((condition) => this.condition(condition));
    const isPlain = want === "Count" || (want === "Average" && addUp !== null && groupBy === null);
    const grouping = isPlain ? null : this.field(groupBy ?? "label");
    const group = (name: Json | undefined): string => this.value(grouping ?? "", name as string);
    const [kind, held] = typeof want === "string" ? [want] : (Object.entries(want)[0] as [string, Json]);
    const { one, other, group: named, date } = (held ?? {}) as Readonly<Record<string, string>>;
    if (date !== undefined) this.condition({ field: "text", test: "Before", values: [date] });
    const checked =
      typeof held === "string"
        ? group(held)
        : date === undefined
          ? one === undefined
            ? held
            : { one: group(one), other: group(other) }
          : { group: group(named), date };
    const total = addUp === null ? null : this.field(addUp);
    if (total !== null && ![...(this.fields.get(total) ?? [])].some((value) => /\d/.test(value)))
      throw new Unusable(`it adds up ${quoted(total)}, which holds no numbers`);
    return {
      where: conditions,
      groupBy: grouping,
      addUp: total,
      want: checked === undefined ? kind : { [kind]: checked },
    };
  }

  private rule({ where, need }: PairRule): Json {
    return {
      where: where.map((one) => this.condition(one)),
      need: need.All ? { All: this.condition(need.All) } : (need as Json),
    };
  }

  private condition({ field: written, test, values }: Condition): Condition {
    const field = this.field(written);
    if (values.length === 0) throw new Unusable(`its condition on ${quoted(field)} has no values`);
    const unordered = values.find((value) => parseDate(value) === undefined && !/^-?\d+(\.\d+)?$/.test(value));
    if (ORDERING.has(test) && unordered !== undefined)
      throw new Unusable(`${test} needs a number or a date as YYYY-MM-DD, not ${quoted(unordered)}`);
    const isExact = test === "Is" || test === "IsNot";
    return { field, test, values: isExact ? values.map((value) => this.value(field, value)) : values };
  }

  private field(written: string): string {
    const names = [...this.fields.keys()];
    if (plain(written) === "label" && !this.hasOwnLabel) {
      this.usesLabels = true;
      return "label";
    }
    const hasDates = [...this.fields.values()].some((values) => parseDate([...values].find(Boolean) ?? ""));
    const known = [...names, "text", ...(hasDates ? ["month", "year"] : [])];
    const found = known.find((name) => name === written) ?? known.find((name) => plain(name) === plain(written));
    if (found !== undefined) return found;
    const choices = listed(["label", ...known].slice(0, 20).map(quoted), "or");
    throw new Unusable(`there is no field ${quoted(written)}; use ${choices}`);
  }

  private value(field: string, value: string): string {
    if (field === "label" && !this.hasOwnLabel) return this.label(value);
    const [values, wanted] = [this.fields.get(field), spelling(value)];
    if (values !== undefined && ![...values].some((one) => spelling(one) === wanted))
      this.warnings.push(warning("input/no-such-value", `no item's ${quoted(field)} is ${quoted(value)}`));
    return value;
  }

  private label(written: string): string {
    const known = this.labels.find((label) => plain(label) === plain(written));
    if (known === undefined) this.labels.push(written.trim());
    return known ?? written.trim();
  }
}
