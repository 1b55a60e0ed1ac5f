import { listAt, positiveAt, textAt } from "../json.js";
import type { Connection } from "./connection.js";
import type { Profile } from "./profile.js";

/** The window is that of the loaded model, which is often far below the longest that it was trained for. */
export async function lmStudioProfile(
  connection: Connection,
  model: string,
  signal: AbortSignal | undefined,
): Promise<Profile | undefined> {
  const models = listAt(await connection.lookUp("/api/v1/models", undefined, signal), "models");
  if (models?.some((entry) => listAt(entry, "loaded_instances"))) {
    const loaded = models.flatMap((entry) =>
      (listAt(entry, "loaded_instances") ?? []).filter((one) =>
        [textAt(one, "id"), textAt(entry, "key")].includes(model),
      ),
    );
    return { kind: "lmstudio", reportedWindow: positiveAt(loaded, 0, "config", "context_length") };
  }
  const older = listAt(await connection.lookUp("/api/v0/models", undefined, signal), "data");
  if (!older?.some((entry) => textAt(entry, "state"))) return undefined;
  const entry = older.find((one) => textAt(one, "id") === model);
  return { kind: "lmstudio", reportedWindow: positiveAt(entry, "loaded_context_length") };
}
