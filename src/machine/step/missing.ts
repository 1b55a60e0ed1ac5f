import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { shortened } from "../../base/diagnostics/wording.js";
import { describeOrigin } from "../../base/text/place.js";
import { toJson } from "../values/json.js";
import { originWithin } from "../values/origin.js";
import type { Value } from "../values/value.js";
import { unlocated } from "./located.js";

/** An item that a program skipped, so that its result is not the whole. It is plain JSON data. */
export interface Missing {
  /** Where it stands in the input. All four are null for an item that the program or a model wrote. */
  readonly file: string | null;
  readonly row: number | null;
  readonly line: number | null;
  readonly page: number | null;
  /** How the item begins, as JSON. */
  readonly item: string;
  /** The code of its failure, such as `model/refused`. */
  readonly code: string;
  readonly cause: string;
}

const LONGEST_ITEM = 80;

export function missingItem(item: Value, failure: Diagnostic): Missing {
  const { message, origin: ofPrompt } = unlocated(failure);
  const origin = originWithin(item) ?? ofPrompt;
  return {
    file: origin?.path ?? null,
    row: origin?.row ?? null,
    line: origin?.line ?? null,
    page: origin?.page ?? null,
    item: shortened(JSON.stringify(toJson(item)), LONGEST_ITEM),
    code: failure.code,
    cause: message,
  };
}

export function describeMissing({ file, row, line, page, item, cause }: Missing): string {
  const within = { ...(row !== null && { row }), ...(line !== null && { line }), ...(page !== null && { page }) };
  return `${file === null ? item : describeOrigin({ path: file, ...within })}: ${cause}`;
}
