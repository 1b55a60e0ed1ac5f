import { chunks } from "../../base/text/cut.js";
import { grouped } from "../../base/diagnostics/wording.js";
import { ModelError, type Embedder, type Model, type ModelReply } from "../../base/model.js";
import { countO200k } from "../../base/text/counter.js";
import { Text } from "../../base/text/text.js";
import { meanDirection, MOST_DIMENSIONS, packed } from "../../base/vectors/vector.js";

/** The most that every common server takes in one request. */
const BATCH_SIZE = 32;
const REQUESTS_AT_ONCE = 4;

/** Small embedding models read 256 of their own tokens, and some servers drop the rest in silence. */
const PIECE_TOKENS = 160;

/** How long a batch that is not full waits for more texts. */
const GATHERING_MS = 50;

interface Piece {
  readonly text: string;
  readonly signal: AbortSignal;
  readonly resolve: (embedded: Embedded) => void;
  readonly reject: (cause: unknown) => void;
}

interface Embedded {
  readonly components: ArrayLike<number>;
  readonly weight: number;
  readonly tokens: number | undefined;
}

/**
 * An embedder as a model whose reply is a packed vector, so that each text is planned, budgeted, retried and stored as
 * any call is. The texts that wait at one time go in batches. A long one is embedded in pieces, so all of it counts.
 */
export function batchedModel(embedder: Embedder): Model {
  const { batchSize = BATCH_SIZE, concurrency = REQUESTS_AT_ONCE, window = PIECE_TOKENS, identity } = embedder;
  let waiting: Piece[] = [];
  let timer: NodeJS.Timeout | undefined;

  const flush = (): void => {
    const batch = waiting;
    waiting = [];
    clearTimeout(timer);
    timer = undefined;
    if (batch.length > 0) void send(embedder, batch);
  };
  const embedded = (text: string, signal: AbortSignal): Promise<Embedded> =>
    new Promise((resolve, reject) => {
      if (waiting.push({ text, signal, resolve, reject }) >= batchSize) flush();
      else timer ??= setTimeout(flush, GATHERING_MS);
    });

  return {
    name: embedder.name ?? "the embedding model",
    ...(identity !== undefined && { identity: JSON.stringify({ embeddings: identity, window }) }),
    embeds: true,
    free: embedder.free ?? false,
    concurrency: batchSize * concurrency,
    flush,
    async complete({ prompt, signal }): Promise<ModelReply> {
      const pieces = await Promise.all(piecesOf(prompt, window).map((piece) => embedded(piece, signal)));
      const inputTokens = pieces.reduce((sum, { tokens = NaN }) => sum + tokens, 0);
      return {
        text: packed(meanDirection(pieces)),
        ...(inputTokens >= 0 && { usage: { inputTokens, outputTokens: 0 } }),
      };
    },
    close: async () => embedder.close?.(),
  };
}

function piecesOf(text: string, window: number): string[] {
  const pieces = Buffer.byteLength(text) <= window ? [text] : chunks(Text.of(text), window, countO200k).map(String);
  return pieces.filter((piece) => /\S/.test(piece));
}

async function send(embedder: Embedder, batch: readonly Piece[]): Promise<void> {
  const [first] = batch;
  if (first === undefined) return;
  try {
    // A run gives up on all its requests at once, so one signal stands for all.
    const reply = await embedder.embed({ texts: batch.map(({ text }) => text), signal: first.signal });
    const { vectors, inputTokens } = "vectors" in Object(reply) ? (reply as Counted) : { vectors: reply };
    const checked = checkedVectors(vectors, batch.length);
    const tokens = inputTokens === undefined ? [] : sharesOf(inputTokens, batch);
    checked.forEach((components, at) => {
      const piece = batch[at];
      piece?.resolve({ components, weight: piece.text.length, tokens: tokens[at] });
    });
  } catch (cause) {
    const isOfContent = cause instanceof ModelError && (cause.kind === "refused" || cause.kind === "overflow");
    if (!isOfContent || batch.length === 1) return batch.forEach(({ reject }) => reject(cause));
    // The server may take fewer texts at once, or refuse just one of these.
    const middle = Math.ceil(batch.length / 2);
    await send(embedder, batch.slice(0, middle));
    await send(embedder, batch.slice(middle));
  }
}

interface Counted {
  readonly vectors: unknown;
  readonly inputTokens?: number | undefined;
}

function checkedVectors(vectors: unknown, count: number): ArrayLike<number>[] {
  const unusable = (what: string): ModelError => new ModelError("fatal", `the embedding model gave ${what}`);
  if (!Array.isArray(vectors)) throw unusable("no list of vectors");
  if (vectors.length !== count) throw unusable(`${grouped(vectors.length)} vectors for ${grouped(count)} texts`);
  const lists = vectors.map((one: unknown) => (Array.isArray(one) || ArrayBuffer.isView(one) ? (one as number[]) : []));
  const dimensions = lists[0]?.length ?? 0;
  if (lists.some((list) => list.length === 0 || !list.every(Number.isFinite)))
    throw unusable("a vector that is not a list of numbers");
  if (lists.some((list) => list.length !== dimensions)) throw unusable("vectors of different lengths");
  if (dimensions > MOST_DIMENSIONS)
    throw unusable(`vectors of ${grouped(dimensions)} numbers, and the most is ${grouped(MOST_DIMENSIONS)}`);
  return lists;
}

/** A server counts the whole batch. The shares are whole numbers that add up to its count. */
function sharesOf(total: number, batch: readonly Piece[]): number[] {
  const weights = batch.map(({ text }) => countO200k(text) + 2);
  const whole = weights.reduce((sum, weight) => sum + weight);
  let [reached, given] = [0, 0];
  return weights.map((weight) => {
    const share = Math.round((total * (reached += weight)) / whole) - given;
    given += share;
    return share;
  });
}
