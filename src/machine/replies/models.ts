import type { Model } from "../../base/model.js";
import { countO200k, type Counter } from "../../base/text/counter.js";
import { defaultCap, type Capacity } from "./contract.js";

/** Dollars for a million tokens. */
export interface Price {
  readonly input: number;
  readonly output: number;
}

export interface PricedModel {
  readonly model: Model;
  readonly window: number;
  /** Absent when it is not known. */
  readonly price: Price | undefined;
}

export interface SizedModel extends Capacity, PricedModel {
  readonly name: string;
}

/** The models of one job. A role that is bound to none gets the usual one. */
export interface ModelSet {
  /** One count for `length`, `K` and every prompt. Where the models' tokenizers differ, it is the greatest. */
  readonly counter: Counter;
  readonly usual: SizedModel;
  readonly roles: ReadonlyMap<string, SizedModel>;
}

/** What common chat templates put around one user message, with their default system prompts. */
const USUAL_OVERHEAD = 32;

export function modelSet(
  usual: PricedModel,
  roles: ReadonlyMap<string, PricedModel> = new Map(),
  maxReply?: number,
): ModelSet {
  const counters = [...new Set([usual, ...roles.values()].map(({ model }) => counterOf(model)))];
  const counter: Counter =
    counters.length === 1 ? counterOf(usual.model) : (text) => Math.max(...counters.map((count) => count(text)));
  const sized = (priced: PricedModel): SizedModel => {
    const { model, window } = priced;
    const [cap, chatOverhead] = [maxReply ?? defaultCap(window), model.chatOverhead ?? USUAL_OVERHEAD];
    const readsSchema = model.countTokens === undefined;
    return {
      ...priced,
      name: model.name ?? "the model",
      cap,
      chatOverhead,
      counter,
      thinks: model.thinks ?? false,
      readsSchema,
    };
  };
  return { counter, usual: sized(usual), roles: new Map([...roles].map(([role, priced]) => [role, sized(priced)])) };
}

const counters = new WeakMap<Model, Counter>();

/** The same function each time, since token indexes are kept by counter. */
export function counterOf(model: Model): Counter {
  const counter = counters.get(model) ?? model.countTokens?.bind(model) ?? countO200k;
  counters.set(model, counter);
  return counter;
}

export function allModels({ usual, roles }: ModelSet): SizedModel[] {
  return [usual, ...roles.values()];
}

export function dollars({ input, output }: Price, inputTokens: number, outputTokens: number): number {
  return ((input && input * inputTokens) + (output && output * outputTokens)) / 1e6;
}
