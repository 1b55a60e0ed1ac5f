import { countO200k, digitSaving } from "../../base/text/counter.js";
import { spreadSaving } from "../../base/text/savings.js";
import { textsWithin } from "../values/reply-saving.js";
import { sumOf } from "../values/unknown.js";
import type { Value } from "../values/value.js";
import type { CallSpec } from "./call-spec.js";

/** The tokens by which our count of a reply is over its cap. */
function excessOf(reply: string, { contract: { cap }, model }: CallSpec): number {
  // A token is at least a byte, so most replies need no counting.
  return Buffer.byteLength(reply) <= cap ? 0 : Math.max(0, model.counter(reply) - cap);
}

/**
 * Whether the server will read a reply in no more tokens than its cap. That it packs digits we can see for ourselves.
 * For any further difference we need its word, `isVouched`, and a model whose own tokenizer we use has none.
 */
export function isWithinCap(reply: string, spec: CallSpec, isVouched: boolean): boolean {
  const excess = excessOf(reply, spec);
  const { counter, model } = spec.model;
  if (excess === 0 || (isVouched && model.countTokens === undefined)) return true;
  return counter === countO200k && excess <= digitSaving(reply);
}

/** Makes a reply that is within its cap on the server be within it by our count too, as the plan took it to be. */
export function countAsServer(value: Value, reply: string, spec: CallSpec, isVouched: boolean): void {
  const excess = excessOf(reply, spec);
  if (excess === 0 || !isWithinCap(reply, spec, isVouched)) return;
  const texts = textsWithin(value);
  // The plan allows for the digits of numbers, which are no text and cannot carry a saving.
  const inNumbers = digitSaving(reply) - sumOf(texts, (text) => digitSaving(text.toString()));
  spreadSaving(texts, excess - Math.max(0, inNumbers), spec.model.counter);
}
