import { endOf, parseProgram, type Token } from "../../../grammar/parse.js";
import * as T from "../../../grammar/tokens.js";
import type { Span } from "../../base/diagnostics/diagnostic.js";
import type { Declaration } from "../../language/syntax/tree.js";
import { resolved } from "../../language/types/type.js";
import { declarationAt, expressionAt, holds, nodesOf, type Analysis, type Inferred } from "./analysis.js";
import { lookUp, ofConstructor, ofGlobal, ofLocal, ofType, ofTyped, OPTIONS, RESERVED } from "./meaning.js";
import type { Meaning } from "./meaning.js";

export interface Mention {
  readonly meaning: Meaning;
  readonly span: Span;
  /** Its signature in this use, which may be narrower than its own. */
  readonly here?: string | undefined;
}

/** The word at a cursor, which may stand just after it. */
export function mentionAt(analysis: Analysis, offset: number): Mention | undefined {
  const { file, imports } = analysis.module;
  const declaration = declarationAt(analysis, offset);
  if (declaration === undefined) return undefined;
  if (declaration.kind === "import") {
    const target = holds(declaration.span, offset) ? imports.get(declaration)?.file : undefined;
    const signature = (): string => `import ${JSON.stringify(declaration.path)}`;
    const span = target && { file: target, start: 0, end: 0 };
    return span && { meaning: { kind: "keyword", name: "import", signature, doc: "", span }, span: declaration.span };
  }
  const word = parseProgram(file.text).tokens.findLast(
    (token) => token.startOffset <= offset && offset <= endOf(token) && isWord(token),
  );
  if (word === undefined) return undefined;
  const inferred = expressionAt(analysis, word.startOffset);
  const meaning =
    RESERVED.get(word.image) ??
    (word.tokenType === T.UpperName
      ? capitalised(word, declaration, analysis)
      : (bound(word, declaration, analysis) ?? (inferred && used(word, inferred, analysis))));
  if (meaning === undefined) return undefined;
  const isUse = inferred !== undefined && ["global", "local", "M"].includes(inferred.term.kind);
  const here = isUse && meaning.kind !== "field" ? ofTyped("value", word.image, inferred.type).signature() : undefined;
  const span = { file, start: word.startOffset, end: endOf(word) };
  return { meaning, span, here: here === meaning.signature() ? undefined : here };
}

function isWord({ tokenType }: Token): boolean {
  return [T.Name, T.UpperName, T.Ask, T.Fix, T.Room, ...T.KEYWORDS].includes(tokenType);
}

/** A type and a constructor may have one name, so it is the place that tells them apart. */
function capitalised(
  { image, startOffset }: Token,
  declaration: Declaration,
  { scope, tags }: Analysis,
): Meaning | undefined {
  const node = nodesOf(declaration).findLast(({ span }) => holds(span, startOffset));
  const all = scope.constructors.meanings(image).flat();
  const declared = declaration.kind === "type" ? all.find(({ span }) => span?.start === startOffset) : undefined;
  const isUse = node?.kind === "constructor" && node.owner?.span.start !== startOffset;
  const [tag, type] = [isUse ? (tags.get(node.span) ?? all[0]) : declared, lookUp(scope.types, image)];
  return isUse || declared ? tag && ofConstructor(tag) : type && ofType(image, type);
}

function bound({ startOffset }: Token, { span: { file } }: Declaration, analysis: Analysis): Meaning | undefined {
  const isHere = (span: Span): boolean => span.file === file && holds(span, startOffset);
  const definition = analysis.definitions.find(({ span }) => isHere(span));
  const local = analysis.locals.find(({ binder }) => isHere(binder.span));
  return definition ? ofGlobal(definition) : local && ofLocal(local);
}

function used(
  { image, startOffset }: Token,
  { written, term, type, locals }: Inferred,
  analysis: Analysis,
): Meaning | undefined {
  const isHere = ({ span }: { readonly span: Span }): boolean => span.start === startOffset;
  if (written.kind === "name" && term.kind === "global") return ofGlobal(term.global);
  if (written.kind === "name" && term.kind === "local") {
    for (let local = locals; local; local = local.outer) if (local.binder === term.binder) return ofLocal(local);
  }
  if (written.kind === "field" && isHere(written.field)) {
    const whole = analysis.expressions.find((one) => one.written === written.record);
    const record = whole && resolved(whole.type);
    return ofTyped("field", image, type, record?.kind === "record" ? record.fieldDocs?.get(image) : undefined);
  }
  if (written.kind === "M" && written.options.some(isHere)) return OPTIONS.find(({ name }) => name === image);
  const record = resolved(type);
  const isField = "fields" in written && written.fields.some(isHere) && record.kind === "record";
  const field = isField ? record.fields.get(image) : undefined;
  return field && ofTyped("field", image, field);
}
