import { ModelError } from "../../base/model.js";
import { at, listAt, positiveAt, textAt } from "../json.js";
import { CannotOpen } from "../opened-model.js";
import type { ModelSettings } from "../settings.js";
import { classify, complaintIn } from "./complaint.js";
import type { Connection } from "./connection.js";
import { listedWindowOf } from "./listed-window.js";
import { llamaCppProfile } from "./llama-cpp.js";
import { lmStudioProfile } from "./lm-studio.js";
import { isSameModel, ollamaProfile } from "./ollama.js";
import { openRouterFacts } from "./openrouter.js";
import type { Profile } from "./profile.js";
import { providerAt } from "./providers.js";
import { vllmProfile } from "./vllm.js";

export interface Discovery {
  readonly name: string;
  readonly profile: Profile;
}

const MOST_NAMES_SHOWN = 20;

/** Finds out which model is meant and what serves it, from metadata alone. */
export async function discover(connection: Connection, settings: ModelSettings): Promise<Discovery> {
  const { model, signal } = settings;
  const { host, baseUrl } = connection.address;
  const hosted = providerAt(host);
  const byName = async (name: string): Promise<Discovery> => ({
    name,
    profile: { kind: hosted ?? "other", ...(await listedWindowOf(name, baseUrl, undefined)) },
  });
  if (model !== undefined && hosted === "openai") return byName(model);
  let listings: readonly unknown[];
  try {
    listings = await listModels(connection, signal);
  } catch (cause) {
    if (!(cause instanceof ModelError)) throw cause;
    const guess = await byName(model ?? "the server's model");
    // A key that may not list the models may still use one. If it may not, the first call says so.
    const mayGoOn = settings.purpose === "plan" || (cause.kind === "fatal" && model !== undefined);
    if (mayGoOn && (settings.window ?? guess.profile.listedWindow) !== undefined) return guess;
    const code = cause.kind === "fatal" ? "model/bad-key" : "model/unreachable";
    const hint = settings.purpose === "plan" ? "give --window to plan without the server" : cause.details.hint;
    throw new CannotOpen(code, cause.message, { hint });
  }
  const names = listings.flatMap((listing) => textAt(listing, "id") ?? []);
  const name = model ?? onlyModel(names, connection);
  const profile = await profileOf(connection, name, listings, signal);
  // Other servers may take names that they do not list.
  const listsAll = profile.kind === "vllm" || profile.kind === "ollama";
  if (listsAll && names.length > 0 && !names.some((listed) => isSameModel(listed, name))) {
    throw new CannotOpen("model/unknown-model", `${connection.address.baseUrl} has no model \`${name}\``, {
      notes: [describeNames(names, connection)],
      hint: "give one of those as --model",
    });
  }
  return { name, profile };
}

/** Empty for a server that keeps no list. */
async function listModels(connection: Connection, signal: AbortSignal | undefined): Promise<readonly unknown[]> {
  const response = await connection.listModels(signal);
  const complaint = complaintIn(response, connection.address.redact);
  if (complaint && (complaint.status === 401 || complaint.clues.includes("loading model"))) throw classify(complaint);
  return listAt(response.body, "data") ?? listAt(response.body) ?? [];
}

function onlyModel(names: readonly string[], connection: Connection): string {
  if (names.length === 1 && names[0] !== undefined) return names[0];
  throw new CannotOpen("input/no-model", `say which model of ${connection.address.baseUrl} to use`, {
    notes: [describeNames(names, connection)],
    hint: "give --model NAME, or set LAMRUN_MODEL",
  });
}

function describeNames(names: readonly string[], connection: Connection): string {
  if (names.length === 0) return "it lists no models";
  const more = names.length > MOST_NAMES_SHOWN ? ` and ${names.length - MOST_NAMES_SHOWN} more` : "";
  return connection.address.redact(`it lists ${names.slice(0, MOST_NAMES_SHOWN).join(", ")}${more}`);
}

async function profileOf(
  connection: Connection,
  name: string,
  listings: readonly unknown[],
  signal: AbortSignal | undefined,
): Promise<Profile> {
  const listed = (id: string | undefined): unknown => listings.find((listing) => textAt(listing, "id") === id);
  const listing = listed(name);
  const { host, baseUrl } = connection.address;
  const hosted = providerAt(host);
  if (hosted !== undefined) {
    const window = await listedWindowOf(name, baseUrl, listing);
    return { kind: hosted, ...window, ...(hosted === "openrouter" && openRouterFacts(listing)) };
  }
  if (listings.some((entry) => textAt(entry, "owned_by") === "vllm" || positiveAt(entry, "max_model_len"))) {
    return vllmProfile(connection, name, listing, listed(textAt(listing, "parent")));
  }
  return (
    (await llamaCppProfile(connection, name, listing ?? listings[0], signal)) ??
    (await ollamaProfile(connection, name, signal)) ??
    (await lmStudioProfile(connection, name, signal)) ?? {
      kind: "other",
      ...(await listedWindowOf(name, baseUrl, listing)),
      // A gateway to OpenRouter passes its list on.
      ...(at(listing, "reasoning", "mandatory") !== undefined && openRouterFacts(listing)),
    }
  );
}
