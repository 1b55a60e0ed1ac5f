import * as E from "fp-ts/lib/Either.js";
import { error, warning } from "../base/diagnostics/diagnostic.js";
import { grouped } from "../base/diagnostics/wording.js";
import type { Json } from "../base/model.js";
import { checkReading, pickedFrom, type Picked, type Reading } from "./reading.js";
import { describeInput, preview, legendOf, meaningfulFields, proseFields, survey } from "./survey.js";
import { labelsItems, type Task } from "./tasks.js";
import { detailsByWording, patternsByWording, requestByWording, taskByWording } from "./wording.js";
import { firstChunk } from "../base/text/cut.js";
import { Text } from "../base/text/text.js";
import { tokensOf } from "../base/text/tokens.js";
import { toJson } from "../machine/values/json.js";
import type { AskSettings } from "./options.js";
import { Template, type Args } from "./template.js";
import { LamrunError, orThrow } from "../session/errors.js";
import type { Session, Invocation } from "../session/session.js";

/** A task, with the `param`s that come from the question. */
export interface Understood {
  readonly task: Task;
  readonly question: string;
  readonly args: Args;
  readonly labels: readonly string[];
}

/** Whether the task and all that it needs are known without a call. */
export function needsNoPick({ task, labels }: AskSettings, question: string | undefined): boolean {
  if (task === undefined || (question === undefined && task !== "summarise")) return false;
  return !labelsItems(task) || (task === "classify" && labels !== undefined);
}

const WEAK_LABELS = warning("model/small", "a model this small labels many items wrongly, so the result is rough", {
  hint: "give --model or --base-url for a stronger one",
});

const SUMMARISE = "Summarise the text.";

/** Phase 2. The question is taken from the document when none is given. */
export async function understand(
  session: Session,
  doc: Text,
  given: string | undefined,
  settings: AskSettings,
): Promise<Understood> {
  const found = given ?? (settings.task === "summarise" ? undefined : await requestIn(session, doc, settings));
  if (found === undefined && (settings.task ?? "summarise") !== "summarise")
    throw new LamrunError([
      error("input/no-question", `the task ${settings.task} needs a question, and the input asks none`),
    ]);
  const question = found ?? SUMMARISE;
  const task = found === undefined ? "summarise" : settings.task;
  const pick = picker(session, doc, question);
  const seen = settings.smallModel ? preview(doc) : undefined;
  const isKnown = task !== undefined && needsNoPick({ ...settings, task }, question);
  const first: Picked = isKnown ? { task } : seen ? { task: task ?? taskByWording(question, seen) } : await pick(task);
  if (!labelsItems(first.task)) {
    if (settings.labels !== undefined) {
      const message = `the labels are not used, because the task is ${first.task}`;
      session.report([
        warning("input/unused-labels", message, { hint: "give --task classify, aggregate or pairwise" }),
      ]);
    }
    const patterns = seen && first.task === "code" ? patternsByWording(question, doc.toString()) : first.patterns;
    const args = { question, ...(patterns && { patterns }) };
    return { task: first.task, question, args, labels: [] };
  }

  const surveyed = orThrow(survey(doc, question, settings.items));
  const byWording = seen && detailsByWording(first.task, question, surveyed.fields, seen, settings.labels);
  const picked = seen && !isKnown ? byWording : first;
  const check = (one: Picked): E.Either<string, Reading> =>
    checkReading({ ...one, ...(settings.labels && { labels: settings.labels }) }, surveyed.fields);
  let reading =
    picked === undefined ? E.left("a small model is given only plainly worded counts and pairs") : check(picked);
  if (E.isLeft(reading) && !seen)
    reading = check(await pick(first.task, `\n\nAn earlier reply was of no use: ${reading.left}.`));
  if (E.isLeft(reading)) {
    const message = `could not tell from the question what to ${first.task === "classify" ? "label" : "count"}: ${reading.left}`;
    const hint = "name the field or the labels in the question, give --label or --task, or use a stronger model";
    throw new LamrunError([error("model/unclear-question", message, { hint })]);
  }
  const isWhole = picked?.eachItem === false && settings.items === undefined && surveyed.unit !== "records";
  const unit = isWhole ? "whole" : surveyed.unit;
  const { labels, params, warnings } = reading.right;
  session.report([...surveyed.warnings, ...warnings]);
  if (seen && labels.length > 0) session.report([WEAK_LABELS]);
  const prose = seen ? proseFields(surveyed.fields) : [];
  const shown = prose.length > 0 ? prose : meaningfulFields(surveyed.fields);
  const legend = unit === "records" ? await fittingLegend(session, legendOf(seen ?? preview(doc), labels)) : "";
  const unitName = unit.replace(/^./, (letter) => letter.toUpperCase());
  const args = { question, labels, ...(legend && { legend }), ...params, unit: unitName, shown };
  return { task: first.task, question, args, labels };
}

/** In tokens. Every call that labels pays for it. */
const LONGEST_LEGEND = 500;

async function fittingLegend(session: Session, legend: string): Promise<string> {
  const { counter, usual } = await session.models();
  const size = Math.floor(Math.min(LONGEST_LEGEND, usual.window / 4));
  return legend && firstChunk(Text.of(legend), size, counter).toString();
}

/** In tokens. It is enough for two sides of three rules each, indented. */
const LONGEST_READING = 800;

const LONGEST_DESCRIPTION = 2_000;

/** A model or server that cannot manage the whole menu may manage it in two steps. */
const TOO_MUCH = new Set(["model/bad-reply", "model/cut-off", "model/refused"]);

function picker(session: Session, doc: Text, question: string): (task?: Task, complaint?: string) => Promise<Picked> {
  let template: Template | undefined;
  return async (task, complaint = "") => {
    const { counter, usual } = await session.models();
    const args = {
      question,
      complaint,
      about: describeInput(doc, tokensOf(doc, counter)),
      aboutSize: Math.ceil(Math.min(LONGEST_DESCRIPTION, usual.window / 5)),
      replyCap: Math.ceil(Math.min(LONGEST_READING, usual.window / 8)) + (usual.thinks ? usual.cap : 0),
    };
    const fitting = async (name: string, known?: Task): Promise<Invocation | undefined> => {
      const work = (template ??= new Template("pick.lam")).work(name, { ...args, task: known ?? null });
      return E.isRight(await session.bound(work)) ? work : undefined;
    };
    const step = async (name: string, known?: Task): Promise<Json> =>
      valueOf(session, (await fitting(name, known)) ?? tooSmall(usual.window));

    const inOneCall = task === undefined ? await fitting("main") : undefined;
    try {
      if (inOneCall !== undefined) return pickedFrom(await valueOf(session, inOneCall));
    } catch (thrown) {
      if (!(thrown instanceof LamrunError && TOO_MUCH.has(thrown.code))) throw thrown;
    }
    const chosen = task ?? ((await step("taskAlone")) as Task);
    return labelsItems(chosen) ? pickedFrom(await step("main", chosen)) : { task: chosen };
  };
}

function tooSmall(window: number): never {
  const message = `the window of ${grouped(window)} tokens cannot hold the question and the instructions for reading it`;
  const hint = "shorten the question, use a larger window, or give --small-model to have it read by rule";
  throw new LamrunError([error("limit/window", message, { hint })]);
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
    ((await valueOf(session, new Template("parts/request.lam").work("main", { ends }))) as string | null) ?? undefined
  );
}

async function valueOf(session: Session, work: Invocation): Promise<Json> {
  return toJson(await session.run(work));
}
