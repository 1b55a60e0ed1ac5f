import { ModelError, type Embedder } from "../../base/model.js";
import { at, listAt, positiveAt } from "../json.js";
import { CannotOpen } from "../opened-model.js";
import { OPENAI_HOST, parseAddress } from "../server/address.js";
import { classify, complaintIn } from "../server/complaint.js";
import { Connection } from "../server/connection.js";
import type { ModelSettings } from "../settings.js";

const DEFAULT_TIMEOUT_SECONDS = 600;

/** OpenAI's models read 8,191 tokens of an older tokenizer, which needs up to three for one of o200k. */
const OPENAI_WINDOW = 2_000;

/** A model behind `/v1/embeddings`. Nothing is sent until there is a text. */
export function serverEmbedder(model: string, settings: ModelSettings): Embedder {
  const address = parseAddress(settings.baseUrl, settings.apiKey);
  const isOpenAi = address.host === OPENAI_HOST;
  if (settings.purpose === "run" && isOpenAi && address.authorization === undefined)
    throw new CannotOpen("input/no-key", "an embedding model of OpenAI's needs an API key, and none is set", {
      hint: "set OPENAI_API_KEY, or give --embedding-base-url for another server, or leave --embedding-model out",
    });
  const connection = new Connection(address);
  return {
    name: model,
    identity: JSON.stringify({ server: address.baseUrl, model }),
    ...(isOpenAi && { window: OPENAI_WINDOW }),
    async embed({ texts, signal }) {
      const seconds = settings.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
      const response = await connection.embed({ model, input: texts }, seconds, signal);
      const complaint = complaintIn(response, address.redact);
      if (complaint && [404, 405, 501].includes(response.status))
        throw new ModelError("fatal", `${address.baseUrl} has no embeddings from ${model}: ${complaint.message}`, {
          hint: "check --embedding-model and --embedding-base-url; llama-server needs its --embeddings switch",
        });
      if (complaint) throw classify(complaint);
      const indexOf = (entry: unknown): number => positiveAt(entry, "index") ?? 0;
      const entries = (listAt(response.body, "data") ?? []).toSorted((a, b) => indexOf(a) - indexOf(b));
      return {
        vectors: entries.map((entry) => at(entry, "embedding") as number[]),
        inputTokens: positiveAt(response.body, "usage", "prompt_tokens"),
      };
    },
    close: () => connection.close(),
  };
}
