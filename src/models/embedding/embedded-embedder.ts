import type { LlamaEmbeddingContext, LlamaModel, Token } from "node-llama-cpp";
import { ModelError, type Embedder } from "../../base/model.js";
import { meanDirection } from "../../base/vectors/vector.js";
import { startEngine, type Engine } from "../embedded/engine.js";
import { embeddingFileFor, type ModelFile } from "../embedded/model-file.js";
import { CannotOpen } from "../opened-model.js";
import type { ModelSettings } from "../settings.js";
import { TokenPool } from "../token-pool.js";
import { messageOf } from "../wording.js";

const CONTEXT = 512;

/** For the tokens that begin and end a text, and the one that the engine keeps free. */
const MARKS = 4;

/** Node runs so many native tasks at once. */
const MOST_CONTEXTS = 4;

interface Loaded {
  readonly engine: Engine;
  readonly model: LlamaModel;
  readonly contexts: readonly LlamaEmbeddingContext[];
}

/** A model on this machine. It is fetched and loaded at the first text that the cache does not have. */
export async function embeddedEmbedder(settings: ModelSettings): Promise<Embedder> {
  const file = await embeddingFileFor(settings);
  const turns = new TokenPool(1);
  let loading: Promise<Loaded> | undefined;
  return {
    name: file.name,
    identity: file.identity,
    free: true,
    concurrency: 2,
    embed: ({ texts, signal }) =>
      turns.hold(1, signal, async () => embedAll(await (loading ??= load(file)), texts, signal)),
    // Its memory must outlive the batch that is using it.
    close: () =>
      turns.hold(1, new AbortController().signal, async () => {
        await (await loading?.catch(() => undefined))?.engine.llama.dispose();
      }),
  };
}

async function load(file: ModelFile): Promise<Loaded> {
  const engine = await startEngine().catch(unusable("install node-llama-cpp beside lamrun"));
  try {
    const path = (await file.find(engine.library)) ?? (await file.fetch(engine.library));
    const model = await engine.llama.loadModel({ modelPath: path });
    const { maxThreads } = engine.llama;
    // A short text is too little work to share among threads, so each core takes texts of its own.
    const count = Math.max(1, Math.min(MOST_CONTEXTS, maxThreads));
    const contextSize = Math.min(CONTEXT, model.trainContextSize);
    const sizes = { contextSize, batchSize: contextSize, threads: Math.max(1, Math.floor(maxThreads / count)) };
    const contexts: LlamaEmbeddingContext[] = [];
    while (contexts.length < count) contexts.push(await model.createEmbeddingContext(sizes));
    return { engine, model, contexts };
  } catch (cause) {
    await engine.llama.dispose();
    return unusable("try again, or give an embedding model's .gguf file as --embedding-model")(cause);
  }
}

function unusable(cure: string): (cause: unknown) => never {
  return (cause) => {
    const reason = cause instanceof CannotOpen ? (cause.diagnostic.notes?.[0] ?? cause.message) : messageOf(cause);
    throw new ModelError("fatal", `the embedding model could not be loaded: ${reason}`, {
      hint: `${cure}, or name a server's model with --embedding-model`,
    });
  };
}

async function embedAll(
  { model, contexts }: Loaded,
  texts: readonly string[],
  signal: AbortSignal,
): Promise<ArrayLike<number>[]> {
  const vectors: ArrayLike<number>[] = [];
  const left = texts.entries();
  const ended = await Promise.allSettled(
    contexts.map(async (context) => {
      for (const [at, text] of left) {
        signal.throwIfAborted();
        vectors[at] = await embedOne(model, context, model.tokenize(text, false));
      }
    }),
  );
  for (const end of ended) if (end.status === "rejected") throw end.reason;
  return vectors;
}

/** A piece may have many more of this model's tokens than of ours. */
async function embedOne(
  model: LlamaModel,
  context: LlamaEmbeddingContext,
  tokens: Token[],
): Promise<ArrayLike<number>> {
  if (tokens.length === 0) return new Float32Array(model.embeddingVectorSize);
  const room = Math.min(CONTEXT, model.trainContextSize) - MARKS;
  if (tokens.length <= room) return (await context.getEmbeddingFor(tokens)).vector;
  const halves = [tokens.slice(0, tokens.length / 2), tokens.slice(tokens.length / 2)];
  const pieces = [];
  for (const half of halves) pieces.push({ components: await embedOne(model, context, half), weight: half.length });
  return meanDirection(pieces);
}
