import type { Design } from "../../ask/design.js";
import { faultsInAsk } from "../../ask/options.js";
import { needsNoPick } from "../../ask/route.js";
import { askIn, planAskIn } from "../../ask/ask.js";
import { labelsItems, type Task } from "../../ask/tasks.js";
import { TEXT } from "../../language/types/builtin.js";
import { orThrow } from "../../session/errors.js";
import { writeWhole } from "../../files/write/whole-file.js";
import { inert } from "../../base/diagnostics/render.js";
import { askSettingsFrom, type AskFlags } from "./ask-flags.js";
import { usageError } from "./exit.js";
import { inSession, type CommandBody } from "./in-session.js";
import { checkOutputPath } from "./outputs.js";
import { showAnswer } from "./show-answer.js";
import { showDesign, showUnderstanding } from "./show-design.js";
import { showPlan } from "./show-plan.js";
import { showQueryAnswer } from "./show-query.js";
import { sheetIn, tableOf } from "./sheet.js";
import { say } from "./terminal.js";

export function ask(question: string, flags: AskFlags): Promise<number> {
  const { emit: path, dryRun } = flags;
  const settings = askSettingsFrom(flags);
  const asking: CommandBody = async (session, delivery) => {
    session.report(faultsInAsk(settings));
    // A slip such as `--emit notes.txt` must not write over the input.
    if (path !== undefined && !path.endsWith(".lam")) throw usageError("--emit takes a file whose name ends in .lam");
    if (path !== undefined) await checkOutputPath("--emit", path, flags.input);
    const onDesign = async (made: Design): Promise<void> => {
      if (!dryRun && !givesRows(made.task)) delivery.checkType(TEXT);
      if (path !== undefined) orThrow(await writeWhole(path, made.program)());
      // A query comes with its answer, so it is told early only if there is a wait, or no room beside the answer.
      const isTold = !labelsItems(made.task) || made.estimate.leaves > 0 || flags.format !== undefined;
      if (isTold && !dryRun && !flags.quiet && !flags.json) say(inert(showUnderstanding(made)));
    };
    if (dryRun) {
      const { plan, ...made } = await planAskIn(session, question, settings, { path, onDesign });
      return {
        json: () => ({ ...plan, ...described(made), usage: session.usage }),
        text: () => `${showDesign(made, session.usage.calls)}\n\n${showPlan(plan)}`,
      };
    }
    const result = await askIn(session, question, settings, { path, onDesign });
    const { sheet, value } = result;
    const isSheetElsewhere = flags.output !== undefined && !/\.(txt|md)$/i.test(flags.output);
    return {
      json: () => ({ value, ...described(result) }),
      text: () => (sheet ? showQueryAnswer(result, sheet, isSheetElsewhere) : showAnswer(result)),
      table: () => (givesRows(result.task) ? tableOf(sheet ?? sheetIn(value)) : undefined),
    };
  };
  const purpose = dryRun && needsNoPick(settings, question) ? "plan" : "run";
  return inSession(purpose, flags, asking, { title: question || (settings.sql ?? "columns"), isPlan: dryRun });
}

const givesRows = (task: Task): boolean =>
  labelsItems(task) || ["review", "extract", "compare", "duplicates", "match", "best"].includes(task);

function described({ task, question, understood, estimate }: Design): Omit<Design, "program"> {
  return { task, question, understood, estimate };
}
