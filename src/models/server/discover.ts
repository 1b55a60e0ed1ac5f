import { ModelError } from "../../base/model.js";
import { listAt, positiveAt, textAt } from "../json.js";
import { CannotOpen } from "../opened-model.js";
import type { ModelSettings } from "../settings.js";
import { OPENAI_HOST } from "./address.js";
import { classify, complaintIn } from "./complaint.js";
import type { Connection } from "./connection.js";
import { llamaCppProfile } from "./llama-cpp.js";
import { isSameModel, ollamaProfile } from "./ollama.js";
import { lookUpOpenAiModel } from "./openai-models.js";
import type { Profile } from "./profile.js";
import { vllmProfile } from "./vllm.js";

export interface Discovery {
  readonly name: string;
  readonly profile: Profile;
}

const MOST_NAMES_SHOWN = 20;

/** Finds out which model is meant and what serves it, from metadata alone. */
export async function discover(connection: Connection, settings: ModelSettings): Promise<Discovery> {
  const { model, signal } = settings;
  if (model !== undefined && isOpenAi(connection.address.host)) {
    return { name: model, profile: await profileByName("openai", model) };
  }
  let listings: readonly unknown[];
  try {
    listings = await listModels(connection, signal);
  } catch (cause) {
    if (!(cause instanceof ModelError)) throw cause;
    const name = model ?? "the server's model";
    const profile = await profileByName("other", name);
    if (settings.purpose === "plan" && (settings.window ?? profile.listedWindow) !== undefined)
      return { name, profile };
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

function isOpenAi(host: string): boolean {
  return host.endsWith(OPENAI_HOST) || host.endsWith(".openai.azure.com");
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
  const { host } = connection.address;
  if (isOpenAi(host)) return profileByName("openai", name);
  const listedWindow = positiveAt(listing, "context_length") ?? positiveAt(listing, "context_window");
  if (host.endsWith("openrouter.ai")) {
    const parameters = listAt(listing, "supported_parameters");
    return { kind: "openrouter", listedWindow, parameters };
  }
  if (listings.some((entry) => textAt(entry, "owned_by") === "vllm" || positiveAt(entry, "max_model_len"))) {
    return vllmProfile(connection, name, listing, listed(textAt(listing, "parent")));
  }
  return (
    (await llamaCppProfile(connection, name, listing ?? listings[0], signal)) ??
    (await ollamaProfile(connection, name, signal)) ??
    (listedWindow === undefined ? await profileByName("other", name) : { kind: "other", listedWindow })
  );
}

async function profileByName(kind: "openai" | "other", name: string): Promise<Profile> {
  const { window, leastEffort } = await lookUpOpenAiModel(name);
  // Open weights have whatever window their host gave them.
  return { kind, listedWindow: name.startsWith("gpt-oss") ? undefined : window, leastEffort };
}
