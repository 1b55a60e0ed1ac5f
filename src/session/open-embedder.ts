import * as E from "fp-ts/lib/Either.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import type { Embedder } from "../base/model.js";
import type { Price, PricedModel } from "../machine/replies/models.js";
import { batchedModel } from "../models/embedding/batched.js";
import { isEmbedded } from "../models/open.js";
import { CannotOpen } from "../models/opened-model.js";
import { priceOf } from "../models/prices.js";
import type { ModelSettings } from "../models/settings.js";
import { usualServer, type Opening } from "./open-models.js";
import type { RunOptions } from "./options.js";
import { withTimeout } from "./timeout.js";

/** The model that answers `M` at the type `Vector`. Opening it loads no weights and sends nothing. */
export async function openEmbedder(
  options: RunOptions,
  { purpose, onDownload, onOpen }: Opening,
): Promise<E.Either<Diagnostic, Omit<PricedModel, "window">>> {
  const { embeddingPrice, timeoutSeconds, signal } = options;
  const chosen = chosenIn(options);
  const given: Price | undefined = embeddingPrice === undefined ? undefined : { input: embeddingPrice, output: 0 };
  if (typeof chosen === "object") {
    const model = withTimeout(batchedModel(chosen), timeoutSeconds);
    return E.right({ model, price: given ?? (model.free ? { input: 0, output: 0 } : undefined) });
  }
  if (chosen === undefined && options.embeddingBaseUrl !== undefined) return E.left(NO_NAME);
  const server = serverFor(options);
  try {
    const settings = { ...server, model: chosen, purpose, timeoutSeconds, signal, onDownload };
    const model = batchedModel(await embedderFor(settings));
    onOpen(model);
    const listed = given ?? (await priceOf(model, server.baseUrl));
    return E.right({ model, price: listed });
  } catch (cause) {
    if (cause instanceof CannotOpen) return E.left(cause.diagnostic);
    throw cause;
  }
}

/** The default one needs a package and a download, as a model that is fetched to run on this machine already does. */
export function hasEmbedder(options: RunOptions): boolean {
  const { model = process.env["LAMRUN_MODEL"], queue } = options;
  if (chosenIn(options) !== undefined) return true;
  if (typeof model === "object" || queue !== undefined) return false;
  return model === undefined ? isEmbedded(usualServer(options)) : model.startsWith("hf:");
}

function chosenIn({ embeddingModel }: RunOptions): RunOptions["embeddingModel"] {
  return embeddingModel ?? (process.env["LAMRUN_EMBEDDING_MODEL"]?.trim() || undefined);
}

const NO_NAME = error("input/option", "--embedding-base-url needs the name of the server's model", {
  hint: "give --embedding-model too",
});

/** The usual key goes only to the usual server. */
function serverFor(options: RunOptions): Pick<ModelSettings, "baseUrl" | "apiKey"> {
  const usual = usualServer(options);
  const { embeddingBaseUrl: baseUrl = usual.baseUrl } = options;
  const ownKey = options.embeddingApiKey ?? process.env["LAMRUN_EMBEDDING_API_KEY"];
  const apiKey = ownKey || (baseUrl === usual.baseUrl ? usual.apiKey : undefined);
  return { baseUrl: baseUrl?.trim() || undefined, apiKey: apiKey?.trim() || undefined };
}

async function embedderFor(settings: ModelSettings): Promise<Embedder> {
  const { model } = settings;
  if (model === undefined || isEmbedded({ model }))
    return (await import("../models/embedding/embedded-embedder.js")).embeddedEmbedder(settings);
  return (await import("../models/embedding/server-embedder.js")).serverEmbedder(model, settings);
}
