import { error, warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import { counted, grouped } from "../base/diagnostics/wording.js";
import type { Json } from "../base/model.js";
import { NUM } from "../language/types/builtin.js";
import { resolved, type Type } from "../language/types/type.js";
import type { Entry } from "../machine/program/entry.js";
import type { List } from "../machine/values/list.js";
import { resultJson } from "../machine/values/result.js";
import { sumOf } from "../machine/values/unknown.js";
import { LamrunError } from "../session/errors.js";
import type { Session } from "../session/session.js";
import { countFrom, mostUnseen, tallied, type Estimates, type Sample } from "./counts.js";
import { labellingOf, type Labelling } from "./labelling.js";
import { labelText } from "./labels.js";
import type { SampleSettings } from "./options.js";
import { pipelineOf, type Pipeline } from "./pipeline.js";
import { itemType, preparedOn, runWithMissing, tableFor, type Runnable } from "./run-on-rows.js";
import { sampled } from "./table.js";

export function notACount(why: string, hint: string): Diagnostic {
  return error("input/sample", `a sample can estimate only counts and shares of rows, and ${why}`, { hint });
}

const SUITABLE =
  "give a label for each row, or take the rows through `map` and `filter` to `tally` or `count`; to try any program cheaply, use --trial";

const UNPROVED = warning(
  "input/sample",
  "this program looks at its rows together, so the estimate holds only if no row's label depends on the others",
);

export function sizeOfSample(session: Session, { sample }: SampleSettings): number {
  if (sample === undefined) throw new LamrunError([error("input/option", "--sample must say how many rows to read")]);
  if (session.options.trial !== undefined)
    throw new LamrunError([error("input/option", "--sample and --trial cannot be used together")]);
  return sample;
}

/** Runs a program on random rows, and estimates what it would count in all of them. */
export async function estimateIn(session: Session, program: Runnable, settings: SampleSettings): Promise<Estimates> {
  const [size, { entry }] = [sizeOfSample(session, settings), program];
  const pipeline = pipelineOf(entry);
  session.report(faultsAsCounter(entry, pipeline));
  const whole = await tableFor(session, entry);
  if (whole.rows.length === 0) session.report([error("input/no-rows", "the table has no rows to sample")]);
  const table = whole.part(sampled(whole.rows, size));
  const args = { ...session.options.args, ...program.args };
  const { work, input } = await preparedOn(session, { entry, args }, table);
  const { value, missing } = await runWithMissing(session, work);
  for (const item of missing) session.missing.push(item);

  const rows = table.rows.length;
  const sample = { rows, of: whole.rows.length, unanswered: Math.min(rows, missing.length) };
  if (pipeline === undefined || pipeline.ending === "rows") {
    const results = (value as List).items;
    const labelling = labellingOf({ table, input, results, missing, pipeline }, settings);
    const absent = rows - results.length - missing.length;
    if (absent > 0 && (pipeline === undefined || (pipeline.batches && !pipeline.filters)))
      session.report([notACount(`this program left out ${counted(absent, "row")}, not by a test of each`, SUITABLE)]);
    if (pipeline === undefined)
      session.report([labelling.isFilter ? notACount("this program gives no labels", SUITABLE) : UNPROVED]);
    return fromLabels(labelling, sample);
  }
  if (pipeline.ending === "count")
    return { sample, estimates: [countFrom("rows counted", value as number, sample)], unseen: null };
  const tally = (resultJson(value) as [Json, number][]).map(([label, times]) => [labelText(label), times] as const);
  const labels = sumOf(tally, ([, times]) => times);
  if (pipeline.batches && (labels > rows || labels < rows - missing.length))
    session.report([notACount(`this program gave ${grouped(labels)} labels for ${counted(rows, "row")}`, SUITABLE)]);
  return fromTally(tally, sample);
}

function faultsAsCounter({ result, inputs }: Entry, pipeline: Pipeline | undefined): Diagnostic[] {
  if (inputs.length === 0) return [notACount("this program takes no rows", SUITABLE)];
  if (pipeline?.batches && (pipeline.ending === "count" || (pipeline.ending === "tally" && pipeline.filters))) {
    const hint = "label the batches with `mapBatches`, which checks that each row gets one label";
    return [notACount("after a batch, nothing shows that this count is one of rows", hint)];
  }
  const item = itemType(result);
  const isRows = item !== undefined && (item.kind !== "tuple" || !endsInNumber(item.items));
  return pipeline !== undefined || isRows ? [] : [notACount("this program's result is not known to be one", SUITABLE)];
}

/** As a tally does, which is no list of rows. */
function endsInNumber(items: readonly Type[]): boolean {
  const last = resolved(present(items.at(-1)));
  return last.kind === "named" && last.definition === NUM.definition;
}

function fromLabels({ labels, isFilter }: Labelling, sample: Sample): Estimates {
  if (isFilter) {
    const kept = labels.filter((label) => label === true).length;
    return { sample, estimates: [countFrom("rows kept", kept, sample)], unseen: null };
  }
  const tally = tallied(labels.flatMap((label) => (label === undefined ? [] : labelText(label))));
  const unlabelled = sample.rows - sample.unanswered - sumOf(tally, ([, times]) => times);
  return fromTally([...tally, ...(unlabelled > 0 ? [["with no label", unlabelled] as const] : [])], sample);
}

function fromTally(tally: readonly (readonly [string, number])[], sample: Sample): Estimates {
  const estimates = tally.map(([label, times]) => countFrom(label, times, sample));
  return { sample, estimates, unseen: mostUnseen(sample) };
}
