import { error, warning, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { listed, quoted } from "../../base/diagnostics/wording.js";
import type * as Syntax from "../syntax/tree.js";
import { withBound, type Context, type Typed } from "./context.js";
import { missingCases, reachability } from "./exhaustive.js";
import { checkPattern } from "./infer-pattern.js";
import type { CheckedPattern } from "./pattern-context.js";
import { check, infer } from "./infer.js";
import { monomorphic } from "./scheme.js";
import type { Arm, Pattern } from "./term.js";
import { variable, type Type } from "./type.js";

const MOST_CASES_NAMED = 4;

export function inferMatch(written: Syntax.ExpressionOf<"match">, context: Context): Typed {
  const subject = infer(written.subject, context);
  const type = variable(context.level);
  const arms = written.arms.map((arm): Arm => {
    const checked = checkPattern(arm.pattern, subject.type, context);
    return {
      pattern: checked.pattern,
      body: check(arm.body, type, { kind: "arm" }, withBound(context, checked, monomorphic)),
    };
  });
  const patterns = arms.map(({ pattern }) => pattern);
  context.pending.whenDecided(() => checkCoverage(written, patterns, context));
  return { term: { kind: "match", subject: subject.term, arms, span: written.span }, type };
}

function checkCoverage(written: Syntax.ExpressionOf<"match">, patterns: readonly Pattern[], context: Context): void {
  const isReachable = reachability();
  written.arms.forEach((arm, at) => {
    if (!isReachable(present(patterns[at]))) context.warnings.push(unreachable(arm, written.arms.slice(0, at)));
  });
  const missing = missingCases(patterns, MOST_CASES_NAMED + 1);
  if (missing.length === 0) return;
  const named = missing.map((one, at) => (at < MOST_CASES_NAMED ? quoted(one) : "others"));
  throw new Fault(
    error("type/not-exhaustive", `this \`match\` has no arm for ${listed(named, "or")}`, {
      span: { ...written.span, end: written.subject.span.end },
      hint: missing.length > 1 ? "add an arm for each, or end with `| _ -> …`" : `add \`| ${missing[0]} -> …\``,
    }),
  );
}

function unreachable({ pattern: { span } }: Syntax.Arm, above: readonly Syntax.Arm[]): Diagnostic {
  const name = above.map(({ pattern }) => pattern).find((pattern) => pattern.kind === "name")?.name;
  const notes = name === undefined ? [] : [`\`${name}\` starts with a small letter, so it matches any value`];
  return warning("type/unreachable", "the arms above already match all that this one does", { span, notes });
}

export function checkIrrefutable(written: Syntax.Pattern, type: Type, context: Context): CheckedPattern {
  const checked = checkPattern(written, type, context);
  if (checked.pattern.kind === "bind") return checked;
  context.pending.whenDecided(() => {
    const [missing] = missingCases([checked.pattern], 1);
    if (missing === undefined) return;
    const details = { span: written.span, hint: "use `match`, with an arm for each case" };
    throw new Fault(error("type/not-exhaustive", `this pattern does not match \`${missing}\``, details));
  });
  return checked;
}
