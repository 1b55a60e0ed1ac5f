import { writeFile } from "node:fs/promises";
import { design, type Design } from "../../ask/design.js";
import { faultsInAsk } from "../../ask/options.js";
import { needsNoPick } from "../../ask/route.js";
import { answerOf, type Answer, type Citation } from "../../ask/ask.js";
import { LamrunError } from "../../session/errors.js";
import { reasonOf } from "../../files/source-files.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import { inert } from "../../base/diagnostics/render.js";
import { counted, grouped, shortened } from "../../base/diagnostics/wording.js";
import type { Estimate } from "../../ask/decomposition.js";
import { labelsItems, type Task } from "../../ask/tasks.js";
import { askSettingsFrom, type AskFlags } from "./ask-flags.js";
import { usageError } from "./exit.js";
import { inSession, type CommandBody } from "./in-session.js";
import { refuseToOverwrite } from "./outputs.js";
import { showPlan } from "./show-plan.js";
import { say } from "./terminal.js";

export function ask(question: string, flags: AskFlags): Promise<number> {
  const { emit: path, dryRun } = flags;
  const settings = askSettingsFrom(flags);
  const asking: CommandBody = async (session) => {
    session.report(faultsInAsk(settings));
    // A slip such as `--emit notes.txt` must not write over the input.
    if (path !== undefined && !path.endsWith(".lam")) throw usageError("--emit takes a file whose name ends in .lam");
    if (path !== undefined) refuseToOverwrite("--emit", path, flags.input);
    const { work, program, ...made } = await design(session, question, { ...settings, path });
    if (path !== undefined) await emit(path, program);
    if (dryRun) {
      const plan = await session.plan(work);
      return {
        json: () => ({ ...plan, ...made, usage: session.usage }),
        text: () => `${showDesign(made, session.usage.calls)}\n\n${showPlan(plan)}`,
      };
    }
    if (!flags.quiet && !flags.json) say(inert(showUnderstanding(made)));
    const result = await answerOf(session, work);
    return { json: () => ({ value: result.value, ...made }), text: () => showAnswer(made.task, result) };
  };
  const purpose = dryRun && needsNoPick(settings, question) ? "plan" : "run";
  return inSession(purpose, flags, asking, { title: question, isPlan: dryRun });
}

async function emit(path: string, program: string): Promise<void> {
  try {
    await writeFile(path, program);
  } catch (cause) {
    throw new LamrunError([error("input/unwritable", `cannot write ${path}: ${reasonOf(cause)}`)]);
  }
}

type Made = Omit<Design, "program">;

const fact = (name: string, text: string): string => name.padEnd(12) + text.replaceAll("\n", `\n${" ".repeat(12)}`);

/** A count is only as right as this reading of the question, so the user always sees it. */
function showUnderstanding({ task, understood }: Made): string {
  const given = Object.entries(understood).filter(([, value]) => value !== "[]" && value !== "None");
  return [fact("task", task), ...given.map(([name, value]) => fact(name, value))].join("\n");
}

function showDesign(made: Made, picking: number): string {
  const { k, tau, depth, leaves, accuracy } = made.estimate;
  const shape = `k = ${grouped(k)}, τ = ${grouped(tau)}, d = ${depth}: ${counted(leaves, "leaf", "leaves")}`;
  return [
    showUnderstanding(made),
    ...(leaves > 0 ? [fact("shape", shape), fact("accuracy", showAccuracy(accuracy))] : []),
    ...(picking > 0 ? [fact("spent", `${counted(picking, "call")} to pick the task, which the plan leaves out`)] : []),
  ].join("\n");
}

function showAccuracy({ onePath, everyLeaf, target, assumed: { short, full, merge } }: Estimate["accuracy"]): string {
  return [
    `${onePath.toFixed(2)} for one path (the target is ${target}), ${everyLeaf.toFixed(2)} for every leaf to be right`,
    `these are estimates, from the assumed A₀ = ${short}, A(K) = ${full} and A⊕ = ${merge}`,
  ].join("\n");
}

const MOST_SHOWN = 10;
const LONGEST_QUOTE = 200;

const NOTHING: Partial<Record<Task, string>> = { pairwise: "No pairs.", aggregate: "No item meets the conditions." };

function showAnswer(task: Task, { answer, evidence }: Answer): string {
  if (answer === null) return `${NOTHING[task] ?? "Not found."}\n`;
  // Each line of these answers is its own quotation, and a pipe wants nothing after the lines.
  const shown = task === "classify" || task === "pairwise" ? [] : evidence;
  const lines = shown.slice(0, MOST_SHOWN).map(showCitation);
  if (shown.length > MOST_SHOWN) lines.push(`  and ${grouped(shown.length - MOST_SHOWN)} more, which --json gives`);
  const heading = labelsItems(task) ? "Among the items counted:" : "Evidence:";
  return [answer.replace(/\n$/, ""), ...(lines.length > 0 ? ["", heading, ...lines] : []), ""].join("\n");
}

function showCitation({ quote, verified, file, line, page }: Citation): string {
  const place = page === null ? (line === null ? file : `${file}:${line}`) : `${file}, page ${page}`;
  return `  ${verified ? (place ?? "the input") : "unverified"}: "${shortened(quote.replace(/\s+/g, " "), LONGEST_QUOTE)}"`;
}
