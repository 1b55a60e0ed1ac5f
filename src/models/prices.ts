import type { ConditionalPrice, ModelPrice } from "@pydantic/genai-prices";
import type { Model } from "../base/model.js";
import { priceAt, type Price, type Tier } from "../machine/replies/models.js";
import { listedAt } from "./catalogue.js";
import type { OwnPrice } from "./opened-model.js";
import { OPENAI_HOST } from "./server/address.js";

const FREE: Price = { input: 0, output: 0 };

/** What the Batch API charges, given the usual price. Its discount does not always add to that of cached prompts. */
export function inBatch({ input, output, tiers }: Price): Price {
  const halved = (tier: Tier): Tier => ({
    above: tier.above,
    input: tier.input / 2,
    cachedInput: tier.input / 2,
    cacheWrite: tier.cacheWrite / 2,
    output: tier.output / 2,
  });
  return { input: input / 2, output: output / 2, tiers: tiers?.map(halved) };
}

/** A model's price on that server, from offline data. With no `baseUrl` the server is OpenAI's. */
export async function priceOf(model: Model & OwnPrice, baseUrl?: string): Promise<Price | undefined> {
  if (model.price !== undefined) return model.price ?? undefined;
  if (model.free) return FREE;
  const found = model.name && (await listedAt(baseUrl?.trim() || `https://${OPENAI_HOST}/v1`, model.name));
  if (!found) return undefined;

  const { prices, id } = found.model;
  if (id.endsWith(":free")) return FREE;
  const lists = [found.model_price, ...(Array.isArray(prices) ? stillToCome(prices) : [])];
  // A fee for each request cannot be put as a price of tokens.
  if (lists.some((list) => list["requests_kcount"] !== undefined)) return undefined;
  // OpenAI writes a prompt to its cache unasked, and may charge more for that. Claude does so only when asked.
  const tiers = tiersOf(lists, !id.includes("claude"));
  const { input, output } = priceAt({ ...FREE, tiers }, model.window ?? Infinity);
  return input >= 0 && output >= 0 ? { input, output, tiers } : undefined;
}

/** Each rate is the highest of the lists. */
function tiersOf(lists: readonly ModelPrice[], writesCache: boolean): Tier[] {
  const rates = lists.flatMap((list) => Object.values(list));
  const starts = rates.flatMap((rate) => (typeof rate === "object" ? rate.tiers.map(({ start }) => start) : []));
  return [...new Set([0, ...starts])]
    .toSorted((a, b) => a - b)
    .map((above) => {
      const highest = (name: string, otherwise = name): number =>
        Math.max(...lists.map((list) => rateAbove(list[name] ?? list[otherwise], above)));
      const input = highest("input_mtok");
      return {
        above,
        input,
        cachedInput: highest("cache_read_mtok", "input_mtok"),
        cacheWrite: writesCache ? Math.max(input, highest("cache_write_mtok")) : input,
        output: Math.max(highest("output_mtok"), highest("output_reasoning_mtok")),
      };
    });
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

function rateAbove(rate: ModelPrice[string], tokens: number): number {
  if (typeof rate !== "object") return rate ?? -Infinity;
  return Math.max(rate.base, ...rate.tiers.filter(({ start }) => start <= tokens).map(({ price }) => price));
}
