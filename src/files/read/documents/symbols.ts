import { codePoint } from "dingbat-to-unicode";
import { EMPTY_BOX, TICKED_BOX } from "./marks.js";

const FONT = /(?:^|\+)(?:(symbol)(?:mt)?$|(webdings)|(wingdings)[- ]?([23])?)/i;

/** The symbol font that a name such as `ABCDEF+Wingdings-Regular` stands for. */
export function symbolFont(name: string): string | undefined {
  return FONT.exec(name)?.slice(1).filter(Boolean).join(" ");
}

/** What a symbol font draws for a code, which may have been moved to Unicode's private area. */
export function symbolIn(font: string, code: number): string | undefined {
  const symbol = code < 0x100 || code >> 8 === 0xf0 ? codePoint(font, code & 0xff)?.string : undefined;
  return symbol?.replace(/[□◻❑❒🞎🞏🞐]/u, EMPTY_BOX).replace(/[⌧⮽☑🗵🗷🗹]/u, TICKED_BOX);
}
