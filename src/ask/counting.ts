import * as E from "fp-ts/lib/Either.js";
import { error, warning } from "../base/diagnostics/diagnostic.js";
import { firstChunk } from "../base/text/cut.js";
import { Text } from "../base/text/text.js";
import { mostOf } from "../machine/values/unknown.js";
import { LamrunError, orThrow } from "../session/errors.js";
import type { Session } from "../session/session.js";
import type { Draft, Inquiry } from "./descriptor.js";
import { sizingForItems } from "./item-sizing.js";
import { TaskProgram } from "./program/task-program.js";
import { checkReading, type Picked, type Reading } from "./reading.js";
import { capacityOf } from "./sizing.js";
import { legendOf, meaningfulFields, preview, proseFields, survey } from "./survey.js";
import { detailsByWording } from "./wording.js";

const WEAK_LABELS = warning("model/small", "a model this small labels many items wrongly, so the result is rough", {
  hint: "give --model or --base-url for a stronger one",
});

/** For a task that has the model label items. */
export async function draftCounting(inquiry: Inquiry, folder: string = inquiry.route.task): Promise<Draft> {
  const { session, doc, question, settings, route } = inquiry;
  const { task } = route;
  const seen = settings.smallModel ? preview(doc) : undefined;
  const surveyed = orThrow(survey(doc, question, settings.items));
  const byWording = seen && detailsByWording(task, question, surveyed.fields, seen, settings.labels);
  const picked = seen && !route.isNamed ? byWording : route.picked;
  const check = (one: Picked): E.Either<string, Reading> =>
    checkReading({ ...one, ...(settings.labels && { labels: settings.labels }) }, surveyed.fields);
  let reading =
    picked === undefined ? E.left("a small model is given only plainly worded counts and pairs") : check(picked);
  if (E.isLeft(reading) && !seen)
    reading = check(await route.pick(task, `\n\nAn earlier reply was of no use: ${reading.left}.`));
  if (E.isLeft(reading)) {
    const message = `could not tell from the question what to ${task === "classify" ? "label" : "count"}: ${reading.left}`;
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

  const program = new TaskProgram(folder, { isSmall: settings.smallModel });
  const empty = labels.length === 0 ? undefined : program.work("framing", { ...args, replyCap: 1 });
  const capacity = await capacityOf(inquiry, empty);
  const [count, tokens] = (await program.measure(session, "load", args, doc)) as [number, number];
  const longestLabel = mostOf(labels, (await session.models()).counter);
  return { program, args, ...sizingForItems({ count, tokens, longestLabel }, capacity) };
}

/** In tokens. Every call that labels pays for it. */
const LONGEST_LEGEND = 500;

async function fittingLegend(session: Session, legend: string): Promise<string> {
  const { counter, usual } = await session.models();
  const size = Math.floor(Math.min(LONGEST_LEGEND, usual.window / 4));
  return legend && firstChunk(Text.of(legend), size, counter).toString();
}
