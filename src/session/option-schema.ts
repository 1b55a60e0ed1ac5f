import { inspect } from "node:util";
import * as z from "zod/mini";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { didYouMean, listed, shortened } from "../base/diagnostics/wording.js";

export type Schema = z.ZodMiniType;

export type OptionTable = Readonly<Record<string, z.ZodMiniOptional<Schema>>>;

export interface Flag {
  /** As `--help` shows it, such as `--window <tokens>`. */
  readonly usage: string;
  readonly help: string;
  /** The field of the option that this flag gives, where an object takes several flags. */
  readonly field?: string;
  /** What a flag whose value may be left out then means. */
  readonly preset?: string;
}

/** Where an option is offered, beside the API. */
export interface Offer {
  /** Its heading in `--help`. */
  readonly group?: string;
  readonly flags?: readonly Flag[];
  /** `lamrun worker` takes it too, with this help if it means something else there. */
  readonly worker?: true | string;
  /** An MCP client may choose it, and is told this. */
  readonly mcp?: string;
}

const WANTED = new WeakMap<Schema, string>();
const OFFERS = new WeakMap<Schema, Offer>();

/** `wanted` ends the sentence "it must be …". */
export function described<Kind extends Schema>(schema: Kind, wanted: string): Kind {
  WANTED.set(schema, wanted);
  return schema;
}

export function option<Kind extends Schema>(kind: Kind, offer: Offer = {}): z.ZodMiniOptional<Kind> {
  const optional = described(z.optional(kind), wantedOf(kind));
  if (offer.mcp !== undefined) z.globalRegistry.add(optional, { description: offer.mcp });
  OFFERS.set(optional, offer);
  return optional;
}

export const flag = (group: string, usage: string, help: string): Offer => ({ group, flags: [{ usage, help }] });

export const offerOf = (schema: Schema): Offer => OFFERS.get(schema) ?? {};
export const wantedOf = (schema: Schema): string => WANTED.get(schema) ?? schema.def.type;
export const holds = (schema: Schema, value: unknown): boolean => schema.safeParse(value).success;

/** The options of a table that are offered in one place. */
export function offered(table: OptionTable, place: "worker" | "mcp"): OptionTable {
  return Object.fromEntries(Object.entries(table).filter(([, schema]) => offerOf(schema)[place] !== undefined));
}

export const wholeFrom = (least: number): z.ZodMiniNumber<number> =>
  described(z.int().check(z.gte(least)), `a whole number, ${least} or more`);

export const oneOf = <const Name extends string>(names: readonly Name[]): z.ZodMiniEnum<{ [Each in Name]: Each }> =>
  described(z.enum(names), listed(names, "or"));

export const AMOUNT = described(z.number().check(z.gte(0)), "a number, 0 or more");
export const CHANCE = described(z.number().check(z.gt(0), z.lte(1)), "a number above 0 and at most 1");
export const STRING = described(z.string(), "a string");
export const SWITCH = described(z.boolean(), "true or false");
export const TEXTS = described(z.readonly(z.array(z.string()).check(z.minLength(1))), "a list of texts");

export const callback = <Callback>(): z.ZodMiniCustom<Callback, Callback> =>
  described(
    z.custom<Callback>((value) => typeof value === "function"),
    "a function",
  );

/** A name that is not known is an error too: a misspelt budget must not pass for no budget. */
export function faultsIn(options: object, table: OptionTable): Diagnostic[] {
  return Object.entries(options).flatMap(([name, value]: [string, unknown]) => {
    const schema = Object.hasOwn(table, name) ? table[name] : undefined;
    if (schema === undefined)
      return error("input/option", `there is no option \`${name}\``, { hint: didYouMean(name, Object.keys(table)) });
    if (holds(schema, value)) return [];
    // A strict object is a table of options itself.
    const kind = schema.def.innerType;
    if (
      kind instanceof z.ZodMiniObject &&
      kind.def.catchall !== undefined &&
      typeof value === "object" &&
      value !== null
    )
      return faultsIn(value, kind.shape as OptionTable);
    // An object may hold a key.
    const found = typeof value === "object" ? "" : `, but it is ${shortened(inspect(value), 60)}`;
    return error("input/option", `\`${name}\` must be ${wantedOf(schema)}${found}`);
  });
}

/** The options that a table describes. Each keeps the doc comment of its entry. */
export type OptionsOf<Table extends OptionTable> = { readonly [Name in keyof Table]?: z.input<Table[Name]> };
