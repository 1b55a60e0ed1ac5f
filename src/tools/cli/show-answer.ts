import type { Answer } from "../../ask/answer.js";
import type { Design } from "../../ask/design.js";
import { showCitations } from "../../ask/documents/show.js";
import { DESCRIPTORS } from "../../ask/tasks.js";

export function showAnswer(result: Answer & Design): string {
  const { task, answer, evidence } = result;
  const { nothing = "Not found.", evidenceHeading: heading = "Evidence:", show } = DESCRIPTORS[task];
  if (show !== undefined) return show(result);
  if (answer === null) return `${nothing}\n`;
  const lines = showCitations(evidence);
  const below = heading === null || lines.length === 0 ? [] : ["", heading, ...lines];
  return [answer.replace(/\n$/, ""), ...below, ""].join("\n");
}
