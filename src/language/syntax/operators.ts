export interface Fixity {
  readonly precedence: number;
  readonly groups: "left" | "right" | "never";
}

const COMPARISON: Fixity = { precedence: 4, groups: "never" };

export const FIXITIES = {
  "|>": { precedence: 1, groups: "left" },
  "||": { precedence: 2, groups: "right" },
  "&&": { precedence: 3, groups: "right" },
  "==": COMPARISON,
  "!=": COMPARISON,
  "<": COMPARISON,
  "<=": COMPARISON,
  ">": COMPARISON,
  ">=": COMPARISON,
  "::": { precedence: 5, groups: "right" },
  "++": { precedence: 6, groups: "right" },
  "+": { precedence: 7, groups: "left" },
  "-": { precedence: 7, groups: "left" },
  "*": { precedence: 8, groups: "left" },
  "/": { precedence: 8, groups: "left" },
  "%": { precedence: 8, groups: "left" },
} as const satisfies Record<string, Fixity>;

export type Operator = keyof typeof FIXITIES;

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";

export const NEGATED: Readonly<Record<Comparison, Comparison>> = {
  "==": "!=",
  "!=": "==",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
};

/** The same comparison with its sides exchanged. */
export const MIRRORED: Readonly<Record<Comparison, Comparison>> = {
  "==": "==",
  "!=": "!=",
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
};

const ASCII_FORMS: Readonly<Record<string, Operator>> = { "≤": "<=", "≥": ">=", "≠": "!=" };

export function operatorWritten(image: string): Operator {
  return ASCII_FORMS[image] ?? (image as Operator);
}
