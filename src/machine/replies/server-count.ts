import { countO200k, digitSaving } from "../../base/text/counter.js";
import { expectSavings, hasSavings, savingOf, spreadSaving } from "../../base/text/savings.js";
import { packEscapes, textsWithin } from "../values/reply-saving.js";
import { isKnown, sumOf } from "../values/unknown.js";
import type { Asker, Value } from "../values/value.js";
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

const choiceSavings = new WeakMap<CallSpec, ReadonlyMap<string, number>>();

/** Choices may come from an earlier reply. They keep its count, in the words about the shape and when one is chosen. */
export function withChoicesCounted(spec: CallSpec, { site, options }: Asker): CallSpec {
  const { contract, model } = spec;
  if (!hasSavings(model.counter)) return spec;
  const texts = options
    .filter((_, at) => site.names[at]?.endsWith("oneOf"))
    .filter(isKnown)
    .flatMap(textsWithin);
  const savings = new Map(texts.map((text) => [text.toString(), savingOf(text, model.counter)]));
  const saving = sumOf([...savings.values()], Number) * (model.readsSchema ? 2 : 1);
  if (saving === 0) return spec;
  const counted = {
    ...spec,
    contract: { ...contract, overhead: contract.overhead - saving, room: contract.room + saving },
  };
  choiceSavings.set(counted, savings);
  return counted;
}

/** Makes a reply that is within its cap on the server be within it by our count too, as the plan took it to be. */
export function countAsServer(value: Value, reply: string, spec: CallSpec, isVouched: boolean): void {
  const [excess, choices] = [excessOf(reply, spec), choiceSavings.get(spec)];
  if (excess === 0 && choices === undefined) return;
  const texts = textsWithin(value);
  if (excess === 0 || !isWithinCap(reply, spec, isVouched)) {
    for (const text of texts) spreadSaving([text], choices?.get(text.toString()) ?? 0, spec.model.counter);
    return;
  }
  if (spec.contract.layout !== undefined) texts.forEach(packEscapes);
  // The digits of numbers and of escapes are in no text. The plan allows for the former.
  const elsewhere = digitSaving(reply) - sumOf(texts, (text) => digitSaving(text.toString()));
  expectSavings(spec.model.counter);
  spreadSaving(texts, excess - Math.max(0, elsewhere), spec.model.counter);
}
