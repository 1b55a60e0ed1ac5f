import type { IParserConfig, TokenType } from "chevrotain";
import { BaseParser } from "./base-parser.js";
import { lazyLookahead } from "./lookahead.js";
import * as T from "./tokens.js";

/** Operators are parsed as a flat chain. `src/language/syntax` gives them their precedence. */
export class LamParser extends BaseParser {
  constructor(config: IParserConfig = {}) {
    super(T.ALL_TOKENS, { maxLookahead: 2, lookaheadStrategy: lazyLookahead(2), ...config });
    this.performSelfAnalysis();
  }

  readonly program = this.RULE("program", () => {
    this.MANY(() => this.SUBRULE(this.declaration));
  });

  private readonly declaration = this.RULE("declaration", () => {
    this.oneOf(this.definition, this.typeDeclaration, this.parameter, this.importDeclaration);
  });

  private readonly definition = this.RULE("definition", () => {
    this.OPTION(() => this.CONSUME(T.Partial));
    this.CONSUME(T.Let);
    this.SUBRULE(this.patternAtom, { LABEL: "target" });
    this.MANY(() => this.SUBRULE2(this.patternAtom));
    this.annotation();
    this.CONSUME(T.Equals);
    this.SUBRULE(this.expression);
  });

  private readonly typeDeclaration = this.RULE("typeDeclaration", () => {
    this.CONSUME(T.Type);
    this.CONSUME(T.UpperName);
    this.MANY(() => this.CONSUME(T.Name));
    this.CONSUME(T.Equals);
    this.OPTION(() => this.CONSUME(T.Bar));
    this.AT_LEAST_ONE_SEP({ SEP: T.Bar, DEF: () => this.SUBRULE(this.type) });
  });

  private readonly parameter = this.RULE("parameter", () => {
    this.CONSUME(T.Param);
    this.CONSUME(T.Name);
    this.annotation();
    this.OPTION(() => {
      this.CONSUME(T.Equals);
      this.SUBRULE(this.expression);
    });
  });

  private readonly importDeclaration = this.RULE("importDeclaration", () => {
    this.CONSUME(T.Import);
    this.SUBRULE(this.text);
  });

  private readonly expression = this.RULE("expression", () => {
    this.nested(() => {
      this.SUBRULE(this.operand);
      this.MANY(() => {
        this.CONSUME(T.Operator);
        this.SUBRULE2(this.operand);
      });
    });
  });

  private readonly operand = this.RULE("operand", () => {
    this.MANY(() => this.CONSUME(T.Minus));
    this.oneOf(this.lambda, this.letIn, this.conditional, this.match, this.application);
  });

  private readonly lambda = this.RULE("lambda", () => {
    this.CONSUME(T.Lambda);
    this.AT_LEAST_ONE(() => this.SUBRULE(this.patternAtom));
    this.CONSUME(T.Dot);
    this.SUBRULE(this.expression);
  });

  private readonly letIn = this.RULE("letIn", () => {
    this.AT_LEAST_ONE(() => {
      this.SUBRULE(this.definition);
      this.CONSUME(T.In);
    });
    this.SUBRULE(this.expression);
  });

  private readonly conditional = this.RULE("conditional", () => {
    this.CONSUME(T.If);
    this.SUBRULE(this.expression);
    this.CONSUME(T.Then);
    this.SUBRULE2(this.expression);
    this.CONSUME(T.Else);
    this.SUBRULE3(this.expression);
  });

  private readonly match = this.RULE("match", () => {
    this.CONSUME(T.Match);
    this.SUBRULE(this.expression);
    this.CONSUME(T.With);
    this.OPTION(() => this.CONSUME(T.Bar));
    this.AT_LEAST_ONE_SEP({ SEP: T.Bar, DEF: () => this.SUBRULE(this.arm) });
    this.CONSUME(T.End);
  });

  private readonly arm = this.RULE("arm", () => {
    this.SUBRULE(this.pattern);
    this.CONSUME(T.Arrow);
    this.SUBRULE(this.expression);
  });

  private readonly application = this.RULE("application", () => {
    this.AT_LEAST_ONE(() => this.SUBRULE(this.atom));
  });

  private readonly atom = this.RULE("atom", () => {
    const qualified = { rule: this.qualified, when: () => this.opensQualified() };
    const update = { rule: this.update, when: () => this.opensUpdate() };
    const words = [T.Name, T.UpperName, T.Ask, T.Fix, T.Room];
    this.oneOf(qualified, ...words, this.literal, this.list, update, this.record, this.parenthesised);
    this.MANY(() => {
      this.CONSUME(T.Dot);
      this.CONSUME(T.FieldName);
    });
  });

  private readonly qualified = this.RULE("qualified", () => {
    this.CONSUME(T.UpperName);
    this.CONSUME(T.Dot);
    this.CONSUME2(T.UpperName);
  });

  private readonly literal = this.RULE("literal", () => {
    this.oneOf(T.NumberLiteral, T.True, T.False, this.text, this.longText);
  });

  private readonly text = this.RULE("text", () => this.quoted(T.OpenText, T.CloseText));

  private readonly longText = this.RULE("longText", () => this.quoted(T.OpenLongText, T.CloseLongText));

  private readonly hole = this.RULE("hole", () => {
    this.CONSUME(T.OpenHole);
    this.SUBRULE(this.expression);
    this.CONSUME(T.CloseHole);
  });

  private readonly list = this.RULE("list", () => {
    this.CONSUME(T.LeftBracket);
    this.commaSeparated(this.expression);
    this.CONSUME(T.RightBracket);
  });

  private readonly record = this.RULE("record", () => {
    this.CONSUME(T.LeftBrace);
    this.commaSeparated(this.field);
    this.CONSUME(T.RightBrace);
  });

  private readonly update = this.RULE("update", () => {
    this.CONSUME(T.LeftBrace);
    this.SUBRULE(this.expression);
    this.CONSUME(T.With);
    this.oneOrMore(this.field);
    this.CONSUME(T.RightBrace);
  });

  private readonly field = this.RULE("field", () => {
    this.CONSUME(T.FieldName);
    this.CONSUME(T.Equals);
    this.SUBRULE(this.expression);
  });

  private readonly parenthesised = this.RULE("parenthesised", () => {
    this.CONSUME(T.LeftParen);
    this.OR([
      {
        ALT: () => {
          this.CONSUME(T.Operator);
          this.CONSUME(T.RightParen);
        },
      },
      {
        ALT: () => {
          this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => this.SUBRULE(this.expression) });
          this.annotation();
          this.CONSUME2(T.RightParen);
        },
      },
    ]);
  });

  private readonly pattern = this.RULE("pattern", () => {
    this.nested(() => {
      this.OPTION(() => this.CONSUME(T.Minus));
      // A `λ` takes only atoms, since in `λUnit. Other` the dot is its own.
      this.AT_LEAST_ONE(() =>
        this.OR([
          { ALT: () => this.SUBRULE(this.qualified, { LABEL: "patternAtom" }) },
          { ALT: () => this.SUBRULE(this.patternAtom) },
        ]),
      );
      this.OPTION2(() => {
        this.CONSUME(T.Cons);
        this.SUBRULE(this.pattern);
      });
    });
  });

  private readonly patternAtom = this.RULE("patternAtom", () => {
    this.oneOf(
      T.Name,
      T.Underscore,
      T.UpperName,
      this.literal,
      this.listPattern,
      this.tuplePattern,
      this.recordPattern,
    );
  });

  private readonly listPattern = this.RULE("listPattern", () => {
    this.CONSUME(T.LeftBracket);
    this.commaSeparated(this.pattern);
    this.CONSUME(T.RightBracket);
  });

  private readonly tuplePattern = this.RULE("tuplePattern", () => {
    this.CONSUME(T.LeftParen);
    this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => this.SUBRULE(this.pattern) });
    this.annotation();
    this.CONSUME(T.RightParen);
  });

  private readonly recordPattern = this.RULE("recordPattern", () => {
    this.CONSUME(T.LeftBrace);
    this.oneOrMore(this.fieldPattern);
    this.CONSUME(T.RightBrace);
  });

  private readonly fieldPattern = this.RULE("fieldPattern", () => {
    this.CONSUME(T.FieldName);
    this.OPTION(() => {
      this.CONSUME(T.Equals);
      this.SUBRULE(this.pattern);
    });
  });

  readonly type = this.RULE("type", () => {
    this.nested(() => {
      this.AT_LEAST_ONE(() => this.SUBRULE(this.typeAtom));
      this.OPTION(() => {
        this.CONSUME(T.Arrow);
        this.SUBRULE(this.type);
      });
    });
  });

  private readonly typeAtom = this.RULE("typeAtom", () => {
    this.oneOf(T.UpperName, T.Name, this.listType, this.tupleType, this.recordType);
  });

  private readonly listType = this.RULE("listType", () => {
    this.CONSUME(T.LeftBracket);
    this.SUBRULE(this.type);
    this.CONSUME(T.RightBracket);
  });

  private readonly tupleType = this.RULE("tupleType", () => {
    this.CONSUME(T.LeftParen);
    this.AT_LEAST_ONE_SEP({ SEP: T.Comma, DEF: () => this.SUBRULE(this.type) });
    this.CONSUME(T.RightParen);
  });

  private readonly recordType = this.RULE("recordType", () => {
    this.CONSUME(T.LeftBrace);
    this.commaSeparated(this.fieldType);
    this.OPTION(() => {
      this.CONSUME(T.Bar);
      this.CONSUME(T.Name);
    });
    this.CONSUME(T.RightBrace);
  });

  private readonly fieldType = this.RULE("fieldType", () => {
    this.CONSUME(T.FieldName);
    this.CONSUME(T.Colon);
    this.SUBRULE(this.type);
  });

  private annotation(): void {
    this.OPTION6(() => {
      this.CONSUME6(T.Colon);
      this.SUBRULE6(this.type);
    });
  }

  private quoted(open: TokenType, close: TokenType): void {
    this.CONSUME(open);
    this.MANY(() => this.oneOf(T.Characters, this.hole));
    this.CONSUME(close);
  }
}
