import { CstParser, EOF, tokenMatcher, type CstNode, type IToken, type ParserMethod, type TokenType } from "chevrotain";
import * as T from "./tokens.js";

/** Well above any real program. A level can take 8 kB of the JavaScript stack, which has under 1,000. */
export const DEEPEST_NESTING = 100;

export class TooDeep extends Error {
  constructor(readonly token: IToken) {
    super("too deep");
  }
}

type Rule = ParserMethod<[], CstNode>;

/** An alternative that starts as a later one does. */
interface Guarded {
  readonly rule: Rule;
  readonly when: () => boolean;
}

/** What the rules are written with: choices, lists, lookahead and the limit on nesting. */
export abstract class BaseParser extends CstParser {
  private depth = 0;

  // Chevrotain tells a rule's steps apart by number. The helpers use numbers from 5 up, which the rules leave free.

  protected oneOf(...choices: (TokenType | Rule | Guarded)[]): void {
    const take = (choice: TokenType | Rule): unknown =>
      typeof choice === "function"
        ? this.SUBRULE5(choice, { LABEL: "chosen" })
        : this.CONSUME5(choice, { LABEL: "chosen" });
    this.OR5({
      // Where a guard decides, a second token must not rule out the alternative that it falls back on.
      MAX_LOOKAHEAD: choices.some((choice) => "when" in choice) ? 1 : 2,
      DEF: choices.map((choice) =>
        "when" in choice
          ? { GATE: choice.when, IGNORE_AMBIGUITIES: true, ALT: () => take(choice.rule) }
          : { ALT: () => take(choice) },
      ),
    });
  }

  protected opensQualified(): boolean {
    return this.LA(2).tokenType === T.Dot && this.LA(3).tokenType === T.UpperName;
  }

  /** A brace with no `with` of its own is taken for a record, so that `{a: 1}` is told how a record is written. */
  protected opensUpdate(): boolean {
    if (this.LA(3).tokenType === T.Equals) return false;
    for (let ahead = 2, open = 1; open > 0 && this.LA(ahead).tokenType !== EOF; ahead++) {
      const token = this.LA(ahead);
      if (open === 1 && token.tokenType === T.With) return true;
      open += token.tokenType === T.LeftBrace ? 1 : tokenMatcher(token, T.RightBrace) ? -1 : 0;
    }
    return false;
  }

  protected commaSeparated(item: Rule): void {
    this.OPTION7(() => this.oneOrMore(item));
  }

  /** A comma may follow the last item. */
  protected oneOrMore(item: Rule): void {
    this.SUBRULE7(item);
    this.MANY7(() => {
      this.CONSUME7(T.Comma);
      this.SUBRULE8(item);
    });
    this.OPTION8(() => this.CONSUME8(T.Comma));
  }

  protected nested(rule: () => void): void {
    try {
      if (++this.depth > DEEPEST_NESTING) throw new TooDeep(this.LA(1));
      rule();
    } finally {
      this.depth--;
    }
  }
}
