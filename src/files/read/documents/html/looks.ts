import { lowered, raised, struck } from "../marks.js";

export interface Look {
  readonly isStruck: boolean;
  readonly script: "raised" | "lowered" | undefined;
}

/**
 * One struck phrase may be many pieces of a page, so each piece is tagged, and the marks are written at the end. The
 * tags are code points that Unicode sets aside for such use. Each pair opens and closes.
 */
const TAGS = { struck: "\uFDD0\uFDD1", raised: "\uFDD2\uFDD3", lowered: "\uFDD4\uFDD5" } as const;

export function tagged(text: string, { isStruck, script }: Look): string {
  const within = (inner: string, [open, close]: string): string => `${open}${inner}${close}`;
  const plain = text.replace(/[\uFDD0-\uFDD5]/g, "");
  const core = isStruck || script ? plain.trim() : "";
  if (core === "") return plain;
  const scripted = script ? within(core, TAGS[script]) : core;
  return plain.replace(core, () => (isStruck ? within(scripted, TAGS.struck) : scripted));
}

export function withMarks(text: string): string {
  if (!/[\uFDD0-\uFDD5]/.test(text)) return text;
  // A digit after a raised one would read as part of it.
  const script = (mark: (core: string) => string) => (_: string, core: string, digit: string) =>
    mark(core) + (digit && ` ${digit}`);
  return text
    .replace(/\uFDD1( *)\uFDD0/g, "$1")
    .replace(/\uFDD3( *)\uFDD2|\uFDD5( *)\uFDD4/g, "$1$2")
    .replace(/\uFDD2([^\uFDD3]*)\uFDD3(\d?)/g, script(raised))
    .replace(/\uFDD4([^\uFDD5]*)\uFDD5(\d?)/g, script(lowered))
    .replace(/\uFDD0([^\uFDD1]*)\uFDD1/g, (_, core: string) => struck(core));
}
