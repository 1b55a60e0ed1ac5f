import type { Design } from "../../ask/design.js";
import { faultsInAsk } from "../../ask/options.js";
import { needsNoPick } from "../../ask/route.js";
import { askIn, planAskIn } from "../../ask/ask.js";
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
import { say } from "./terminal.js";

export function ask(question: string, flags: AskFlags): Promise<number> {
  const { emit: path, dryRun } = flags;
  const settings = askSettingsFrom(flags);
  const asking: CommandBody = async (session) => {
    session.report(faultsInAsk(settings));
    // A slip such as `--emit notes.txt` must not write over the input.
    if (path !== undefined && !path.endsWith(".lam")) throw usageError("--emit takes a file whose name ends in .lam");
    if (path !== undefined) await checkOutputPath("--emit", path, flags.input);
    const onDesign = async (made: Design): Promise<void> => {
      if (path !== undefined) orThrow(await writeWhole(path, made.program)());
      if (!dryRun && !flags.quiet && !flags.json) say(inert(showUnderstanding(made)));
    };
    if (dryRun) {
      const { plan, ...made } = await planAskIn(session, question, settings, { path, onDesign });
      return {
        json: () => ({ ...plan, ...described(made), usage: session.usage }),
        text: () => `${showDesign(made, session.usage.calls)}\n\n${showPlan(plan)}`,
      };
    }
    const result = await askIn(session, question, settings, { path, onDesign });
    return { json: () => ({ value: result.value, ...described(result) }), text: () => showAnswer(result) };
  };
  const purpose = dryRun && needsNoPick(settings, question) ? "plan" : "run";
  return inSession(purpose, flags, asking, { title: question, isPlan: dryRun });
}

function described({ task, question, understood, estimate }: Design): Omit<Design, "program"> {
  return { task, question, understood, estimate };
}
