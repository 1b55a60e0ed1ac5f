import * as z from "zod/mini";
import { CHANCE, described, flag, option, STRING, TEXTS, wholeFrom, type OptionsOf } from "../session/option-schema.js";
import { MODEL_OPTIONS } from "../session/options.js";

const KNOWN = "Known answers:";
const LABELS = "Labels:";

const FIELD = option(
  STRING,
  flag(LABELS, "--field <name>", "the field of a result that is its label, if that is unclear"),
);

/** What `eval` takes beyond the options of a run. */
export const EVAL_OPTIONS = {
  /** The column of known answers. With `column=label`, the answer is whether a row has that label. */
  truth: option(
    STRING,
    flag(KNOWN, "--truth <column[=label]>", "the column that has them, which no prompt sees; with =label, yes or no"),
  ),
  /** Further columns that would give the answer away. */
  hide: option(TEXTS, flag(KNOWN, "--hide <column>", "another column that would give the answer away (repeatable)")),
  /** Scores so many random rows, of those that have a known answer. */
  sample: option(wholeFrom(1), flag(KNOWN, "--sample <n>", "score only n random rows")),
  /** The least accuracy that every labeller must show. */
  minAccuracy: option(CHANCE, flag(KNOWN, "--min-accuracy <p>", "exit with 5 if an accuracy is below this, as in 0.9")),
  field: FIELD,
  /** Columns of `ask` to score, each as `name : type = question`. */
  columns: option(
    TEXTS,
    flag(
      LABELS,
      "--column <definition>",
      "score a column of `ask`, as 'topic : billing|bug = What is it?' (repeatable)",
    ),
  ),
  /** Each labeller is run with each of these, in place of `model`. */
  models: option(
    described(z.readonly(z.array(MODEL_OPTIONS.model.def.innerType).check(z.minLength(1))), "a list of models"),
    flag(LABELS, "--model <name>", "as for `run`; several are compared (repeatable)"),
  ),
};

export interface EvalSettings extends OptionsOf<typeof EVAL_OPTIONS> {}

const SAMPLE = "Sample:";

export const SAMPLE_OPTIONS = {
  /** How many random rows to read. */
  sample: option(
    wholeFrom(1),
    flag(SAMPLE, "--sample <n>", "estimate counts and shares from n random rows, with 95% intervals"),
  ),
  field: option(STRING, flag(SAMPLE, "--field <name>", "the field of a result to count, if that is unclear")),
};

export interface SampleSettings extends OptionsOf<typeof SAMPLE_OPTIONS> {}

export const AUDIT = "Audit:";

export const USUAL_AUDIT = 200;

export const AUDIT_OPTIONS = {
  /** The column that has the labels. */
  label: option(STRING, flag(AUDIT, "--label <column>", "the column that has the model's labels")),
  /** How many rows to draw. */
  sample: option(wholeFrom(1), flag(AUDIT, "--sample <n>", `how many rows to check (default ${USUAL_AUDIT})`)),
  /** Verdicts may use these too. Any other that no row has is taken for a slip. */
  newLabels: option(TEXTS, flag(AUDIT, "--new-label <name>", "a label in your verdicts that no row had (repeatable)")),
};

export interface AuditSettings extends OptionsOf<typeof AUDIT_OPTIONS> {}
