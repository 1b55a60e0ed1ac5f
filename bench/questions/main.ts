// How `ask` does on sets of questions, with a real model or with one that is answered through files.
//   npx tsx bench/questions/main.ts (routes|answers|direct SET…)… (--model NAME | --replay FOLDER) [--cache FOLDER]
// A set is a .jsonl file (see sets.ts), wtq:FOLDER, or oolong:TREC_FILE.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { inquire } from "../../src/ask/design.js";
import type { Json, Model } from "../../src/base/model.js";
import { ask, compile, LamrunError, type AskOptions } from "../../src/index.js";
import { openEmbeddedModel } from "../../src/models/embedded/embedded-model.js";
import { withSession } from "../../src/session/with-session.js";
import { readTrec } from "../accuracy/trec.js";
import { isRight } from "./marking.js";
import { replayed, UNANSWERED, withTrueLabels } from "./replay.js";
import { listedIn, oolong, wikiTables, type Question } from "./sets.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: "string" },
    replay: { type: "string" },
    cache: { type: "string" },
    seed: { type: "string", default: "1" },
  },
});

const WTQ_QUESTIONS = 40;

/** A refusal names a cause and gives no answer. Any other error stops the run. */
const REFUSAL =
  /^(model\/(unclear-question|cut-off|bad-reply)|input\/(cell|row|column|header)|(run|limit)\/(sql|window))$/;

interface Verdict {
  readonly mark: "right" | "wrong" | "refused" | "pending";
  readonly said: string;
}

const marked = (isSo: boolean, said: string): Verdict => ({ mark: isSo ? "right" : "wrong", said });

async function route({ question, tasks, given }: Question, options: AskOptions): Promise<Verdict> {
  const { task } = await withSession(
    "run",
    { ...options, ...given },
    {},
    async (session) => (await inquire(session, question, {})).route,
  );
  return marked(tasks.includes(task), task);
}

/** On a CPU, a summary that is picked by mistake takes longer than all the rest of a set. */
const GIVES_NO_ROWS = ["summarise", "translate"];

async function answer(asked: Question, options: AskOptions): Promise<Verdict> {
  const { question, given, rows, accepts } = asked;
  const picked = options.cache ? (await route(asked, options)).said : "";
  if (GIVES_NO_ROWS.includes(picked)) return marked(false, picked);
  const result = await ask(question, { ...options, ...given });
  const found = (result.value as { rows?: Record<string, Json>[] }).rows?.map((row) => Object.values(row)) ?? [
    [result.answer],
  ];
  const { query = result.task, columns = "" } = result.understood;
  return marked(
    accepts ? accepts(result.answer) : !!rows && isRight(rows, found),
    `${result.answer?.slice(0, 100)} ⇐ ${query} ${columns}`,
  );
}

const DIRECT = compile(`
  param question : Text
  param table : Text
  let main : [Text] = M {cap = 80} "Answer the question from this table. Give only the answer: one value, or several if it asks for several.\\n\\n{{table}}\\n\\nQuestion: {{question}}"`);

async function direct({ question, given, rows }: Question, options: AskOptions): Promise<Verdict> {
  const table = readFileSync(given.files?.[0] as string, "utf8");
  const { value } = await DIRECT.run<string[]>({ ...options, args: { question, table } });
  return marked(
    !!rows &&
      isRight(
        rows,
        value.map((one) => [one]),
      ),
    value.join(" | "),
  );
}

async function verdictOn(work: () => Promise<Verdict>, question: Question): Promise<Verdict> {
  try {
    return await work();
  } catch (thrown) {
    if (!(thrown instanceof LamrunError)) throw thrown;
    if (thrown.message.includes(UNANSWERED)) return { mark: "pending", said: "" };
    if (!REFUSAL.test(thrown.code)) throw thrown;
    return { mark: question.rows === null ? "right" : "refused", said: `refused: ${thrown.message.slice(0, 400)}` };
  }
}

const MODES: Readonly<Record<string, typeof route>> = { routes: route, answers: answer, direct };

// One model serves every question, so that it keeps the start that their prompts share.
const opened = flags.replay === undefined ? await openEmbeddedModel({ model: flags.model, purpose: "run" }) : undefined;
let perform = answer;
for (const set of positionals) {
  perform = MODES[set] ?? perform;
  if (set in MODES) continue;
  const [, kind, path = set] = /^(wtq|oolong):(.*)/.exec(set) ?? [];
  const trec = kind === "oolong" ? readTrec(path) : undefined;
  const questions = trec
    ? oolong(trec, Number(flags.seed))
    : kind
      ? wikiTables(path, WTQ_QUESTIONS, Number(flags.seed))
      : listedIn(path);
  const plain: Model = opened ? { ...opened, close: undefined } : replayed(flags.replay!);
  const options = { model: trec ? withTrueLabels(plain, trec) : plain, cache: flags.cache ?? false };
  // Prompts of one kind go together, since the model keeps only its last one.
  if (opened && flags.cache && perform === answer)
    for (const question of questions) await verdictOn(() => route(question, options), question);
  const tally = { right: 0, wrong: 0, refused: 0, pending: 0 };
  for (const question of questions) {
    const { mark, said } = await verdictOn(() => perform(question, options), question);
    // So that one round of replies has both the task and the query.
    const task = question.tasks[0] as AskOptions["task"];
    if (mark === "pending" && perform === answer)
      await verdictOn(() => answer(question, { ...options, task }), question);
    tally[mark]++;
    const expected =
      mark === "right" || !question.rows ? "" : ` (expected ${JSON.stringify(question.rows).slice(0, 100)})`;
    console.log(`${mark.padEnd(8)}${question.question}${expected}\n        ${said.replace(/\s+/g, " ")}`);
  }
  console.log(`${set}: ${JSON.stringify(tally)} of ${questions.length}`);
}
await opened?.close?.();
