import type { Text } from "../../base/text/text.js";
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

/**
 * A size of at most `fixed + slope × s`, where s is the share that the item now being mapped has of its list's `total`.
 * It keeps twenty items from one reply at one cap in all, though any one of them might fill the cap.
 */
export interface Share {
  readonly pool: object;
  readonly fixed: number;
  readonly slope: number;
}

export interface UnknownText {
  readonly kind: "text?";
  readonly tokens: Cell;
  /** True when it came inside JSON, so that its tokens already allow for escapes. */
  readonly isEscaped: boolean;
  readonly share?: Share | undefined;
  /** Set when it is one of a few given texts. */
  readonly choices?: readonly string[] | undefined;
  /** Set when it is nothing but white space. */
  readonly isBlank?: boolean;
  /** Some known texts that stand in it, apart from each other. */
  readonly holds?: readonly Text[] | undefined;
}

/** Some number of a list's items, each of which `item` describes. */
export interface Group extends Interval {
  readonly item: Value;
}

/** A list whose length or order is unknown. An item leaves it only through `fresh`, as it stands for many values. */
export interface UnknownList {
  readonly kind: "list?";
  readonly groups: readonly Group[];
  readonly count: Cell;
  /** The most tokens that the items hold together, leaving out the punctuation around each. */
  readonly total: number;
}

export interface UnknownVariant {
  readonly kind: "variant?";
  /** At most one for each constructor. */
  readonly cases: readonly Variant[];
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
    return value.kind === "function?" || (value.kind === "variant?" && value.cases.some(holdsFunction));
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

export function textWithin(min: number, max: number, isEscaped = false, share?: Share): UnknownText {
  return { kind: "text?", tokens: { min: Math.max(0, Math.min(min, max)), max }, isEscaped, share };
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

/** Multiplies, with no `NaN` for none of an unbounded thing. */
export function times(a: number, b: number): number {
  return a === 0 || b === 0 ? 0 : a * b;
}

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
