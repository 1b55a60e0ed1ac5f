import type { Operator } from "../syntax/operators.js";

/** Why a place needs the type that it does. */
export type Reason =
  | { readonly kind: "argument"; readonly callee: string; readonly position: number; readonly isPipe: boolean }
  | { readonly kind: "operand"; readonly operator: Operator; readonly side: "left" | "right" }
  | { readonly kind: "result"; readonly callee: string | undefined }
  | { readonly kind: "field" | "option"; readonly name: string }
  | { readonly kind: "condition" | "else" | "arm" | "item" | "annotation" | "pattern" | "hole" | "call" | "param" }
  | { readonly kind: "update" | "use" };

/** Why the body of a `λ` needs its type, when the `λ` needs its own for this reason. */
export function resultOf(reason: Reason): Reason {
  return { kind: "result", callee: "callee" in reason ? reason.callee : undefined };
}
