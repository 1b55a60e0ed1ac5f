// How the simulated perfect reader reads passages, when it is told what the sentences of a test's input mean.

/** What one sentence says, to a reader who sees all of it. */
export interface Fact {
  readonly sentence: string;
  readonly answer: string;
  /** Words of the question, of a review table's column, that it answers. */
  readonly asked?: string;
  /** It is this only where the prompt says that it is in this file. */
  readonly file?: string;
  /** It makes sense only with these words in view, as "that sum is doubled" does. */
  readonly needs?: string;
  /** Of facts that conflict, the latest holds. */
  readonly date?: number;
  readonly score?: number;
}

const spaced = (text: string) => text.replace(/\s+/g, " ").trim();

export function passagesOf(text: string) {
  const [, ...parts] = text.split(/^\[Passage (\d+)(?:: (.*))?\]\n/m);
  let file = "";
  return Array.from({ length: parts.length / 3 }, (_, at) => {
    const [number, place = "", body] = parts.slice(at * 3, at * 3 + 3);
    if (place !== "" && !place.startsWith("page ")) file = place.split(", ")[0]!;
    return { passage: Number(number), file, text: body!.replace(/^\(The file starts: .*\n/, "") };
  });
}

/** Each occurrence of a fact. A sentence may run on into the next passage of its file. */
function found(facts: readonly Fact[], text: string, prompt: string) {
  const passages = passagesOf(text);
  return passages.flatMap(({ passage, file, text: own }, at) => {
    const next = passages[at + 1];
    const [start, whole] = [spaced(own), spaced(next?.file === file ? `${own} ${next.text}` : own)];
    return facts
      .filter((fact) => (fact.file ?? file) === file && (!fact.needs || spaced(prompt).includes(fact.needs)))
      .flatMap((fact) => {
        const [wanted, places] = [spaced(fact.sentence), [] as number[]];
        for (let from = whole.indexOf(wanted); from >= 0 && from < start.length; from = whole.indexOf(wanted, from + 1))
          places.push(from);
        return places.map(() => ({ ...fact, passage, quote: fact.sentence }));
      });
  });
}

/** The reply to a prompt that reads or weighs passages. To any other it has none. */
export function replyFromFacts(prompt: string, facts: readonly Fact[]): unknown {
  const within = (tag: string) => new RegExp(`<${tag}>\\n([^]*)\\n</${tag}>`).exec(prompt)?.[1] ?? "";
  const hits = () => found(facts, within("text"), prompt);
  if (prompt.startsWith("Find the answer"))
    return {
      value: hits()
        .slice(-3)
        .map(({ passage, quote, answer }) => ({ passage, quote, answer })),
    };
  if (prompt.startsWith("List everything")) {
    const scored = (score?: number) => (prompt.includes('The "score"') ? { score } : {});
    return {
      value: hits().map(({ passage, quote, answer, score }) => ({ passage, quote, item: answer, ...scored(score) })),
    };
  }
  if (prompt.startsWith("Below is one part of a document")) {
    const request = prompt.slice(prompt.lastIndexOf("</text>"));
    const [hit] = hits()
      .filter(({ asked }) => request.includes(asked!))
      .toSorted((a, b) => (b.date ?? 0) - (a.date ?? 0));
    if (!request.includes('"quote"')) return { value: hit !== undefined };
    const answer = request.includes('"answer": number') ? Number(hit!.answer) : hit!.answer;
    return { quote: hit!.quote, passage: hit!.passage, ...(request.includes('"answer"') && { answer }) };
  }
  if (prompt.startsWith("Earlier: ")) {
    const [earlier, later] = prompt.split("\nLater: ").map(spaced);
    const change = facts.find(({ sentence, needs }) => needs && earlier!.includes(needs) && later!.includes(sentence));
    return prompt.includes('"answer"') ? { answer: change?.answer ?? "as before" } : { value: change === undefined };
  }
  if (prompt.startsWith("Several passages")) {
    const dates = `\n${within("passages")}`
      .split(/\n\d+\. /)
      .slice(1)
      .map((shown) =>
        facts.filter(
          (fact) =>
            shown.includes(`It gives: ${fact.answer}\n`) || shown.includes(`It gives: ${spaced(fact.sentence)}\n`),
        ),
      )
      .map((matching) => Math.max(0, ...matching.map((fact) => fact.date ?? 0)));
    const holds = dates.flatMap((date, at) => (date === Math.max(...dates) ? [at + 1] : []));
    return { why: "The latest holds.", holds };
  }
  return undefined;
}
