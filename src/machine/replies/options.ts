import { Fault, present } from "../../base/diagnostics/fault.js";
import { isConstraint, type CallOption } from "../../language/types/call-options.js";
import { constraintMisfit } from "../../language/types/check-constraints.js";
import { isKnown, type AnyText, type Interval, type UnknownText } from "../values/unknown.js";
import type { Asker } from "../values/value.js";
import { badOption, constraintsOf, wholeOption, type Constraints } from "./constraints.js";

/** A call site's options, checked. In a plan a number may be a range, and a text or the choices unknown. */
export interface CallOptions {
  readonly cap: Interval | undefined;
  readonly role: string | UnknownText | undefined;
  readonly system: AnyText | undefined;
  readonly temperature: number;
  readonly constraints: Constraints;
  /** The lengths and ranges that depend on a reply. */
  readonly unknownLimits: readonly CallOption[];
  /** Whether any constraint does, so that the words about the reply's shape are not known. */
  readonly isCountUnknown: boolean;
}

export function optionsOf({ site, reply, options }: Asker): CallOptions {
  // A function that asks at many types meets each only here.
  const misfit = constraintMisfit(site, reply, () => false);
  if (misfit !== undefined) throw new Fault({ ...misfit, code: "run/option" });

  const given = new Map(site.names.map((name, at) => [name, present(options[at])]));
  const constraints = constraintsOf(given);
  const unknown = site.names.filter(
    (name, at) => (isConstraint(name) || name.includes(".")) && !isKnown(present(options[at])),
  );
  const temperature = given.get("temperature") ?? 0;
  if (typeof temperature === "number" && (temperature < 0 || temperature > 2))
    badOption(`the option \`temperature\` must be from 0 to 2, but it is ${temperature}`);
  const [role, system] = [given.get("role"), given.get("system")] as (AnyText | undefined)[];
  return {
    cap: wholeOption("cap", given.get("cap"), 1),
    role: role?.kind === "text" ? role.toString() : role,
    system: system?.kind === "text" && system.size === 0 ? undefined : system,
    temperature: typeof temperature === "number" ? temperature : 1,
    constraints,
    unknownLimits: unknown.filter((name) => !name.endsWith("oneOf")),
    isCountUnknown: unknown.length > 0,
  };
}
