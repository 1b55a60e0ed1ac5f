import { error, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { grouped } from "../../base/diagnostics/wording.js";
import { evaluateIn, type Evaluation } from "../../measure/evaluate.js";
import { EVAL_OPTIONS, type EvalSettings } from "../../measure/options.js";
import { plotOf, showEvaluation, tablesOf, titleOf, wrongRows } from "../../measure/show-evaluation.js";
import { percent } from "../../measure/show.js";
import { valuesOf, type RunFlags } from "./flags.js";
import { inSession, type CommandBody } from "./in-session.js";
import { entryAt } from "./run.js";

export function evaluate(paths: readonly string[], flags: RunFlags): Promise<number> {
  const settings: EvalSettings = valuesOf(EVAL_OPTIONS, flags);
  const work: CommandBody = async (session) => {
    const programs = paths.map((path) => ({ entry: entryAt(path, session.options.entry) }));
    const evaluation = await evaluateIn(session, programs, settings);
    session.value = tablesOf(evaluation);
    return {
      json: () => evaluation,
      text: () => showEvaluation(evaluation),
      table: () => (/\.json$/i.test(flags.output ?? "") ? undefined : wrongRows(evaluation)),
      plot: plotOf(evaluation),
      failure: evaluation.passed ? undefined : shortfall(evaluation, settings.minAccuracy ?? 0),
    };
  };
  // Here `--model` is a list, which the session does not take.
  return inSession("run", { ...flags, model: undefined }, work, { title: ["eval", ...paths].join(" ") });
}

function shortfall({ scores, rows }: Evaluation, least: number): Diagnostic {
  const notes = scores
    .filter(({ accuracy }) => accuracy.estimate < least)
    .map((score) => {
      const share = percent(score.accuracy.estimate, Math.floor);
      return `${titleOf(score)} has ${grouped(score.right)} of ${grouped(rows.scored)} right, which is ${share}`;
    });
  return error("model/inaccurate", `the accuracy is below --min-accuracy ${least}`, { notes });
}
