import * as E from "fp-ts/lib/Either.js";
import { error } from "../base/diagnostics/diagnostic.js";
import { grouped } from "../base/diagnostics/wording.js";
import type { Json } from "../base/model.js";
import { pickedFrom, type Picked } from "./reading.js";
import { describeInput, preview } from "./survey.js";
import { DESCRIPTORS, labelsItems, TASKS, type Task } from "./tasks.js";
import { requestByWording, taskByWording } from "./wording.js";
import { firstChunk } from "../base/text/cut.js";
import type { Text } from "../base/text/text.js";
import { tokensOf } from "../base/text/tokens.js";
import { toJson } from "../machine/values/json.js";
import type { AskSettings } from "./options.js";
import { TaskProgram } from "./program/task-program.js";
import { LamrunError } from "../session/errors.js";
import type { Session, Invocation } from "../session/session.js";

/** The task for a question, and what was learnt of the question in picking it. */
export interface Route {
  readonly task: Task;
  readonly question: string;
  readonly picked: Picked;
  /** Whether the settings gave the task and all that it needs. */
  readonly isNamed: boolean;
  /** Has the model read the question again. */
  readonly pick: (task?: Task, complaint?: string) => Promise<Picked>;
}

/** Whether the task and all that it needs are known without a call. */
export function needsNoPick(settings: AskSettings, question: string | undefined): boolean {
  const { task } = settings;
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
  const question = found ?? SUMMARISE;
  const task = found === undefined ? "summarise" : settings.task;
  const pick = picker(session, doc, question);
  const seen = settings.smallModel ? preview(doc) : undefined;
  const isNamed = task !== undefined && needsNoPick({ ...settings, task }, question);
  const picked: Picked = isNamed ? { task } : seen ? { task: task ?? taskByWording(question, seen) } : await pick(task);
  return { task: picked.task, question, picked, isNamed, pick };
}

/** In tokens. It is enough for two sides of three rules each, indented. */
const LONGEST_READING = 800;

const LONGEST_DESCRIPTION = 2_000;

/** A model or server that cannot manage the whole menu may manage it in two steps. */
const TOO_MUCH = new Set(["model/bad-reply", "model/cut-off", "model/refused"]);

const MENU = TASKS.map((name) => ({
  name,
  title: name.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase()),
  purpose: DESCRIPTORS[name].purpose,
}));

function picker(session: Session, doc: Text, question: string): (task?: Task, complaint?: string) => Promise<Picked> {
  let program: TaskProgram | undefined;
  return async (task, complaint = "") => {
    const { counter, usual } = await session.models();
    const args = {
      question,
      complaint,
      tasks: MENU,
      about: describeInput(doc, tokensOf(doc, counter)),
      aboutSize: Math.ceil(Math.min(LONGEST_DESCRIPTION, usual.window / 5)),
      replyCap: Math.ceil(Math.min(LONGEST_READING, usual.window / 8)) + (usual.thinks ? usual.cap : 0),
    };
    const fitting = async (name: string, known?: Task): Promise<Invocation | undefined> => {
      const work = (program ??= new TaskProgram("pick.lam")).work(name, { ...args, task: known ?? null });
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
    ((await valueOf(session, new TaskProgram("parts/request.lam").work("main", { ends }))) as string | null) ??
    undefined
  );
}

async function valueOf(session: Session, work: Invocation): Promise<Json> {
  return toJson(await session.run(work));
}
