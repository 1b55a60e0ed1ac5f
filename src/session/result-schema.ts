import type { StandardSchemaV1 } from "@standard-schema/spec";
import * as E from "fp-ts/lib/Either.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import { shortened } from "../base/diagnostics/wording.js";
import type { Json } from "../base/model.js";
import { BOOL, DATE, FILE, LIST, NUM, OPTION, TIME } from "../language/types/builtin.js";
import { showType } from "../language/types/show.js";
import { itemsOf, resolved, uncurried, type Type, type TypeDefinition } from "../language/types/type.js";
import type { Entry } from "../machine/program/entry.js";
import { closed } from "../machine/step/environment.js";

/**
 * A Standard Schema can only be asked whether it accepts a value. So it is given results that the program could give,
 * which between them have every constructor, and `None` and `Some` at every place.
 */
export async function faultsInSchema(schema: StandardSchemaV1, entry: Entry): Promise<Diagnostic[]> {
  const type = uncurried(entry.main.scheme.type).result;
  for (const sample of samplesOf(type, [])) {
    const { issues = [] } = await schema["~standard"].validate(sample);
    const issue = issues.find((one) => !isFurtherColumn(type, pathOf(one)));
    if (issue === undefined) continue;
    const notes = [
      `the result's type is ${showType(entry.result)}`,
      `one such result is ${shortened(JSON.stringify(sample), 200)}`,
    ];
    const hint = "make the two agree; check a rule that no type can promise, such as an email's form, after the run";
    return [
      error("input/schema", `\`schema\` refuses a result that the program can give: ${told(issue)}`, { notes, hint }),
    ];
  }
  return [];
}

export async function validated(schema: StandardSchemaV1, value: Json): Promise<E.Either<Diagnostic, unknown>> {
  const result = await schema["~standard"].validate(value);
  if (result.issues === undefined) return E.right(result.value);
  return E.left(error("run/schema", `\`schema\` refuses the result: ${told(present(result.issues[0]))}`));
}

const pathOf = ({ path = [] }: StandardSchemaV1.Issue): PropertyKey[] =>
  path.map((step) => (typeof step === "object" ? step.key : step));

function told(issue: StandardSchemaV1.Issue): string {
  const place = pathOf(issue).map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`));
  return place.length === 0 ? issue.message : `at ${place.join("")}, ${issue.message}`;
}

/** A row of the input keeps columns that its type does not name. Only the run can tell what they are. */
function isFurtherColumn(unresolved: Type, [step, ...path]: readonly PropertyKey[]): boolean {
  const type = resolved(unresolved);
  if (step === undefined) return false;
  if (type.kind === "record") {
    const field = type.fields.get(String(step));
    return field === undefined ? type.rest !== undefined : isFurtherColumn(field, path);
  }
  if (type.kind === "named" && type.definition === OPTION)
    return isFurtherColumn(present(type.items[0]), [step, ...path]);
  const part =
    type.kind === "tuple"
      ? type.items[Number(step)]
      : type.kind === "named" && type.definition === LIST && type.items[0];
  return Boolean(part) && isFurtherColumn(part as Type, path);
}

const SCALARS = new Map<TypeDefinition, Json[]>([
  [NUM.definition, [1]],
  [BOOL.definition, [true, false]],
  [DATE.definition, ["2024-01-31"]],
  [TIME.definition, ["2024-01-31T09:30:00Z"]],
  [FILE.definition, [{ path: "notes.txt", text: "some text" }]],
]);

/** `within` holds the variants being sampled. A recursive one is opened twice, and then has no sample. */
function samplesOf(unresolved: Type, within: readonly TypeDefinition[]): Json[] {
  const type = resolved(unresolved);
  if (type.kind === "variable") return samplesOf(closed(type), within);
  if (type.kind === "function") return [];
  if (type.kind === "tuple") return sideBySide(type.items, within);
  if (type.kind === "record") {
    const names = [...type.fields.keys()];
    return sideBySide([...type.fields.values()], within).map((row) =>
      Object.fromEntries(row.map((value, at) => [present(names[at]), value])),
    );
  }
  const { definition, items } = type;
  if (definition === OPTION) return [...samplesOf(present(items[0]), within), null];
  if (definition === LIST) {
    const samples = samplesOf(present(items[0]), within);
    return samples.length === 0 ? [[]] : samples.map((item) => [item]);
  }
  if (SCALARS.has(definition) || definition.constructors.length === 0) return SCALARS.get(definition) ?? ["some text"];
  if (within.filter((outer) => outer === definition).length === 2) return [];
  return definition.constructors.flatMap((tag): Json[] =>
    tag.items.length === 0
      ? [tag.name]
      : sideBySide(itemsOf(tag, type), [...within, definition]).map((held) => ({
          [tag.name]: held.length === 1 ? (held[0] ?? null) : held,
        })),
  );
}

/** Every sample of every part appears, though not in every combination. */
function sideBySide(parts: readonly Type[], within: readonly TypeDefinition[]): Json[][] {
  const columns = parts.map((part) => samplesOf(part, within));
  if (columns.some((column) => column.length === 0)) return [];
  const length = Math.max(1, ...columns.map((column) => column.length));
  return Array.from({ length }, (_, at) => columns.map((column) => column[at % column.length] ?? null));
}
