/** The most index entries read for one text. Its rarest trigrams come first, and they say the most. */
const MOST_VISITS = 30_000;

interface Postings {
  readonly texts: number[];
  readonly weights: number[];
}

/** Finds texts that are spelt alike, by the cosine of their character trigrams, each weighted by its rarity. */
export class TrigramIndex {
  private readonly postings = new Map<string, Postings>();
  private readonly size: number;

  constructor(texts: readonly string[]) {
    this.size = texts.length;
    texts.forEach((text, at) => {
      for (const trigram of trigramsOf(text)) {
        const postings = this.postings.get(trigram) ?? { texts: [], weights: [] };
        this.postings.set(trigram, postings);
        postings.texts.push(at);
      }
    });
    const squares = new Float64Array(texts.length);
    for (const postings of this.postings.values())
      for (const at of postings.texts) squares[at] = (squares[at] as number) + this.rarity(postings) ** 2;
    for (const postings of this.postings.values())
      for (const at of postings.texts) postings.weights.push(this.rarity(postings) / Math.sqrt(squares[at] as number));
  }

  /** Adds each text's likeness to `scores`, which must be all 0, and gives the texts that have some. */
  score(text: string, scores: Float64Array): number[] {
    const found = [...trigramsOf(text)]
      .flatMap((trigram) => this.postings.get(trigram) ?? [])
      .sort((a, b) => a.texts.length - b.texts.length);
    const length = Math.sqrt(found.reduce((sum, postings) => sum + this.rarity(postings) ** 2, 0));
    const touched: number[] = [];
    let visits = 0;
    for (const postings of found) {
      if ((visits += postings.texts.length) > MOST_VISITS) break;
      const weight = this.rarity(postings) / length;
      postings.texts.forEach((other, at) => {
        if (scores[other] === 0) touched.push(other);
        scores[other] = (scores[other] as number) + weight * (postings.weights[at] as number);
      });
    }
    return touched;
  }

  private rarity({ texts }: Postings): number {
    return Math.log((this.size + 1) / texts.length);
  }
}

/** Case, accents and signs are dropped, so that "KX-TG 93" is much like "kxtg93". */
function trigramsOf(text: string): Set<string> {
  const letters = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s]/gu, "");
  const plain = ` ${letters.trim().replace(/\s+/g, " ")} `;
  return new Set(Array.from({ length: Math.max(0, plain.length - 2) }, (_, at) => plain.slice(at, at + 3)));
}
