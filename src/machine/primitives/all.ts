import { neverReturns } from "../../language/termination/scalar-sizes.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import type { AnyText } from "../values/unknown.js";
import { BATCHING } from "./batching.js";
import { CATCHING, SPLITTING } from "./catching.js";
import { COMPARING } from "./comparing.js";
import { CUTTING } from "./cutting.js";
import { DATES } from "./dates.js";
import { DISTILLING } from "./distilling.js";
import { GROUPING } from "./grouping.js";
import { LISTS } from "./lists.js";
import { MATCHING } from "./matching.js";
import { MEANING } from "./meaning.js";
import { NUMBERS } from "./numbers.js";
import { PARALLEL } from "./parallel.js";
import { PLACES } from "./places.js";
import { primitive, type Primitive } from "./primitive.js";
import { RANKING } from "./ranking.js";
import { RECORDS } from "./records.js";
import { REGEXES } from "./regexes.js";
import { RERUNS } from "./reruns.js";
import { STRUCTURE } from "./structure.js";
import { TEXTS } from "./texts.js";

const FAIL = primitive<[AnyText]>({
  name: "fail",
  type: "Text -> a",
  doc: "Stops the run with this message.",
  example: '(if true then 1 else fail "never") == 1',
  size: neverReturns,
  run: ([message]) => {
    throw new Fault(
      error("run/fail", message.kind === "text" ? message.toString() : "the program fails here, whatever the replies"),
    );
  },
});

/** The library's sections, in the order in which they load. Each has these primitives, then `stdlib/NAME.lam`. */
export const SECTIONS: ReadonlyMap<string, readonly Primitive[]> = new Map([
  ["basics", [FAIL]],
  ["lists", [...PARALLEL, ...CATCHING, ...LISTS]],
  ["grouping", GROUPING],
  ["numbers", NUMBERS],
  ["text", [...CUTTING, ...TEXTS, ...STRUCTURE]],
  ["regex", REGEXES],
  ["dates", DATES],
  ["batching", [...BATCHING, ...SPLITTING]],
  ["reruns", RERUNS],
  ["search", [...RANKING, ...RECORDS, ...PLACES, ...COMPARING]],
  ["meaning", MEANING],
  ["distilling", DISTILLING],
  ["matching", MATCHING],
]);
