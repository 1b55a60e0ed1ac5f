import { present } from "../../base/diagnostics/fault.js";
import {
  GENERIC,
  named,
  resolved,
  variable,
  variantDefinition,
  type Constructor,
  type Type,
  type TypeDefinition,
} from "./type.js";

const opaque = (name: string, doc: string): TypeDefinition => ({ name, doc, parameters: [], constructors: [] });

export const NUM = named(opaque("Num", "A finite 64-bit floating-point number."));
export const BOOL = named(opaque("Bool", "`true` or `false`."));
export const TEXT = named(opaque("Text", "Unicode text. A piece of the input knows where it came from."));
export const DATE = named(opaque("Date", 'A day of the calendar. In JSON it is `"2025-01-31"`.'));
export const TIME = named(
  opaque("Time", 'A date and a time of day, with any offset from UTC. In JSON it is `"2025-01-31T14:05:00+01:00"`.'),
);
export const FILE = named(opaque("File", "One file of the input."));
export const REGEX = named(opaque("Regex", "A valid regular expression, made by `regex`."));
export const VECTOR = named(
  opaque("Vector", "A text's embedding, which `M` gives at this type. In JSON it is base64."),
);

export function isVector(type: Type): boolean {
  const found = resolved(type);
  return found.kind === "named" && found.definition === VECTOR.definition;
}

const [a, e] = [variable(GENERIC), variable(GENERIC)];

export const LIST: TypeDefinition = { name: "List", doc: "", parameters: [a], constructors: [] };

export const OPTION = variantDefinition({ name: "Option", doc: "A value that may be absent.", parameters: [a] }, [
  { name: "None", doc: "", items: [] },
  { name: "Some", doc: "", items: [a] },
]);

export const RESULT = variantDefinition({ name: "Result", doc: "A value, or why there is none.", parameters: [e, a] }, [
  { name: "Err", doc: "", items: [e] },
  { name: "Ok", doc: "", items: [a] },
]);

export const FAILURE = variantDefinition(
  { name: "Failure", doc: "Why a call failed: its reply reached the cap, or the reason in words.", parameters: [] },
  [
    { name: "CutOff", doc: "", items: [] },
    { name: "Failed", doc: "", items: [TEXT] },
  ],
);

const pairOf = ({ constructors }: TypeDefinition): [Constructor, Constructor] => [
  present(constructors[0]),
  present(constructors[1]),
];

export const [NONE, SOME] = pairOf(OPTION);
export const [ERR, OK] = pairOf(RESULT);
export const [CUT_OFF, FAILED] = pairOf(FAILURE);

export const BUILT_IN_TYPES: readonly TypeDefinition[] = [
  ...[NUM, BOOL, TEXT, DATE, TIME, FILE, REGEX, VECTOR].map(({ definition }) => definition),
  OPTION,
  RESULT,
  FAILURE,
];

export function listOf(item: Type): Type {
  return named(LIST, item);
}
