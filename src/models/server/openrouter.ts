import { at, listAt } from "../json.js";
import type { Profile } from "./profile.js";
import { EFFORTS } from "./providers.js";

const ALL_EFFORTS = [...EFFORTS, "medium", "high", "xhigh", "max"];

/** What OpenRouter's list says of a model's parameters and its reasoning. */
export function openRouterFacts(listing: unknown): Partial<Profile> {
  const parameters = listAt(listing, "supported_parameters");
  if (!parameters?.includes("reasoning")) return { parameters };
  const mustThink = at(listing, "reasoning", "mandatory") === true;
  const supported = listAt(listing, "reasoning", "supported_efforts") ?? EFFORTS;
  const efforts = ALL_EFFORTS.filter((effort) => (effort === "none" ? !mustThink : supported.includes(effort)));
  return { parameters, mustThink, switches: { reasoning: efforts.map((effort) => ({ effort })) } };
}
