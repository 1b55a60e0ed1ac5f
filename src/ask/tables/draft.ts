import { warning } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { counted, grouped } from "../../base/diagnostics/wording.js";
import { firstChunk } from "../../base/text/cut.js";
import { Text } from "../../base/text/text.js";
import { mostOf, sumOf } from "../../machine/values/unknown.js";
import { tablesUsed } from "../../sql/engine.js";
import type { Draft, Inquiry } from "../descriptor.js";
import { draftInPieces } from "../documents/draft.js";
import { CELLS } from "../documents/review.js";
import { isModestModel, isSmallModel } from "../model-size.js";
import { TaskProgram, type Args } from "../program/task-program.js";
import { capacityOf, type Sizing } from "../sizing.js";
import type { Checked } from "./check.js";
import { showColumn } from "./column.js";
import { testsIn } from "./constants.js";
import { fillingsOf, type Filling, textsOf } from "./filling.js";
import { inputOf, spread, unitName, type Input } from "./input.js";
import { foundLabels, lacksLabels, legendOf } from "./labels.js";
import { Memory, type Cell } from "./memory.js";
import { queryFor } from "./plan.js";
import { sheetOf } from "./sheet.js";
import { NO_CALLS, sizingForItems, sizingForSample } from "./sizing.js";
import { fillingNames, isDistilled, modulesFor } from "./source.js";

const WEAK_LABELS = warning("model/small", "a model this small labels many items wrongly, so the result is rough", {
  hint: "give --model or --base-url for a stronger one",
});

/** For the tasks that add columns and run a query. */
export async function draftQuery(given: Inquiry, revised = (query: Checked): Checked => query): Promise<Draft> {
  const { session, doc, question, route } = given;
  const { agreement } = given.settings;
  const input = await inputOf(session, doc, question, given.settings.items);
  const withSize = async (): Promise<Inquiry> => {
    const { usual } = await session.models();
    const { smallModel = isSmallModel(usual.name), maxItems = isModestModel(usual) ? 1 : undefined } = given.settings;
    return { ...given, settings: { ...given.settings, smallModel, maxItems } };
  };
  let opened: Memory | undefined;
  const openMemory = async (): Promise<Memory> => (opened ??= await Memory.open(await withSize(), input.unit));
  const checked = revised(await queryFor(given, input, openMemory));
  session.report(checked.warnings);
  const needed = fillingsOf(checked);
  const args: Args = input.unit === "records" ? {} : { unit: unitName(input.unit) };
  const programFor = (fillings: readonly Filling[], { smallModel, maxItems } = given.settings): TaskProgram => {
    const isSingly = maxItems === 1 && !smallModel;
    const generated = modulesFor({ ...checked, task: route.task, unit: input.unit, fillings, agreement, isSingly });
    return new TaskProgram("query", { isSmall: smallModel, generated });
  };
  const rows = `${rowsIn(checked)} read`;
  if (needed.length === 0) {
    const finish: Draft["finish"] = (value) => sheetOf(checked, value);
    return { ...NO_CALLS, program: programFor([]), args, understood: { query: checked.text, rows }, finish };
  }

  const [inquiry, memory] = [await withSize(), await openMemory()];
  if (inquiry.settings.smallModel) session.report([WEAK_LABELS]);
  const fillings = await withLabels(inquiry, input, checked, needed);
  const program = programFor(fillings, inquiry.settings);
  const legend = await fittingLegend(
    inquiry,
    legendOf(
      input.preamble,
      fillings.map(({ column }) => column),
    ),
  );
  const names = fillingNames(fillings);
  const known = fillings.map(({ table, column }) => memory.cells(table, column, legend));
  const unwritten: Args = Object.fromEntries(names.map((name, at) => [`${name}Known`, present(known[at]) as Cell[]]));
  const all = { ...args, ...(legend && { legend }) };
  const wanted = (await program.measure(session, "wanted", { ...all, ...unwritten }, doc)) as {
    text: string;
    rows: number[];
  }[][];
  const asked = wanted.map((items) => sumOf(items, (item) => item.rows.length));
  const columns = fillings.map(({ column }, at) => {
    const cached = present(known[at]).length;
    return `${showColumn(column)}\n  asked of ${counted(present(asked[at]), "row")}${cached > 0 ? `, with ${grouped(cached)} known from the cache` : ""}`;
  });
  return {
    ...(await (input.unit === "files"
      ? sizingByPieces(inquiry, program, all)
      : sizingOf(
          inquiry,
          program,
          all,
          fillings,
          wanted.map((items) => items.map(({ text }) => text)),
        ))),
    program,
    args: all,
    unwritten,
    understood: { query: checked.text, columns: columns.join("\n"), rows },
    finish: (value) => {
      const { added } = value as { added: Record<string, Cell[]> };
      fillings.forEach(({ table, column }, at) => {
        // A later run must not take a classifier's guess for the model's answer.
        if (session.distilled.length > 0 && isDistilled(column, { unit: input.unit, agreement })) return;
        memory.keep(table, column, legend, present(added[present(names[at])]));
      });
      return sheetOf(checked, value);
    },
  };
}

function rowsIn({ query, tables }: Checked): string {
  const used = tables.filter(({ name }) => tablesUsed(query).some((one) => one.name === name));
  return used.map(({ name, count }) => `${grouped(count)}${used.length > 1 ? ` of ${name}` : ""}`).join(" and ") || "0";
}

/** Where a query that the model wrote has only guessed at some labels, they are found in the data. */
async function withLabels(
  inquiry: Inquiry,
  { preamble }: Input,
  checked: Checked,
  fillings: readonly Filling[],
): Promise<Filling[]> {
  const { question, settings } = inquiry;
  const labelled: Filling[] = [];
  for (const filling of fillings) {
    const { column } = filling;
    const tested = testsIn(checked.query).flatMap((test) =>
      test.column?.added === column ? [String(test.constant)] : [],
    );
    const isGiven =
      "labels" in column.type &&
      column.type.labels.length > 0 &&
      (!column.isGuess || settings.labels !== undefined || settings.sql !== undefined);
    if (!("labels" in column.type) || isGiven || !lacksLabels(column, `${question} ${preamble}`, tested))
      labelled.push(filling);
    else {
      const labels = await foundLabels(inquiry, column, textsOf(filling, checked.tables), tested);
      labelled.push({ ...filling, column: { ...column, type: { kind: column.type.kind, labels } } });
    }
  }
  return labelled;
}

/** In tokens. Every call that labels pays for it. */
const LONGEST_LEGEND = 500;

async function fittingLegend({ session }: Inquiry, legend: string): Promise<string> {
  const { counter, usual } = await session.models();
  const size = Math.floor(Math.min(LONGEST_LEGEND, usual.window / 4));
  return legend && firstChunk(Text.of(legend), size, counter).toString();
}

/** In tokens. */
const LONGEST_CELL = { bool: 2, number: 10, date: 12, text: 40 };
const NUMBERING = 6;

/** The batches are cut by the program, so a sample is enough to choose their size. */
const MOST_COUNTED = 2_000;

async function sizingOf(
  inquiry: Inquiry,
  program: TaskProgram,
  args: Args,
  fillings: readonly Filling[],
  texts: readonly string[][],
): Promise<Sizing> {
  const { counter } = await inquiry.session.models();
  const capacity = await capacityOf(inquiry, program.work("framing", { ...args, replyCap: 1 }));
  const longestCell = mostOf(fillings, ({ column: { type } }) => {
    if (!("labels" in type)) return LONGEST_CELL[type.kind];
    return type.kind === "oneOf" ? mostOf(type.labels, counter) : counter(JSON.stringify(type.labels, undefined, 1));
  });
  const tokensIn = (all: readonly string[]): number => {
    const sample = spread(all, MOST_COUNTED);
    return Math.ceil((sumOf(sample, (text) => counter(text) + NUMBERING) * all.length) / Math.max(1, sample.length));
  };
  const [largest = []] = texts.toSorted((a, b) => b.length - a.length);
  const items = { count: largest.length, tokens: tokensIn(largest), longestCell };
  return (inquiry.session.options.trial === undefined ? sizingForItems : sizingForSample)(items, capacity);
}

/** Each file is cut by itself, so pieces of an even share of the whole input would only be more. */
async function sizingByPieces(inquiry: Inquiry, program: TaskProgram, args: Args): Promise<Sizing> {
  const settings = { ...inquiry.settings, labels: undefined };
  const { workload, params } = await draftInPieces({ ...inquiry, settings }, CELLS, args, program);
  return { workload, params: (shape) => params({ ...shape, size: workload.largest }) };
}
