import type { Answer, Citation } from "../../ask/ask.js";
import type { Design } from "../../ask/design.js";
import { DESCRIPTORS } from "../../ask/tasks.js";
import { grouped, shortened } from "../../base/diagnostics/wording.js";

const MOST_SHOWN = 10;
const LONGEST_QUOTE = 200;

export function showAnswer(result: Answer & Design): string {
  const { task, answer, evidence } = result;
  const { nothing = "Not found.", evidenceHeading: heading = "Evidence:", show } = DESCRIPTORS[task];
  if (show !== undefined) return show(result);
  if (answer === null) return `${nothing}\n`;
  const lines = evidence.slice(0, MOST_SHOWN).map(showCitation);
  if (evidence.length > MOST_SHOWN)
    lines.push(`  and ${grouped(evidence.length - MOST_SHOWN)} more, which --json gives`);
  const below = heading === null || lines.length === 0 ? [] : ["", heading, ...lines];
  return [answer.replace(/\n$/, ""), ...below, ""].join("\n");
}

function showCitation({ quote, verified, file, line, page }: Citation): string {
  const place = page === null ? (line === null ? file : `${file}:${line}`) : `${file}, page ${page}`;
  return `  ${verified ? (place ?? "the input") : "unverified"}: "${shortened(quote.replace(/\s+/g, " "), LONGEST_QUOTE)}"`;
}
