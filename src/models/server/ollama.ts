import { listAt, positiveAt, textAt } from "../json.js";
import type { Connection } from "./connection.js";
import type { Profile } from "./profile.js";

export async function ollamaProfile(
  connection: Connection,
  model: string,
  signal: AbortSignal | undefined,
): Promise<Profile | undefined> {
  const loadedModels = listAt(await connection.lookUp("/api/ps", undefined, signal), "models");
  if (loadedModels === undefined) return undefined;
  const loaded = loadedModels.find((entry) => isSameModel(textAt(entry, "name"), model));
  const shown = await connection.lookUp("/api/show", { model }, signal);
  // The context length in `model_info` is the trained one, which the server does not use unless it is told to.
  const configured = /^num_ctx\s+(\d+)/m.exec(textAt(shown, "parameters") ?? "")?.[1];
  return {
    kind: "ollama",
    reportedWindow: positiveAt(loaded, "context_length") ?? (configured === undefined ? undefined : Number(configured)),
    weights: textAt(shown, "modified_at"),
    slots: 1,
  };
}

export function isSameModel(listed: string | undefined, asked: string): boolean {
  return listed === asked || listed === `${asked}:latest`;
}
