import type { PriceCalculation, Provider } from "@pydantic/genai-prices";

/** What genai-prices knows of a model on the server at this address. Its data is offline. */
export async function listedAt(address: string, name: string): Promise<PriceCalculation | undefined> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // No listed provider is reached without TLS, and this spares a local run the loading.
  if (url?.protocol !== "https:") return undefined;
  const { findProvider } = await import("@pydantic/genai-prices");
  const provider = findProvider({ providerApiUrl: url.origin + url.pathname });
  return provider && serves(provider, url) ? listedBy(provider.id, name) : undefined;
}

export async function listedBy(providerId: string, name: string): Promise<PriceCalculation | undefined> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  // Gemini's list of models puts this before each name.
  return calcPrice({}, name.replace(/^models\//, ""), { providerId }) ?? undefined;
}

/** The package's patterns also match a host that only begins like a provider's, or a proxy's path. */
function serves({ api_pattern }: Provider, { origin, pathname }: URL): boolean {
  const matched = new RegExp(`^(?:${api_pattern})`).exec(origin + pathname)?.[0];
  return matched !== undefined && (matched.length >= origin.length || matched.endsWith("."));
}
