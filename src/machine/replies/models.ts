import type { Model, ModelReply } from "../../base/model.js";
import { countO200k, type Counter } from "../../base/text/counter.js";
import { defaultCap, type Capacity } from "./contract.js";

/** Dollars for a million tokens: the most that one can cost. */
export interface Price {
  readonly input: number;
  readonly output: number;
  /** The provider's whole price list, from the shortest prompts up. */
  readonly tiers?: readonly Tier[] | undefined;
}

/** The rates for a prompt of more than `above` tokens, and for its reply. */
export interface Tier {
  readonly above: number;
  readonly input: number;
  readonly cachedInput: number;
  readonly cacheWrite: number;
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
  /** It answers at the type `Vector`, and is there only when the program may ask that. */
  readonly embedder?: SizedModel;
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

/** An embedder takes a text in pieces, so its window only keeps one call to a sensible size. */
const EMBEDDER_WINDOW = 131_072;

/** With no `others`, the program asks for nothing but embeddings. */
export function withEmbedder(others: ModelSet | undefined, priced: Omit<PricedModel, "window">): ModelSet {
  const alone = modelSet({ ...priced, window: Math.max(EMBEDDER_WINDOW, others?.usual.window ?? 0) });
  const models = others ?? alone;
  return { ...models, embedder: { ...alone.usual, counter: models.counter } };
}

export function chatModels({ usual, roles }: ModelSet): SizedModel[] {
  return [usual, ...roles.values()];
}

export function allModels(models: ModelSet): SizedModel[] {
  return models.embedder ? [...chatModels(models), models.embedder] : chatModels(models);
}

/** A window that has been cut down to fit a server's limit leaves less for thinking too. */
export function thinkingRoomOf({ model, window }: PricedModel): number {
  const { thinkingRoom = 0, window: whole = window } = model;
  return window < whole ? Math.min(thinkingRoom, Math.floor(window / 3)) : thinkingRoom;
}

function tierAt({ input, output, tiers }: Price, promptTokens: number): Tier {
  const flat = { above: 0, input, cachedInput: input, cacheWrite: input, output };
  return tiers?.findLast(({ above }) => above === 0 || promptTokens > above) ?? flat;
}

/** The most that a token costs when the prompt has this size. */
export function priceAt(price: Price, promptTokens: number): Price {
  const { input, cacheWrite, output } = tierAt(price, promptTokens);
  return { input: Math.max(input, cacheWrite), output };
}

/** The usual rates for a short prompt. Only a provider's cache of prompts charges less. */
export function basePrice(price: Price): Price {
  return tierAt(price, 0);
}

/** The bill of one request. Unless the usage says otherwise, all that was not read from the cache was written to it. */
export function costOf(price: Price, usage: NonNullable<ModelReply["usage"]>): number {
  const { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = Infinity } = usage;
  const tier = tierAt(price, inputTokens);
  if (price.tiers === undefined) return dollars(tier, inputTokens, outputTokens);
  const cached = Math.min(cachedTokens, inputTokens);
  const written = Math.min(cacheWriteTokens, inputTokens - cached);
  const plain = dollars(tier, inputTokens - cached - written, outputTokens);
  return plain + (cached * tier.cachedInput + written * tier.cacheWrite) / 1e6;
}

export function dollars({ input, output }: Price, inputTokens: number, outputTokens: number): number {
  return ((input && input * inputTokens) + (output && output * outputTokens)) / 1e6;
}
