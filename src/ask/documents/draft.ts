import { error, warning } from "../../base/diagnostics/diagnostic.js";
import { counted } from "../../base/diagnostics/wording.js";
import { filesIn } from "../../base/text/records.js";
import { tokensOf } from "../../base/text/tokens.js";
import type { Draft, Inquiry } from "../descriptor.js";
import { isModestModel } from "../model-size.js";
import { TaskProgram, type Args } from "../program/task-program.js";
import { capacityOf } from "../sizing.js";
import { patternsIn, topIn, wantsDistinct } from "./cues.js";
import { sizingForText, type Layout } from "./sizing.js";

const BY_MEANING = { "ranking.lam": "let likeliestFirst text query items = rankWidely text query items" };

/** Each is one short call. */
const REREADS = 6;

/** For a task that reads the input piece by piece. `more` is what it takes from the question beyond its words. */
export async function draftInPieces(
  inquiry: Inquiry,
  layout: Layout,
  more: Args = {},
  given?: TaskProgram,
): Promise<Draft> {
  const { session, doc, question, settings, route } = inquiry;
  const generated = route.task === "search" && (await session.canEmbed()) ? BY_MEANING : {};
  const program = given ?? new TaskProgram(route.task, { isSmall: settings.smallModel, generated });
  if (settings.labels !== undefined) {
    const message = `the labels are not used, because the task is ${route.task}`;
    session.report([warning("input/unused-labels", message, { hint: "give --task classify, aggregate or pairwise" })]);
  }
  const args = { question, ...more };
  const capacity = await capacityOf(inquiry, program.work("framing", { ...args, replyCap: 1 }));
  const { workload, params } = sizingForText(layout, tokensOf(doc, (await session.models()).counter), capacity);
  const reading = {
    showsStart: layout.notes !== undefined && filesIn(doc).length > 1,
    apart: settings.smallModel === true && route.task !== "code",
    readAll: settings.readAll === true,
    rereads: !settings.smallModel && isModestModel((await session.models()).usual) ? REREADS : 0,
  };
  return { program, args, workload, params: (shape) => ({ ...params(shape), ...reading }) };
}

export function draftCode(inquiry: Inquiry): Promise<Draft> {
  const patterns = patternsIn(inquiry.question, inquiry.doc.toString());
  return draftInPieces(inquiry, { overlaps: true, notes: "with each piece" }, { patterns });
}

export function draftExtract(inquiry: Inquiry): Promise<Draft> {
  const { question, session, settings } = inquiry;
  const top = topIn(question) ?? null;
  if (top !== null && settings.smallModel) {
    const hint = "give --model or --base-url for a stronger one, or ask for the whole list";
    session.report([error("model/small", `a model this small cannot pick the top ${top}`, { hint })]);
  }
  const more = { top, ...(wantsDistinct(question) && { distinct: true }) };
  return draftInPieces(inquiry, { overlaps: true, replyRatio: 0.5 }, more);
}

/** For the line above each side that gives its place. */
const SIDE_PLACE = 80;

export async function draftCompare(inquiry: Inquiry): Promise<Draft> {
  const files = filesIn(inquiry.doc).length;
  if (files !== 2) {
    const message = `comparing takes two files, but the input has ${counted(files, "file")}`;
    const hint = "give `--input OLD --input NEW`; to set several side by side, ask for a table: For each file, …";
    inquiry.session.report([error("input/not-two-files", message, { hint })]);
  }
  const draft = await draftInPieces(inquiry, { isBare: true });
  // Only the differences are read, so the input's length says nothing of how to cut them.
  const size = Math.floor(draft.workload.largest / 2) - SIDE_PLACE * Number(inquiry.settings.smallModel !== true);
  return {
    ...draft,
    workload: { ...draft.workload, largest: size, tokens: Math.min(size, draft.workload.tokens) },
    params: () => ({ size }),
  };
}
