import { present } from "../../base/diagnostics/fault.js";
import { floored } from "./operators.js";
import { derived, nothing, opaque, type SizeRule } from "./shape.js";

/** Equal arguments give equal results, so such a result can be the limit that a number rises toward. */
export const repeatable: SizeRule = (items, context) => opaque(derived(items, context));

export const floorSize: SizeRule = ([value]) => floored(present(value));

export const neverReturns: SizeRule = nothing;
