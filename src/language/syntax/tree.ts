import type { SourceFile, Span } from "../../base/diagnostics/diagnostic.js";
import type { Operator } from "./operators.js";

type Located<Node> = Node & { readonly span: Span };

export interface Named {
  readonly name: string;
  readonly span: Span;
}

export interface Field<Value> extends Named {
  readonly value: Value;
}

export interface ConstructorName {
  readonly name: string;
  /** The `Topic` of `Topic.Other`. */
  readonly owner?: Named | undefined;
}

export type Expression = Located<
  | { readonly kind: "literal"; readonly value: number | boolean }
  | { readonly kind: "text"; readonly parts: readonly (string | Expression)[] }
  | { readonly kind: "name"; readonly name: string }
  | ({ readonly kind: "constructor" } & ConstructorName)
  | { readonly kind: "M"; readonly options: readonly Field<Expression>[] }
  | { readonly kind: "fix" }
  | { readonly kind: "K" }
  | { readonly kind: "lambda"; readonly parameter: Pattern; readonly body: Expression }
  | { readonly kind: "apply"; readonly callee: Expression; readonly argument: Expression }
  | { readonly kind: "binary"; readonly operator: Operator; readonly left: Expression; readonly right: Expression }
  | { readonly kind: "section"; readonly operator: Operator }
  | { readonly kind: "let"; readonly binding: Binding; readonly body: Expression }
  | { readonly kind: "if"; readonly condition: Expression; readonly yes: Expression; readonly no: Expression }
  | { readonly kind: "match"; readonly subject: Expression; readonly arms: readonly Arm[] }
  | { readonly kind: "list"; readonly items: readonly Expression[] }
  | { readonly kind: "tuple"; readonly items: readonly Expression[] }
  | { readonly kind: "record"; readonly fields: readonly Field<Expression>[] }
  | { readonly kind: "update"; readonly record: Expression; readonly fields: readonly Field<Expression>[] }
  | { readonly kind: "field"; readonly record: Expression; readonly field: Named }
  | { readonly kind: "annotated"; readonly value: Expression; readonly type: TypeExpression }
>;

export type ExpressionOf<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

export interface Arm {
  readonly pattern: Pattern;
  readonly body: Expression;
}

/** `let f x : T = e` has become `let f = λx. (e : T)`. */
export interface Binding {
  readonly target: Pattern;
  readonly value: Expression;
  readonly isPartial: boolean;
}

export type Pattern = Located<
  | { readonly kind: "wildcard" }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "literal"; readonly value: number | boolean | string }
  | ({ readonly kind: "constructor"; readonly items: readonly Pattern[] } & ConstructorName)
  | { readonly kind: "record"; readonly fields: readonly Field<Pattern>[] }
  | { readonly kind: "tuple"; readonly items: readonly Pattern[] }
  | { readonly kind: "empty" }
  | { readonly kind: "cons"; readonly head: Pattern; readonly tail: Pattern }
  | { readonly kind: "annotated"; readonly pattern: Pattern; readonly type: TypeExpression }
>;

export type TypeExpression = Located<
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "named"; readonly name: string; readonly items: readonly TypeExpression[] }
  | { readonly kind: "list"; readonly item: TypeExpression }
  | { readonly kind: "tuple"; readonly items: readonly TypeExpression[] }
  | { readonly kind: "function"; readonly from: TypeExpression; readonly to: TypeExpression }
  | { readonly kind: "record"; readonly fields: readonly FieldType[]; readonly rest: Named | undefined }
>;

export interface FieldType extends Field<TypeExpression> {
  readonly doc: string;
}

export interface TypeAlternative {
  readonly type: TypeExpression;
  readonly doc: string;
}

export type Declaration = Located<
  { readonly doc: string } & (
    | { readonly kind: "definition"; readonly binding: Binding }
    | {
        readonly kind: "type";
        readonly name: Named;
        readonly parameters: readonly Named[];
        /** Whether a lone alternative is an alias or a constructor depends on the types in scope, unless it has a bar. */
        readonly alternatives: readonly TypeAlternative[];
        readonly hasBar: boolean;
      }
    | {
        readonly kind: "param";
        readonly name: Named;
        readonly type: TypeExpression | undefined;
        readonly fallback: Expression | undefined;
      }
    | { readonly kind: "import"; readonly path: string }
  )
>;

export type DeclarationOf<Kind extends Declaration["kind"]> = Extract<Declaration, { kind: Kind }>;

export interface Module {
  readonly file: SourceFile;
  readonly declarations: readonly Declaration[];
}
