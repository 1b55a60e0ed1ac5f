import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";
import { LONGEST_TEXT } from "../../base/text/text.js";
import { toJson } from "./json.js";
import { allowBytes } from "./memory.js";
import type { Value } from "./value.js";

export function allowText(characters: number): void {
  if (characters > LONGEST_TEXT)
    throw new Fault(error("limit/size", `this text would be longer than ${grouped(LONGEST_TEXT)} characters`));
}

/** Call before writing out a value. One that holds a long list many times over is small in memory, but not when written. */
export function allowWriting(value: Value): void {
  const characters = leastCharacters(value);
  allowText(characters);
  allowBytes(BYTES_A_CHARACTER * characters);
}

/** For the text, and the arrays that are made on the way to it. */
const BYTES_A_CHARACTER = 6;

/** A known value's JSON. */
export function jsonText(value: Value): string {
  allowWriting(value);
  try {
    return JSON.stringify(toJson(value));
  } catch (thrown) {
    // Escapes and long numbers can take it past what a string holds.
    if (thrown instanceof RangeError && /string length/.test(thrown.message)) allowText(Infinity);
    throw thrown;
  }
}

const lengths = new WeakMap<object, number>();
const WORTH_REMEMBERING = 10_000;

function leastCharacters(value: Value): number {
  if (typeof value !== "object") return 1;
  if (value.kind === "text") return value.size + 2;
  let characters = lengths.get(value);
  if (characters !== undefined || !("items" in value)) return characters ?? 1;
  characters = 1;
  for (const item of value.items as readonly Value[]) characters += leastCharacters(item) + 1;
  if (characters > WORTH_REMEMBERING) lengths.set(value, characters);
  return characters;
}
