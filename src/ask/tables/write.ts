import * as E from "fp-ts/lib/Either.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";
import { firstChunk } from "../../base/text/cut.js";
import { Text } from "../../base/text/text.js";
import { LamrunError } from "../../session/errors.js";
import type { Invocation } from "../../session/session.js";
import { nodesIn } from "../../sql/parse.js";
import { CALCULATIONS } from "../../sql/types.js";
import type { Inquiry } from "../descriptor.js";
import { isModestModel } from "../model-size.js";
import { TaskProgram } from "../program/task-program.js";
import { checked, type Checked, type Checking } from "./check.js";
import { describeTables } from "./describe.js";
import { columnAt, type Input } from "./input.js";
import { Objection } from "./objection.js";
import { confirmed } from "./vote.js";
import { touches } from "./words.js";

/** The first query, and two more. */
const MOST_TRIES = 3;

/** A modest model that is told this fills its query with comments, in place of conditions. */
const GLOSS = "If it stands for some words of the question, put those words after it in a /* comment */.";

/** In tokens. */
const LONGEST_QUERY = 800;
const LONGEST_PREAMBLE = 300;

const FOR_TASK: Readonly<Record<string, string>> = {
  classify:
    "If each row is to get a label: SELECT *, one_of(…). any_of is like one_of, but gives all the labels that fit.",
  pairwise: "If pairs are asked for, give two columns, and each pair once, with the lower value first.",
};

/** Has the model write the query, and tells it why a check failed. It throws the last `Objection`. */
export async function writeQuery(
  inquiry: Inquiry,
  input: Input,
  checking: Checking,
  more: (query: Checked) => void,
): Promise<Checked> {
  const { session, question } = inquiry;
  const prompt = await prompter(inquiry, input, checking);
  const isModest = isModestModel((await session.models()).usual);
  const tried: string[] = [];
  let [complaint, absent]: [string, Objection | undefined] = ["", undefined];
  const written = async (temperature = 0): Promise<string> =>
    ((await session.run(await prompt(complaint, temperature))) as Text).toString();
  const passing = (text: string): Checked => {
    const query = checked(text, { ...checking, question, isDoubtful: isModest });
    more(query);
    if (absent && !derives(query)) throw new Objection(absent.message, { ...absent.details, isFinal: true });
    return query;
  };
  const sample = async (temperature: number): Promise<Checked | undefined> => {
    try {
      return passing(await written(temperature));
    } catch (thrown) {
      if (thrown instanceof Objection || thrown instanceof Fault) return undefined;
      if (thrown instanceof LamrunError && /^model\/(cut-off|bad-reply)$/.test(thrown.code)) return undefined;
      throw thrown;
    }
  };
  for (;;) {
    const text = await written();
    try {
      const query = passing(text);
      // A trial's few rows would make different queries agree.
      return isModest && !checking.isSample ? await confirmed(query, sample) : query;
    } catch (thrown) {
      if (!(thrown instanceof Objection)) throw thrown;
      const { isFinal, advice, mayGloss, absent: column } = thrown.details;
      if (isFinal || tried.includes(text) || tried.push(text) >= MOST_TRIES)
        throw new Objection(thrown.message, { ...thrown.details, query: isFinal ? undefined : text });
      if (column !== undefined && isOnlyInQuestion(column, question, checking)) absent ??= thrown;
      const cure = advice ?? (column === undefined ? undefined : readerAdvice(checking));
      // A small model that is shown its query writes it again.
      complaint += `\nAn earlier query was turned down, because ${thrown.message}.${cure ? ` So ${cure}.` : ""}`;
      if (mayGloss && !isModest) complaint += ` ${GLOSS}`;
    }
  }
}

function isOnlyInQuestion(column: string, question: string, { tables }: Checking): boolean {
  const names = tables.flatMap((table) => [table, ...table.columns]).map(({ name }) => name);
  return touches(question, column) && !touches(names.join(" "), column);
}

/** A column that the question names and the table lacks may be worked out or read, but not swapped for another. */
function derives({ query }: Checked): boolean {
  const isCalculated = nodesIn(query.parsed.root).some(
    (node) => node.type === "BinaryExpr" && CALCULATIONS.includes(node.op),
  );
  return isCalculated || query.taken.some(({ field }) => columnAt(query.tables, field.base)?.added);
}

function readerAdvice({ tables }: Checking): string | undefined {
  const prose = tables.flatMap(({ columns }) => columns).find(({ isProse }) => isProse);
  return prose && `if ${prose.name} states it, a reader can find it`;
}

async function prompter(
  { session, question, route }: Inquiry,
  input: Input,
  { tables, today, labels }: Checking,
): Promise<(complaint: string, temperature: number) => Promise<Invocation>> {
  const { counter, usual } = await session.models();
  const program = new TaskProgram("write-query.lam");
  const replyCap = Math.ceil(Math.min(LONGEST_QUERY, usual.window / 4)) + (usual.thinks ? usual.cap : 0);
  const preamble =
    input.preamble &&
    firstChunk(Text.of(input.preamble), Math.ceil(Math.min(LONGEST_PREAMBLE, usual.window / 12)), counter).toString();
  const notes = [
    preamble && `The input starts: ${preamble}`,
    labels && `The labels for one_of are '${labels.join("|")}'.`,
    FOR_TASK[route.task],
  ].filter(Boolean);
  const shown = tables.filter(({ name }) => input.tables.some((table) => table.name === name));
  const hasProse = route.task === "classify" || shown.some(({ columns }) => columns.some(({ isProse }) => isProse));
  return async (complaint, temperature) => {
    for (const hasValues of [true, false]) {
      const work = program.work("main", {
        question,
        complaint,
        temperature,
        today,
        hasProse,
        replyCap,
        tables: [describeTables(shown, hasValues), ...notes].join("\n"),
      });
      if (E.isRight(await session.bound(work))) return work;
    }
    const message = `the window of ${grouped(usual.window)} tokens cannot hold the question, the tables' columns and the instructions`;
    throw new LamrunError([
      error("limit/window", message, { hint: "use a larger window, or give the query with --sql" }),
    ]);
  };
}
