import { parseProgram, type Token } from "../../../grammar/parse.js";
import * as T from "../../../grammar/tokens.js";
import type { Span } from "../../base/diagnostics/diagnostic.js";
import { caught } from "../../base/diagnostics/fault.js";
import type { Found, ImportReader } from "../../language/syntax/imports.js";
import type { Expression, ExpressionOf } from "../../language/syntax/tree.js";
import { CONSTRAINTS } from "../../language/types/call-options.js";
import type { Local } from "../../language/types/context.js";
import type { Scope } from "../../language/types/scope.js";
import { resolved, walk, type Type } from "../../language/types/type.js";
import { analyse, declarationAt, expressionAt, nodesOf, type Analysis, type SyntaxNode } from "./analysis.js";
import {
  constructorsIn,
  lookUp,
  ofConstructor,
  ofGlobal,
  ofLocal,
  ofTyped,
  OPTIONS,
  RESERVED,
  typesIn,
  valuesIn,
} from "./meaning.js";
import type { Meaning } from "./meaning.js";
import { BLANK } from "./mend.js";

export interface Completions {
  /** Where the word that they replace begins. */
  readonly start: number;
  /** The nearest first, whatever has been typed of the word. */
  readonly meanings: readonly Meaning[];
}

/** Takes the place of the word at the cursor, so that the parser can say what kind of word belongs there. */
const MARK = "_''";

const word = (kind: Meaning["kind"], name: string): Meaning => ({ kind, name, signature: () => "", doc: "" });

const KEYWORDS = T.KEYWORDS.map(({ PATTERN }) => word("keyword", PATTERN as string));

export function completionsAt(entry: Found, read: ImportReader, offset: number, library?: Scope): Completions {
  const { text } = entry.file;
  const typed = parseProgram(text).tokens.find(
    ({ startOffset, image }) => startOffset < offset && offset <= startOffset + image.length,
  );
  if (typed?.tokenType === T.NumberLiteral) return { start: offset, meanings: [] };
  const isInWord =
    typed && [T.Name, T.UpperName, T.Underscore, T.Ask, T.Fix, T.Room, ...T.KEYWORDS].includes(typed.tokenType);
  const [start, end] = isInWord ? [typed.startOffset, typed.startOffset + typed.image.length] : [offset, offset];
  const marked = `${text.slice(0, start)}${MARK} ${text.slice(end)}`;
  const analysed = (source: string): Analysis =>
    analyse({ ...entry, file: { ...entry.file, text: source } }, read, library);
  const meanings = meaningsAt(marked, start, analysed);
  // The first of a name hides the others.
  const visible = new Map(meanings.toReversed().map((meaning) => [meaning.name, meaning]));
  return { start, meanings: meanings.filter((one) => visible.get(one.name) === one && !one.name.startsWith(BLANK)) };
}

function meaningsAt(marked: string, start: number, analysed: (source: string) => Analysis): Meaning[] {
  const { tokens } = parseProgram(marked);
  const at = tokens.findIndex(({ startOffset, tokenType }) => startOffset === start && tokenType === T.Name);
  // It is in a comment, or in the words of a prompt.
  if (at < 0) return [];
  const analysis = analysed(marked);
  const nodes = nodesOf(declarationAt(analysis, start));
  const isMark = ({ name }: { readonly name: string }): boolean => name === MARK;

  const ofType = constructorsAfter(tokens[at - 2], tokens[at - 1], analysis.scope);
  if (ofType !== undefined) return ofType;
  const access = nodes.find((node) => node.kind === "field" && isMark(node.field));
  if (access?.kind === "field") return fieldsOf(access, marked, analysed);
  const call = nodes.find((node) => node.kind === "M" && node.options.some(isMark));
  if (call?.kind === "M") return OPTIONS.filter(({ name }) => !call.options.some((given) => given.name === name));
  const record = nodes.find((node) => (node.kind === "record" || node.kind === "update") && node.fields.some(isMark));
  if (record?.kind === "update") return changeable(record, analysis);
  if (record !== undefined) {
    const isConstraint = nodes.some(
      (node) => node.kind === "M" && node.options.some(({ value }) => leadsTo(value, record)),
    );
    if (isConstraint) return [...OPTIONS.filter(({ name }) => name in CONSTRAINTS), ...fieldNamesIn(analysis)];
    // The first word in braces may turn out to be the record of a `with`.
    const isFirst = tokens[at - 1]?.tokenType === T.LeftBrace;
    const locals = analysis.expressions.find(({ written }) => written === record)?.locals;
    return [...fieldNamesIn(analysis), ...(isFirst ? localsOf(locals) : [])];
  }
  if (nodes.some((node) => node.kind === "variable" && isMark(node))) return typesIn(analysis.scope);

  const previous = tokens[at - 1]?.tokenType;
  const here = expressionAt(analysis, start);
  const isExpression = here?.written.kind === "name";
  if (!isExpression && (previous === T.Bar || previous === T.With)) return constructorsIn(analysis.scope);
  // A new name is being chosen.
  if (!isExpression && nodes.some((node) => node.kind === "name" && isMark(node))) return [];
  if (!isExpression && [T.Dot, T.Param, T.Type].some((type) => type === previous)) return [];

  const ownStart = declarationAt(analysis, start)?.span.start ?? start;
  const above = analysis.definitions.filter(({ span }) => span.start < ownStart).reverse();
  const outer = [...valuesIn(analysis.outerScope), ...RESERVED.values()];
  return [...localsOf(here?.locals), ...above.map(ofGlobal), ...constructorsIn(analysis.scope), ...outer, ...KEYWORDS];
}

function localsOf(innermost: Local | undefined): Meaning[] {
  const locals: Meaning[] = [];
  for (let local = innermost; local; local = local.outer) locals.push(ofLocal(local));
  return locals;
}

/** After `Topic.`, in an expression or a pattern. */
function constructorsAfter(name: Token | undefined, dot: Token | undefined, scope: Scope): Meaning[] | undefined {
  if (name?.tokenType !== T.UpperName || dot?.tokenType !== T.Dot) return undefined;
  const body = lookUp(scope.types, name.image)?.body;
  return body?.kind === "named" ? body.definition.constructors.map(ofConstructor) : undefined;
}

/** Whether a node is this record, or a record in one of its fields. */
function leadsTo(outer: Expression, inner: SyntaxNode): boolean {
  return outer === inner || (outer.kind === "record" && outer.fields.some(({ value }) => leadsTo(value, inner)));
}

/** The fields that the record has come first, but `with` may add any other. */
function changeable({ record, fields }: ExpressionOf<"update">, analysis: Analysis): Meaning[] {
  const before = analysis.expressions.find(({ written }) => written === record);
  const type = before && resolved(before.type);
  const known = type?.kind === "record" ? [...type.fields].map(([name, field]) => ofTyped("field", name, field)) : [];
  return [...known, ...fieldNamesIn(analysis)].filter(({ name }) => !fields.some((given) => given.name === name));
}

function fieldsOf(access: ExpressionOf<"field">, marked: string, analysed: (source: string) => Analysis): Meaning[] {
  // `row.‸` would demand a field that no record has. As the argument of an unknown function, `row` is left free.
  const { start, end } = access.record.span;
  const head = `${marked.slice(0, start)}(${MARK} `;
  const analysis = analysed(`${head}${marked.slice(start, end)})${marked.slice(access.field.span.end)}`);
  const argument = analysis.expressions.findLast(
    ({ written: { span } }) => span.start === head.length && span.end === head.length + end - start,
  );
  const type = argument && resolved(argument.type);
  if (type?.kind !== "record") return type?.kind === "variable" ? fieldNamesIn(analysis) : [];
  const known = [...type.fields].map(([name, field]) => ofTyped("field", name, field));
  return type.rest === undefined ? known : [...known, ...fieldNamesIn(analysis)];
}

/** An open record may have any field. The likely ones are those that the user's own code names elsewhere. */
function fieldNamesIn({ module, outerScope: { values, types } }: Analysis): Meaning[] {
  const names = module.declarations
    .flatMap(nodesOf)
    .flatMap((node) => (node.kind === "field" ? [node.field] : "fields" in node ? [...node.fields] : []))
    .map(({ name }) => name);
  const addFields = (span: Span | undefined, root: Type): void => {
    if (span === undefined || span.file.isLibrary) return;
    caught(() => walk(root, (type) => type.kind === "record" && names.push(...type.fields.keys())));
  };
  for (const value of values.names().map((name) => lookUp(values, name)))
    if (value !== undefined && value.kind !== "primitive") addFields(value.span, value.scheme.type);
  for (const type of types.names().map((name) => lookUp(types, name))) if (type) addFields(type.span, type.body);
  return names.map((name) => word("field", name));
}
