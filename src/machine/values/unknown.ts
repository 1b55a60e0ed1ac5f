import type { Text } from "../../base/text/text.js";
import { times, wholeWithin, type Line, type Size } from "./linear.js";
import type { Scope } from "./scope.js";
import type { Sizes } from "./sizes.js";
import type { List } from "./list.js";
import type { Value, Variant } from "./value.js";

/** What `plan` knows of a value that depends on a reply. A run never makes one. */
export type Unknown = UnknownNumber | UnknownBool | UnknownText | UnknownList | UnknownVariant | UnknownFunction;

export interface Interval {
  readonly min: number;
  readonly max: number;
}

/** An unknown's own interval. Inside a branch the planner tightens it in place, and restores it on the way out. */
export interface Cell {
  min: number;
  max: number;
}

/** Something that holds in a branch: this cell lies within these limits. */
export interface Narrowing extends Interval {
  readonly cell: Cell;
}

export interface UnknownNumber {
  readonly kind: "number?";
  /** The result of `length` or `count` shares its argument's cell, so a guard on the one narrows the other. */
  readonly range: Cell;
  readonly isWhole: boolean;
  /** Set when this is another unknown plus a constant. */
  readonly shift?: { readonly of: UnknownNumber; readonly by: number };
}

export interface UnknownBool {
  readonly kind: "bool?";
  readonly whenTrue: readonly Narrowing[];
  readonly whenFalse: readonly Narrowing[];
}

/** Choices that are themselves unknown: the items of one list, which has at most `count`. */
export interface Menu {
  readonly list: object;
  readonly count: number;
  /** The scope in which the list was made. Outside it, this one list stands for many. */
  readonly scope: Scope | undefined;
}

export interface UnknownText {
  readonly kind: "text?";
  readonly tokens: Cell;
  /** A second bound on its tokens. */
  readonly line?: Line | undefined;
  /** Its tokens once it is escaped for JSON, when more is known of that than of any text of its length. */
  readonly escaped?: Size | undefined;
  /** Set when it is one of a few given texts, or else an item of one of its `menus`. */
  readonly choices?: readonly string[] | undefined;
  readonly menus?: readonly Menu[] | undefined;
  /** What made it long, for the hint when it does not fit. */
  readonly cause?: "joined" | "packed" | "escaped" | "recased" | undefined;
  /** Set when it is nothing but white space. */
  readonly isBlank?: boolean;
  /** Some known texts that stand in it, apart from each other. */
  readonly holds?: readonly Text[] | undefined;
}

/** Some number of a list's items, each of which `item` describes. */
export interface Group extends Interval {
  readonly item: Value;
}

export interface Net {
  readonly tokens: number;
  readonly json: number;
}

/** What is known of a list beyond its groups. */
export interface Shares {
  /** A second bound on its length. */
  readonly line?: Line | undefined;
  /** Every size of its items, added up. */
  readonly totals?: Sizes | undefined;
  /** What any of its items hold together, before each is allowed for standing alone. Fewer items then have smaller totals. */
  readonly net?: Net | undefined;
  /** A second bound on the items in some of its groups. */
  readonly counts?: ReadonlyMap<Group, Line | undefined> | undefined;
  /** Set when it is one part of a list, and each pass through this scope has another. Its groups are the whole list's. */
  readonly partOf?: Scope | undefined;
}

/** A list whose length or order is unknown. An item leaves it only through `fresh`, as it stands for many values. */
export interface UnknownList extends Shares {
  readonly kind: "list?";
  readonly groups: readonly Group[];
  readonly count: Cell;
  readonly born: number;
}

export interface UnknownVariant {
  readonly kind: "variant?";
  /** At most one for each constructor. */
  readonly cases: readonly Variant[];
  /** Set for a value of a recursive type. Its cases are then made when they are read, as they may lead on for ever. */
  readonly tree?: Tree;
}

export interface Tree {
  /** Trees with one key, one count of nodes and one limit on their JSON have the same bounds. */
  readonly key: string;
  /** Its constructors of recursive types. */
  readonly nodes: Size;
  readonly unfold: (nodes: Size) => readonly Variant[];
}

export interface UnknownFunction {
  readonly kind: "function?";
  readonly options: readonly Value[];
}

export type AnyNumber = number | UnknownNumber;
export type AnyBool = boolean | UnknownBool;
export type AnyText = Text | UnknownText;
export type AnyList = List | UnknownList;
export type AnyVariant = Variant | UnknownVariant;

export const EITHER: UnknownBool = { kind: "bool?", whenTrue: [], whenFalse: [] };

export function isUnknown(value: Value): value is Unknown {
  return typeof value === "object" && value.kind.endsWith("?");
}

const knownLists = new WeakMap<object, boolean>();
const functionFreeLists = new WeakMap<object, boolean>();

/** Whether no part of a value depends on a reply. What a closure has captured is not looked at. */
export function isKnown(value: Value): boolean {
  if (typeof value !== "object" || value.kind === "text") return true;
  if (value.kind === "list") return value.every(isKnown, knownLists);
  return "items" in value ? value.items.every(isKnown) : !isUnknown(value);
}

/** A list's items are all of one type, but one may be `None` and the next hold a function, so each is looked at. */
export function holdsFunction(value: Value): boolean {
  if (typeof value !== "object" || value.kind === "text") return false;
  if (isUnknown(value))
    return value.kind === "function?" || (value.kind === "variant?" && !value.tree && value.cases.some(holdsFunction));
  if (value.kind === "list") return !value.every((item) => !holdsFunction(item), functionFreeLists);
  return !("items" in value) || value.items.some(holdsFunction);
}

export function numberWithin(min: number, max: number, isWhole = false): AnyNumber {
  if (min === max && Number.isFinite(min)) return min + 0;
  // An end that has overflowed says nothing.
  const range = { min: min < Infinity ? min : -Infinity, max: max > -Infinity ? max : Infinity };
  return { kind: "number?", range, isWhole };
}

export function anyNumber(): AnyNumber {
  return numberWithin(-Infinity, Infinity);
}

export function rangeOf(value: AnyNumber): Interval {
  return typeof value === "number" ? { min: value, max: value } : value.range;
}

export function isWhole(value: AnyNumber): boolean {
  return typeof value === "number" ? Number.isInteger(value) : value.isWhole;
}

/** `isEscaped` says that its tokens already allow for escapes, as those of a text in a JSON reply do. */
export function textWithin(min: number, max: number, isEscaped = false): UnknownText {
  return textSized(min, { most: max }, isEscaped ? { most: max } : undefined);
}

export function textSized(least: number, size: Size, escaped?: Size): UnknownText {
  const max = Math.max(0, wholeWithin(size));
  return { kind: "text?", tokens: { min: Math.max(0, Math.min(least, max)), max }, line: size.line, escaped };
}

export function casesOf(value: AnyVariant): readonly Variant[] {
  return value.kind === "variant" ? [value] : value.cases;
}

export function variantAmong(cases: readonly Variant[]): AnyVariant {
  return cases.length === 1 && cases[0] !== undefined ? cases[0] : { kind: "variant?", cases };
}

export function countOf(list: AnyList): Interval {
  return list.kind === "list" ? { min: list.length, max: list.length } : list.count;
}

export { times };

export function sumOf<Item>(items: readonly Item[], amount: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amount(item), 0);
}

export function mostOf<Item>(items: readonly Item[], amount: (item: Item) => number): number {
  return items.reduce((most, item) => Math.max(most, amount(item)), 0);
}

/** The most that `amount` can add up to over a list. The groups and the length each give a bound. */
export function mostOver<Item extends Interval>(
  groups: readonly Item[],
  count: Interval,
  amount: (group: Item) => number,
): number {
  const amounts = groups.map((group) => ({ each: amount(group), most: group.max }));
  return Math.min(
    sumOf(amounts, ({ each, most }) => times(each, most)),
    times(
      count.max,
      mostOf(amounts, ({ each }) => each),
    ),
  );
}

export function leastOver<Item extends Interval>(
  groups: readonly Item[],
  count: Interval,
  amount: (group: Item) => number,
): number {
  const amounts = groups.map((group) => ({ each: amount(group), least: group.min }));
  const smallest = amounts.reduce((least, { each }) => Math.min(least, each), amounts[0]?.each ?? 0);
  return Math.max(
    sumOf(amounts, ({ each, least }) => times(each, least)),
    times(count.min, smallest),
  );
}
