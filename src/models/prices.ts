import type { ConditionalPrice, ModelPrice, Provider } from "@pydantic/genai-prices";
import type { Model } from "../base/model.js";
import type { Price } from "../machine/replies/models.js";
import type { OwnPrice } from "./opened-model.js";
import { OPENAI_HOST } from "./server/address.js";

const FREE: Price = { input: 0, output: 0 };

/** What the Batch API charges, given the usual price. */
export function inBatch({ input, output }: Price): Price {
  return { input: input / 2, output: output / 2 };
}

/** The most that a token can cost on that server, from offline data. With no `baseUrl` the server is OpenAI's. */
export async function priceOf(model: Model & OwnPrice, baseUrl?: string): Promise<Price | undefined> {
  if (model.price !== undefined) return model.price ?? undefined;
  if (model.free) return FREE;
  const address = baseUrl?.trim() || `https://${OPENAI_HOST}/v1`;
  if (model.name === undefined || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  // No listed provider is reached without TLS, and this spares a local run the loading.
  if (url.protocol !== "https:") return undefined;

  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const provider = findProvider({ providerApiUrl: url.origin + url.pathname });
  if (provider === undefined || !serves(provider, url)) return undefined;
  const found = calcPrice({}, model.name, { providerId: provider.id });
  if (found === null) return undefined;

  const { prices, id } = found.model;
  if (id.endsWith(":free")) return FREE;
  const lists = [found.model_price, ...(Array.isArray(prices) ? stillToCome(prices) : [])];
  // A fee for each request cannot be put as a price of tokens.
  if (lists.some((list) => list["requests_kcount"] !== undefined)) return undefined;
  const highest = (...names: string[]): number =>
    Math.max(...lists.flatMap((list) => names.flatMap((name) => ratesOf(list[name], model.window ?? Infinity))));
  // OpenAI writes a prompt to its cache unasked, and may charge more for that. Claude does so only when asked.
  const input = id.includes("claude") ? highest("input_mtok") : highest("input_mtok", "cache_write_mtok");
  const output = highest("output_mtok", "output_reasoning_mtok");
  return input >= 0 && output >= 0 ? { input, output } : undefined;
}

/** The package's patterns also match a host that only begins like a provider's, or a proxy's path. */
function serves({ api_pattern }: Provider, { origin, pathname }: URL): boolean {
  const matched = new RegExp(`^(?:${api_pattern})`).exec(origin + pathname)?.[0];
  return matched !== undefined && (matched.length >= origin.length || matched.endsWith("."));
}

/** The price lists that a run which begins now may yet meet: those for other times of day, and for the next day. */
function stillToCome(prices: readonly ConditionalPrice[]): ModelPrice[] {
  const [now, day] = [Date.now(), 24 * 3_600_000];
  const startOf = ({ constraint }: ConditionalPrice): number =>
    constraint?.type === "start_date" ? Date.parse(constraint.start_date) : -Infinity;
  // A later entry overrides an earlier one, so all before the last one that has begun are past.
  const current = prices.findLastIndex((entry) => entry.constraint?.type !== "time_of_date" && startOf(entry) <= now);
  return prices.filter((entry, at) => at >= current && startOf(entry) <= now + day).map((entry) => entry.prices);
}

function ratesOf(rate: ModelPrice[string], window: number): number[] {
  if (typeof rate !== "object") return rate === undefined ? [] : [rate];
  return [rate.base, ...rate.tiers.filter(({ start }) => start < window).map(({ price }) => price)];
}
