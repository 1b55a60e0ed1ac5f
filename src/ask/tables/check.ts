import { warning, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { compileQuery } from "../../sql/engine.js";
import { argumentsOf, constantOf, isCall, nameOf, nodesIn, parseQuery, type Parsed } from "../../sql/parse.js";
import { Printer } from "../../sql/print.js";
import { QueryFault, type SqlValue } from "../../sql/query.js";
import { Resolved } from "../../sql/resolve.js";
import { checkBlanks, withoutIdleTests } from "./blanks.js";
import { absentValues, refusalIn } from "./constants.js";
import { checkCovered } from "./coverage.js";
import { askedIn, checkGrounded, hasIdleLimit } from "./grounding.js";
import type { InputTable } from "./input.js";
import { mendsFor } from "./intent.js";
import { lifted } from "./lift.js";
import {
  withColumnOfValue,
  withFittingConstants,
  withHaving,
  withNamedResults,
  withOrderForExtreme,
  withOwnNames,
  withTies,
} from "./mend.js";
import { Objection } from "./objection.js";
import { READER_MENDS } from "./readers.js";
import { SHARE } from "./shares.js";
import { checkMet, checkPart, tryOut } from "./try-out.js";
import { RANKS } from "./words.js";

export interface Checking {
  readonly tables: readonly InputTable[];
  readonly today: string;
  /** Set when a model wrote the query, which must then be true to it. */
  readonly question?: string | undefined;
  /** True when a condition that no row meets is more likely the model's slip than the answer. */
  readonly isDoubtful?: boolean | undefined;
  /** True in a trial, whose few rows may lack a value that the input has. */
  readonly isSample?: boolean | undefined;
  /** In place of those that the query gives. */
  readonly labels?: readonly string[] | undefined;
}

/** A query that may be run. Its tables have the columns that it adds. */
export interface Checked {
  readonly text: string;
  readonly query: Resolved;
  readonly tables: readonly InputTable[];
  /** Set when the query gives more rows than were asked for, if some tie with the last. */
  readonly mostRows: number | undefined;
  readonly warnings: readonly Diagnostic[];
  /** Its result, unless it adds a column. */
  readonly rows: readonly SqlValue[][] | undefined;
}

/** All the checks that come before a row is sent. It throws an `Objection`, or a `Fault` of the input. */
export function checked(written: string, checking: Checking): Checked {
  try {
    return check(written, checking);
  } catch (thrown) {
    if (!(thrown instanceof QueryFault)) throw thrown;
    const { kind, message, details } = thrown;
    // To list the other columns would invite a query about one of those.
    if (kind === "column") throw new Objection(message, { hint: details.hint, absent: details.name });
    throw new Objection(message, { hint: details.hint, advice: details.hint });
  }
}

function check(written: string, { tables: plain, today, question, labels, isSample, isDoubtful }: Checking): Checked {
  const parsed = parseQuery(written);
  refuseIfDeclined(parsed);
  const named = new Resolved(parseQuery(withOwnNames(parsed, plain, today)), plain);
  const reading =
    question === undefined
      ? named
      : READER_MENDS.reduce((so, mend) => new Resolved(parseQuery(mend(so, question)), plain), named);
  const { text: first, tables } = lifted(reading, labels);
  const resolved = (text: string): Resolved => new Resolved(parseQuery(text), tables);
  const meant = question === undefined ? [] : [withColumnOfValue, ...mendsFor(question)];
  const query = [withFittingConstants, withHaving, ...meant, withOrderForExtreme, withNamedResults].reduce(
    (so, mend) => resolved(mend(so)),
    resolved(first),
  );
  const refusal = refusalIn(query);
  if (refusal) throw new Fault(refusal);
  compileQuery(new Printer(query.parsed).query(), tables);

  const absent = absentValues(query);
  const wrong = absent.find(({ test }) => (question !== undefined && !isSample) || test.column?.added);
  if (wrong) {
    const prose = plain.flatMap(({ columns }) => columns).find(({ isProse }) => isProse);
    const otherwise = prose ? `, or else ask of each row, as in yes_no('Is it …?', ${prose.name})` : "";
    throw new Objection(wrong.message, { advice: `use a value that it has, if one means the same${otherwise}` });
  }
  const isIdle = question !== undefined && hasIdleLimit(query, question, RANKS.test(question));
  const limited = isIdle
    ? resolved(new Printer(query.parsed, (node) => (node === query.parsed.root.limit ? "" : undefined)).query())
    : query;
  const kept = question === undefined || isSample ? limited : resolved(withoutIdleTests(limited, question));
  if (question !== undefined) {
    const asked = askedIn(question, written);
    checkGrounded(kept, asked);
    checkBlanks(kept, asked);
    checkCovered(kept, asked, isDoubtful === true);
  }
  const text = withTies(kept);
  const rows = tryOut(text, tables);
  if (isDoubtful && !isSample) checkMet(kept, tables, rows);
  if (SHARE.test(question ?? "")) checkPart(text, rows, isDoubtful === true && !isSample);
  const { limit, orderBy } = kept.parsed.root;
  const most = limit && orderBy && !kept.parsed.tied.has(limit) ? constantOf(limit.expr) : undefined;
  const warnings = absent.map(({ message }) => warning("input/no-such-value", message));
  return {
    text,
    query: resolved(text),
    tables,
    mostRows: typeof most === "number" && most > 1 ? most : undefined,
    warnings,
    rows,
  };
}

function refuseIfDeclined({ root }: Parsed): void {
  const call = nodesIn(root).find((node) => isCall(node, "cannot", "unclear"));
  if (call === undefined || !isCall(call)) return;
  const said = argumentsOf(call).map((item) => String(constantOf(item) ?? ""));
  const message =
    nameOf(call) === "cannot"
      ? `the model says that it cannot be computed from this input: ${said.join("; ")}`
      : `it could mean ${said.map((one) => JSON.stringify(one)).join(" or ")}`;
  throw new Objection(message, { isFinal: true });
}
