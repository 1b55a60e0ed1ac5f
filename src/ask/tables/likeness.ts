import { error, warning } from "../../base/diagnostics/diagnostic.js";
import { counted, grouped, listed } from "../../base/diagnostics/wording.js";
import { sumOf } from "../../machine/values/unknown.js";
import { LamrunError } from "../../session/errors.js";
import type { Draft, Inquiry } from "../descriptor.js";
import { TaskProgram, type Args } from "../program/task-program.js";
import type { Unit } from "../tasks.js";
import { amountIn } from "../tasks/likeness.js";
import { textsOf, wantedQuery, type Filling } from "./filling.js";
import { inputOf, unitName, type Input, type InputTable } from "./input.js";
import { fieldsToShow } from "./plan.js";
import { asWritten, block, stem, tableSource } from "./source.js";

/** In tokens: a prompt's own words, and each row's number and seams. */
const FRAMING = 400;
const AROUND_A_ROW = 24;

/** A record and its ten candidates. */
const ROWS_IN_A_MATCH = 11;

const USUAL_AMOUNT = 10;

/** For the tasks that compare rows: duplicates, matches and the best few. */
export async function draftLikeness({ session, doc, question, settings, route: { task } }: Inquiry): Promise<Draft> {
  const input = await inputOf(session, doc, question, settings.items);
  const sides = tablesFor(input, task, question).map((table): Filling => {
    const column = { name: "", question, reads: fieldsToShow(table, false), type: { kind: "text" } } as const;
    return { table, column, condition: undefined };
  });
  const { counter, usual } = await session.models();
  const amount = amountIn(question) ?? USUAL_AMOUNT;
  const inACall = task === "best" ? Math.max(20, 2 * amount) : ROWS_IN_A_MATCH;
  const reply = task === "best" ? 40 * (amount + 1) : usual.cap;
  const room = usual.window - reply - FRAMING - 2 * counter(question);
  const rowSize = Math.max(1, Math.floor(room / inACall) - AROUND_A_ROW);
  const sizes = sides.map((side) => textsOf(side, [side.table]).map(counter));
  const cut = sizes.flat().filter((size) => size > rowSize).length;
  if (cut > 0) {
    const message = `the model sees only the first ${grouped(rowSize)} tokens of ${counted(cut, "row")}, as a call holds ${inACall}`;
    session.report([warning("limit/window", message, { hint: "use a model with a larger window" })]);
  }

  const [lefts = []] = sizes;
  const leastLeaves = task === "best" ? Math.ceil(lefts.length / inACall) : lefts.length;
  const tokens = sumOf(lefts, (size) => Math.min(size, rowSize)) * (task === "best" ? 1 : inACall);
  const unit: Args = input.unit === "records" ? {} : { unit: unitName(input.unit) };
  const relation = relationIn(question);
  const fields = sides.map(
    ({ table, column }) => `${table.name} (${counted(table.count, "row")}: ${column.reads.join(", ")})`,
  );
  return {
    program: new TaskProgram(task, { generated: { "generated.lam": moduleFor(sides, input.unit) } }),
    args: { ...unit, rowSize, ...(task === "best" ? { question, amount } : { relation }) },
    understood: { tables: listed(fields, "and"), ...(task === "best" ? { amount: String(amount) } : { relation }) },
    workload: { tokens, window: usual.window, largest: room, leastLeaves, framing: FRAMING, reply: 8 * inACall },
    params: () => ({}),
  };
}

/** Of two tables, the one that the question names first is on the left. */
function tablesFor({ tables, parts }: Input, task: string, question: string): readonly InputTable[] {
  const found = task === "match" && parts.length > 0 ? parts : tables;
  const wanted = task === "match" ? 2 : 1;
  if (found.length !== wanted)
    throw new LamrunError([
      error("input/tables", `the task ${task} takes ${counted(wanted, "table")}, but the input has ${found.length}`),
    ]);
  const placeOf = ({ name }: InputTable): number => {
    const at = (question.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).findIndex((word) => word === name);
    return at < 0 ? question.length : at;
  };
  return found.toSorted((a, b) => placeOf(a) - placeOf(b));
}

const NO_SUBJECT =
  /^(rows?|records?|entr(y|ies)|items?|lines?|in|to|the|of|from|as|are|is|and|there|these|this|here)$/i;

/** "Find duplicate customers" is about the same customer. */
function relationIn(question: string): string {
  const [, same] = /\bthe same (\p{L}+)/iu.exec(question) ?? [];
  const [, plural] =
    /\b(?:duplicated?|de-?dup\w*|match|link|reconcile) (?:the |these |our )?(\p{L}+s)\b/iu.exec(question) ?? [];
  const subject = same ?? plural?.replace(/ies$/, "y").replace(/(?<=ss)es$|(?<!s)s$/, "");
  return `the same ${subject === undefined || NO_SUBJECT.test(subject) ? "thing" : subject}`;
}

function moduleFor(sides: readonly Filling[], unit: Unit): string {
  const parts = [...(unit === "records" ? [] : ["items"]), "columns/wanted"];
  const definitions = sides.flatMap((side, at) => {
    const { table, column } = side;
    const name = at === 0 ? "left" : "right";
    const columns = table.columns.filter((one) => column.reads.includes(one.name));
    return [
      tableSource({ ...table, columns }, unit),
      `let ${name}Rows doc : [Wanted] = sql ${block(wantedQuery(side))} {${table.name} = ${stem(table.name)}Table doc}`,
      `let ${name}Written doc = ${asWritten(table, unit)}`,
    ];
  });
  return [...parts.map((part) => `import "../parts/${part}.lam"`), ...definitions].join("\n\n");
}
