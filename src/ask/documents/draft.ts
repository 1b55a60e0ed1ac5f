import { warning } from "../../base/diagnostics/diagnostic.js";
import { tokensOf } from "../../base/text/tokens.js";
import type { Draft, Inquiry } from "../descriptor.js";
import { TaskProgram } from "../program/task-program.js";
import { capacityOf } from "../sizing.js";
import { patternsByWording } from "./patterns.js";
import { sizingForText, type Layout } from "./sizing.js";

/** For a task that needs only the question's words, and reads the input piece by piece. */
export async function draftInPieces(inquiry: Inquiry, layout: Layout): Promise<Draft> {
  const { session, doc, question, settings, route } = inquiry;
  if (settings.labels !== undefined) {
    const message = `the labels are not used, because the task is ${route.task}`;
    session.report([warning("input/unused-labels", message, { hint: "give --task classify, aggregate or pairwise" })]);
  }
  const isByRule = settings.smallModel === true && route.task === "code";
  const patterns = isByRule ? patternsByWording(question, doc.toString()) : route.picked.patterns;
  const args = { question, ...(patterns && { patterns }) };
  const program = new TaskProgram(route.task, { isSmall: settings.smallModel });
  const capacity = await capacityOf(inquiry, program.work("framing", { ...args, replyCap: 1 }));
  return { program, args, ...sizingForText(layout, tokensOf(doc, (await session.models()).counter), capacity) };
}
