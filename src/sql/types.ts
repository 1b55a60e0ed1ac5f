import type * as Sql from "sqlite3-parser";
import type { ResultColumn, SqlType } from "./query.js";
import { CHOOSING, COUNTING, FUNCTIONS } from "./functions.js";
import { argumentsOf, isCall, nameOf, unwrapped, type Call } from "./parse.js";
import type { Resolved } from "./resolve.js";

export type Typed = Omit<ResultColumn, "name">;

export const CALCULATIONS: readonly string[] = ["Add", "Subtract", "Multiply", "Divide", "Modulus"];

const BITWISE: readonly string[] = ["BitwiseAnd", "BitwiseOr", "LeftShift", "RightShift"];

const maybe = (type: SqlType): Typed => ({ type, isOptional: true });

/** The type of a value that is one of these. */
export function either(options: readonly Typed[]): Typed {
  const types = [...new Set(options.map(({ type }) => type))];
  const isAmong = (...some: SqlType[]): boolean => types.every((type) => some.includes(type));
  const shared = isAmong("number", "bool") ? "number" : isAmong("text", "date", "time") ? "text" : "any";
  return { type: (types.length === 1 && types[0]) || shared, isOptional: options.some((one) => one.isOptional) };
}

export function typeOf(written: Sql.Expr, query: Resolved): Typed {
  const expr = unwrapped(written);
  const field = query.references.get(expr)?.field;
  if (field) return { type: field.type, isOptional: field.isOptional, base: field.base };
  if (isCall(expr)) return typeOfCall(expr, query);
  switch (expr.type) {
    case "NumericLiteral":
      return { type: "number", isOptional: false };
    case "StringLiteral":
      return { type: "text", isOptional: false };
    case "BinaryExpr":
      if ([...CALCULATIONS, ...BITWISE].includes(expr.op)) return maybe("number");
      return maybe(expr.op === "Concat" ? "text" : expr.op.startsWith("Arrow") ? "any" : "bool");
    case "UnaryExpr":
      return maybe(expr.op === "Not" ? "bool" : "number");
    case "CastExpr":
      return maybe(/char|text|clob/i.test(expr.typeName?.name ?? "") ? "text" : "number");
    case "CaseExpr":
      return among([...expr.whenThenPairs.map(({ then }) => then), expr.elseExpr], query);
    case "SubqueryExpr": {
      const { type = "any", base } = query.results.get(expr.select)?.[0] ?? {};
      return { ...maybe(type), base };
    }
    case "NullLiteral":
    case "ParenthesizedExpr":
      return maybe("any");
    default:
      return maybe("bool");
  }
}

function among(options: readonly (Sql.Expr | undefined)[], query: Resolved): Typed {
  const types = options.flatMap((one) => (one === undefined || one.type === "NullLiteral" ? [] : typeOf(one, query)));
  return { ...maybe(either(types).type), base: types.length === 1 ? types[0]?.base : undefined };
}

function typeOfCall(call: Call, query: Resolved): Typed {
  const [name, items] = [nameOf(call), argumentsOf(call)];
  if (!CHOOSING.includes(name)) return { type: FUNCTIONS.get(name) ?? "any", isOptional: !COUNTING.includes(name) };
  if (name === "iif" || name === "if") return among(items.slice(1), query);
  const hasSetting = ["lag", "lead", "nth_value", "nullif"].includes(name);
  return among(hasSetting ? items.toSpliced(1, 1) : items, query);
}
