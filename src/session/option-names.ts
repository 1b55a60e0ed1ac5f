import type { Diagnostic } from "../base/diagnostics/diagnostic.js";
import { offerOf, type OptionTable } from "./option-schema.js";

/** A flag in backticks with what follows it, or a bare one. */
const FLAG = /`(--[a-z][a-z-]*)(?: ([^`]*))?`|(?<![\w`-])(--[a-z][a-z-]*)/g;

/** Only these messages are about options. Others may quote a user's text or a model's. */
const ABOUT_OPTIONS = /^(input\/(option|usage|price-unknown)|limit\/)/;

/** Diagnostics are worded for the command. This gives a caller of the API the name of each option for its flag. */
export function withOptionNames(diagnostic: Diagnostic, table: OptionTable): Diagnostic {
  const { code, message, hint } = diagnostic;
  const translated = (text: string): string =>
    // A worker is always a command.
    text.includes("lamrun worker")
      ? text
      : text.replace(FLAG, (written, quoted?: string, value?: string, bare?: string) => {
          const option = optionFor(quoted ?? bare ?? "", value, table);
          return option === undefined ? written : `\`${option}\``;
        });
  return {
    ...diagnostic,
    message: ABOUT_OPTIONS.test(code) ? translated(message) : message,
    hint: hint && translated(hint),
  };
}

function optionFor(flag: string, value: string | undefined, table: OptionTable): string | undefined {
  for (const [name, schema] of Object.entries(table)) {
    const found = offerOf(schema).flags?.find(({ usage }) => usage.split(" ").includes(flag));
    if (found === undefined) continue;
    if (found.field !== undefined) return `${name}.${found.field}`;
    if (flag.startsWith("--no-")) return `${name}: false`;
    if (value === undefined || /^([A-Z]+|…|-)$/.test(value)) return name;
    const [, key] = (name === "args" && /^(\w+)=/.exec(value)) || [];
    if (name === "files" && value.includes("=")) return `files: [${JSON.stringify(value)}]`;
    if (key !== undefined) return `${name}: { ${key}: … }`;
    return `${name}: ${/^[\d.]+$/.test(value) ? value : JSON.stringify(value.replace(/^'(.*)'$/, "$1"))}`;
  }
  return undefined;
}
