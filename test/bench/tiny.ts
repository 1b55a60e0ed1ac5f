import { LABEL_OF_CODE, parseTrec } from "../../bench/accuracy/trec.js";

const upTo = (count: number) => Array.from({ length: count }, (_, at) => at);

export const TREC_TSV = [
  "coarse\tfine\tquestion",
  ...Object.keys(LABEL_OF_CODE).flatMap((code, kind) =>
    upTo(9).map((at) => `${code}\tother\tWhat is thing ${kind}${at} ?`),
  ),
].join("\n");

export const TREC = parseTrec(TREC_TSV, "tiny.tsv");

export const BOOK = upTo(50)
  .map((at) => `The boat passed buoy ${at}\nbefore the tide turned.`)
  .join(" ");

export const TREE = upTo(40).map((at) => ({
  path: `lib/part${at}.js`,
  text: [
    `const LIMIT_${at} = ${100 + at}`,
    `// outer${at}(1) is only a comment.`,
    `function inner${at} (first, last${at}) {\n  return first + last${at}\n}`,
    `export function outer${at} (count${at}) {\n  return inner${at}(count${at}, LIMIT_${at})\n}\n`,
  ].join("\n"),
}));
