import { InvalidArgumentError, Option, type Command } from "commander";
import * as z from "zod/mini";
import { present } from "../../base/diagnostics/fault.js";
import { holds, offerOf, wantedOf } from "../../session/option-schema.js";
import type { Flag, OptionTable, Schema } from "../../session/option-schema.js";
import type { OutputFlags } from "./output-flags.js";

/** The flags of a command that plans or runs. Those of the options are read by `valuesOf`. */
export interface RunFlags extends OutputFlags {
  readonly input?: readonly string[];
  readonly format?: "csv" | "tsv" | "jsonl";
  readonly output?: string;
  readonly [flag: string]: unknown;
}

/** Takes 128000, 128_000 and 128,000 alike. In an amount, `1,500` could be one and a half, so it is refused. */
export function numberBy(schema: Schema): (written: string) => number {
  const isAmount = holds(schema, 0) && holds(schema, 0.5);
  return (written) => {
    const digits = /^[1-9]\d{0,2}([,_]\d{3})+$/.test(written) && !isAmount ? written.replace(/[,_]/g, "") : written;
    const value = /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(digits) ? Number(digits) : NaN;
    if (!holds(schema, value)) throw new InvalidArgumentError(`It must be ${wantedOf(schema)}.`);
    return value;
  };
}

export const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

function unwrapped(schema: Schema): Schema {
  const isWrapped = schema instanceof z.ZodMiniOptional || schema instanceof z.ZodMiniReadonly;
  return isWrapped ? unwrapped(schema.def.innerType as Schema) : schema;
}

/** The option's schema decides how the flag's text is read. */
function optionFor(schema: Schema, { usage, help, field, preset }: Flag): Option {
  const whole = unwrapped(schema);
  const kind = field === undefined ? whole : unwrapped(present((whole as z.ZodMiniObject).shape[field]) as Schema);
  const option = new Option(usage, help).preset(preset);
  if (kind instanceof z.ZodMiniEnum) return option.choices(Object.keys(kind.def.entries));
  if (kind.def.type === "number") return option.argParser(numberBy(kind));
  return holdsMany(kind) ? option.argParser(repeated) : option;
}

function holdsMany(kind: Schema): boolean {
  if (kind instanceof z.ZodMiniUnion) return kind.def.options.some((one) => holdsMany(unwrapped(one as Schema)));
  return kind.def.type === "array" || kind.def.type === "record";
}

export function withFlags(command: Command, table: OptionTable): Command {
  for (const schema of Object.values(table)) {
    const { group, flags = [] } = offerOf(schema);
    for (const flag of flags) command.addOption(optionFor(schema, flag).helpGroup(present(group)));
  }
  return command;
}

/** A worker has few flags, so they need no headings. */
export function withWorkerFlags(command: Command, table: OptionTable): Command {
  for (const schema of Object.values(table)) {
    const { worker, flags = [] } = offerOf(schema);
    for (const flag of flags)
      command.addOption(optionFor(schema, { ...flag, help: typeof worker === "string" ? worker : flag.help }));
  }
  return command;
}

/** What the flags gave for each option of a table. A list or a record is still as it was typed. */
export function valuesOf(table: OptionTable, given: RunFlags): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [name, schema] of Object.entries(table)) {
    for (const { usage, field } of offerOf(schema).flags ?? []) {
      const option = new Option(usage);
      const value = given[option.attributeName()];
      // commander gives `true` for a `--no-…` flag that is absent.
      if (value === undefined || (option.negate && value !== false)) continue;
      values[name] = field === undefined ? value : { ...(values[name] as object | undefined), [field]: value };
    }
  }
  return values;
}

export function withResultFlags(command: Command): Command {
  return command
    .addOption(
      new Option("--format <kind>", "write a list as a table").choices(["csv", "tsv", "jsonl"]).conflicts("json"),
    )
    .option("-o, --output <file>", "write the result to a .csv, .tsv, .xlsx, .json, .jsonl or .txt file");
}
