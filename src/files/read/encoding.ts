import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { formatOf } from "./formats.js";
import type { InputOptions } from "./options.js";
import { refuse } from "./reading.js";

interface Choice {
  readonly glob: string | undefined;
  readonly name: string;
}

/** Each is `name` or `glob=name`. The last one given comes first. */
export function chosenEncodings(option: InputOptions["encoding"]): Choice[] {
  const choices = [option ?? []].flat().map((choice): Choice => {
    const at = choice.lastIndexOf("=");
    const name = choice.slice(at + 1);
    const hint = "some common ones are utf-8, utf-16le, windows-1252, shift_jis and gb18030";
    if ((normalizeEncoding(name) ?? "replacement") === "replacement")
      refuse("input/encoding", `there is no encoding \`${name}\``, hint);
    return { glob: at > 0 ? choice.slice(0, at) : undefined, name };
  });
  return choices.reverse();
}

/** A byte-order mark decides, then a choice for this file, then what an HTML page declares, then a choice for all. */
export async function encodingOf(bytes: Uint8Array, path: string, options: InputOptions): Promise<string> {
  const marked = getBOMEncoding(bytes);
  if (marked !== null) return marked;
  const choices = chosenEncodings(options.encoding);
  for (const { glob, name } of choices)
    if (glob !== undefined && (glob === path || (await import("./walk.js")).excluder([glob])(path))) return name;
  const defaultEncoding = choices.find(({ glob }) => glob === undefined)?.name ?? "utf-8";
  if (formatOf(path, options.format) !== "html") return defaultEncoding;
  const declared = (await import("html-encoding-sniffer")).default(bytes, { defaultEncoding });
  return declared === "replacement" ? defaultEncoding : declared;
}

export function decoded(bytes: Uint8Array, path: string, encoding: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const lossy = looselyDecoded(bytes, encoding);
    const line = lossy.slice(0, lossy.indexOf("\uFFFD")).split("\n").length;
    const hint = `name its encoding, as in ${encodingFlag(path, "windows-1252")} for one saved by Excel or Notepad`;
    return refuse("input/encoding", `${path}:${line} has bytes that are not ${encoding.toUpperCase()}`, hint);
  }
}

export function looselyDecoded(bytes: Uint8Array, encoding: string): string {
  return new TextDecoder(encoding).decode(bytes);
}

/** It names the one file, since the same flag for all would garble the others. */
export function encodingFlag(path: string, name: string): string {
  return `\`--encoding '${path.replaceAll("'", String.raw`'\''`)}=${name}'\``;
}
