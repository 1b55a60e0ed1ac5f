import type { ISerializedGast } from "chevrotain";
import { LamParser } from "./rules.js";
import { ALL_TOKENS } from "./tokens.js";

interface Production extends ISerializedGast {
  readonly name?: string;
  readonly separator?: Production;
}

/** The grammar as the parser really has it, for the language reference. */
export function ebnf(): string {
  const rules: Production[] = new LamParser().getSerializedGastProductions();
  return rules.map((rule) => `${rule.name} = ${sequence(rule).replace(/^\( (.*) \)$/, "$1")} ;`).join("\n");
}

function sequence(production: Production): string {
  return (production.definition ?? []).map(written).join(" ");
}

function written(production: Production): string {
  const body = sequence(production);
  switch (production.type as string) {
    case "Terminal":
      return terminal(production.name ?? "");
    case "NonTerminal":
      return production.name ?? "";
    case "Option":
      return `[ ${body} ]`;
    case "Repetition":
      return `{ ${body} }`;
    case "RepetitionMandatory":
      return `${body} { ${body} }`;
    case "RepetitionMandatoryWithSeparator":
      return `${body} { ${terminal(production.separator?.name ?? "")} ${body} }`;
    case "Alternation":
      return `( ${(production.definition ?? []).map(sequence).join(" | ")} )`;
    default:
      return body;
  }
}

function terminal(name: string): string {
  const literal = /^`(.*)`$/.exec(ALL_TOKENS.find((token) => token.name === name)?.LABEL ?? "")?.[1];
  return literal === undefined ? name : `'${literal}'`;
}
