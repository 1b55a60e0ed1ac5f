import { basename } from "node:path";
import { error } from "../base/diagnostics/diagnostic.js";
import { counted, shortened } from "../base/diagnostics/wording.js";
import type { Json } from "../base/model.js";
import { firstChunk } from "../base/text/cut.js";
import { originOf } from "../base/text/place.js";
import { filesIn } from "../base/text/records.js";
import type { Text } from "../base/text/text.js";
import { tokensOf } from "../base/text/tokens.js";
import { toJson } from "../machine/values/json.js";
import { LamrunError } from "../session/errors.js";
import type { Invocation, Session } from "../session/session.js";
import { corrected, plainTask } from "./cues.js";
import { isModestModel } from "./model-size.js";
import type { AskSettings } from "./options.js";
import { TaskProgram } from "./program/task-program.js";
import { hasProseColumn, isTabular, plainUnit } from "./tables/input.js";
import { DESCRIPTORS, labelsItems, TASKS, type Task } from "./tasks.js";
import { isPlainly, LIKENESS_TASKS, likenessTaskFor } from "./tasks/likeness.js";
import { isCode, maySuitTable, requestByWording, taskByWording, type Preview } from "./wording.js";

export interface Route {
  readonly task: Task;
  readonly question: string;
}

/** Whether the task and all that it needs are known without a call. */
export function needsNoPick(settings: AskSettings, question: string | undefined): boolean {
  const { task, sql, columns } = settings;
  if (sql !== undefined || (columns !== undefined && !question)) return true;
  if (task === undefined || (question === undefined && task !== "summarise")) return false;
  return DESCRIPTORS[task].readsQuestion?.(settings) !== true;
}

const SUMMARISE = "Summarise the text.";

/** Phase 2. The question is taken from the document when none is given. */
export async function routeOf(
  session: Session,
  doc: Text,
  given: string | undefined,
  settings: AskSettings,
): Promise<Route> {
  const found = given ?? (settings.task === "summarise" ? undefined : await requestIn(session, doc, settings));
  if (found === undefined && (settings.task ?? "summarise") !== "summarise")
    throw new LamrunError([
      error("input/no-question", `the task ${settings.task} needs a question, and the input asks none`),
    ]);
  if (found === undefined) return { task: "summarise", question: SUMMARISE };
  return { task: await taskFor(session, doc, found, settings), question: found };
}

async function taskFor(session: Session, doc: Text, question: string, settings: AskSettings): Promise<Task> {
  const { task, sql, columns, items } = settings;
  if (task !== undefined) {
    const takesColumns = labelsItems(task) || (sql === undefined && task === "review");
    if (takesColumns || (sql === undefined && columns === undefined)) return task;
    throw new LamrunError([
      error("input/option", `the task ${task} takes no ${sql === undefined ? "--column" : "--sql"}`),
    ]);
  }
  if (sql !== undefined || (columns !== undefined && question !== "")) return "aggregate";
  const paths = filesIn(doc).map((file) => originOf(file)?.path ?? "");
  const hasFields = isTabular(session, doc);
  const preview = { hasFields, hasProse: !hasFields || hasProseColumn(doc), paths };
  if (columns !== undefined) {
    const unit = items ?? (hasFields ? "records" : plainUnit(doc, question));
    return unit === "files" ? "review" : "classify";
  }
  // On source code nearly every question is for `code`, and a 3B model took it for none of them.
  if (settings.smallModel || (isCode(preview) && !hasFields)) return taskByWording(question, preview);
  const likeness = hasFields && likenessTaskFor(question, paths.length);
  // A query can count equal rows and rank by a column, so a model takes it for these too.
  if (likeness && (likeness !== "best" || preview.hasProse) && isPlainly(likeness, question)) return likeness;
  if (hasFields || !isModestModel((await session.models()).usual)) return picked(session, question, preview);
  return plainTask(question, preview) ?? corrected(await picked(session, question, preview), question);
}

/** On a table, a query also does what these do on prose, and it reads every row. */
const NOT_FOR_TABLES: readonly Task[] = ["search", "multi_hop", "extract", "code", "review"];

const FOR_TABLES: Partial<Record<Task, string>> = {
  aggregate: "answer a question from the rows: who, which, when, how many or how much, or a list or ranking of them.",
  classify: 'add a new label to every row, as in "Tag each…".',
  summarise: "write a summary in prose, when one is asked for.",
};

/** With descriptions alone, a modest model takes one task for nearly everything. */
const EXAMPLES: readonly (readonly [Task, string])[] = [
  ["search", "When is the rent due?"],
  ["extract", "List every address."],
  ["summarise", "What is it all about?"],
  ["multi_hop", "Where was the founder of the firm that won the prize born?"],
  ["aggregate", "How many of the letters mention a debt?"],
  ["search", "How many weeks of leave do I get?"],
  ["review", "For each file: the author and the date."],
  ["compare", "What changed?"],
  ["classify", "Is each one positive or negative?"],
  ["code", "What does parseArgs do, and where is it called?"],
  ["translate", "My aunt only reads Greek."],
  ["search", "may we park on the street"],
  ["extract", "What risks does it name?"],
  ["review", "Tabulate the price and term of each offer."],
  ["compare", "Was anything taken out of the new one?"],
  ["multi_hop", "What is the address of the person who chairs the panel?"],
  ["aggregate", "What share are complaints?"],
  ["summarise", "Brief me on this."],
  ["search", "Who is the guarantor?"],
];

/** In tokens. */
const LONGEST_NAME = 32;

async function picked(session: Session, question: string, preview: Preview): Promise<Task> {
  const { hasFields, paths } = preview;
  const suits = (name: Task): boolean => {
    if (name === "best" && !preview.hasProse) return false;
    if (name in LIKENESS_TASKS) return hasFields && name === likenessTaskFor(question, paths.length);
    if (name === "compare" && paths.length !== 2) return false;
    if (name === "review" && paths.length < 2) return false;
    if (name === "pairwise" && !hasFields) return /\bpairs?\b/i.test(question);
    if (!hasFields || name === "aggregate") return true;
    return !NOT_FOR_TABLES.includes(name) && maySuitTable(name, question, preview);
  };
  const tasks = TASKS.filter(suits).map((name) => ({
    name,
    purpose: (hasFields && FOR_TABLES[name]) || DESCRIPTORS[name].purpose,
  }));
  const examples = EXAMPLES.filter(([task]) => !hasFields && suits(task)).map(([task, request]) => ({ task, request }));
  if (tasks.length === 1) return "aggregate";
  const { thinks, cap } = (await session.models()).usual;
  const args = { question, tasks, examples, about: described(preview), replyCap: LONGEST_NAME + (thinks ? cap : 0) };
  return (await valueOf(session, new TaskProgram("pick.lam").work("main", args))) as Task;
}

function described({ hasFields, paths }: Preview): string {
  if (hasFields) return paths.length > 1 ? `${paths.length} tables` : "a table";
  const [first = ""] = paths;
  return `text, in ${counted(paths.length, "file")}${first && `, such as ${shortened(basename(first), 40)}`}`;
}

/** Of the window, for each end of a document. */
const END_SHARE = 1 / 5;
const LONGEST_END = 500;

async function requestIn(session: Session, doc: Text, { smallModel }: AskSettings): Promise<string | undefined> {
  const { counter, usual } = await session.models();
  const size = Math.floor(Math.min(LONGEST_END, usual.window * END_SHARE));
  const start = firstChunk(doc, size, counter);
  let end = doc.slice(Math.max(start.size, doc.size - size * 6));
  while (tokensOf(end, counter) > size) end = end.slice(Math.ceil(end.size / 10));
  const gap = start.size + end.size < doc.size ? "\n…\n" : "";
  const ends = `${start.toString()}${gap}${end.toString()}`;
  if (smallModel) return requestByWording(ends);
  return (
    ((await valueOf(session, new TaskProgram("parts/request.lam").work("main", { ends }))) as string | null) ??
    undefined
  );
}

async function valueOf(session: Session, work: Invocation): Promise<Json> {
  return toJson(await session.run(work));
}
