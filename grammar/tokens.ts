import { createToken, Lexer, type ITokenConfig, type TokenType } from "chevrotain";

type Extras = Omit<ITokenConfig, "name">;

const token = (name: string, pattern: string | RegExp, extras: Extras = {}): TokenType =>
  createToken({ name, pattern, label: typeof pattern === "string" ? `\`${pattern}\`` : name, ...extras });

const category = (name: string, label: string): TokenType => createToken({ name, label, pattern: Lexer.NA });

/** Chevrotain drops the `u` flag, so a pattern with Unicode classes is given to it as a function. */
const unicodeToken = (name: string, pattern: RegExp, extras: Extras): TokenType =>
  createToken({
    name,
    line_breaks: false,
    pattern: (text, offset) => {
      pattern.lastIndex = offset;
      return pattern.exec(text);
    },
    ...extras,
  });

export const FieldName = category("FieldName", "a field name");
export const Operator = category("Operator", "an operator");
export const Characters = category("Characters", "text");
export const RightBrace = category("RightBrace", "`}`");

export const Name = unicodeToken("Name", /(?!λ)[\p{Ll}\p{Lo}_][\p{L}\p{M}\p{N}_']*/uy, {
  label: "a name",
  categories: FieldName,
});
export const UpperName = unicodeToken("UpperName", /\p{Lu}[\p{L}\p{M}\p{N}_']*/uy, { label: "a capitalised name" });

const keyword = (name: string, word: string): TokenType =>
  token(name, word, { longer_alt: Name, categories: FieldName });
const reserved = (name: string, word: string): TokenType => token(name, word, { longer_alt: UpperName });

export const Let = keyword("Let", "let");
export const In = keyword("In", "in");
export const If = keyword("If", "if");
export const Then = keyword("Then", "then");
export const Else = keyword("Else", "else");
export const Match = keyword("Match", "match");
export const With = keyword("With", "with");
export const End = keyword("End", "end");
export const Type = keyword("Type", "type");
export const Param = keyword("Param", "param");
export const Import = keyword("Import", "import");
export const Partial = keyword("Partial", "partial");
export const True = keyword("True", "true");
export const False = keyword("False", "false");
export const Underscore = token("Underscore", "_", { longer_alt: Name });
export const Ask = reserved("Ask", "M");
export const Fix = reserved("Fix", "Y");
export const Room = reserved("Room", "K");

export const KEYWORDS = [Let, In, If, Then, Else, Match, With, End, Type, Param, Import, Partial, True, False];

export const NumberLiteral = token("Number", /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/, { label: "a number" });
// Without it `1_000` and `2x` would each be a number applied to a name.
export const BadNumber = token("BadNumber", /\d+(?:\.\d+)?(?![eE][+-]?\d)[A-Za-z_]\w*/);
export const Lambda = token("Lambda", /[λ\\]/, { label: "`λ`" });
export const Arrow = token("Arrow", /->|→/, { label: "`->`" });
export const Cons = token("Cons", "::", { categories: Operator });
export const Minus = token("Minus", "-", { categories: Operator });
const OtherOperator = token("OtherOperator", /\|>|\|\||&&|\+\+|[=!<>]=|[<>≤≥≠+*/%]/, { categories: Operator });
export const Equals = token("Equals", "=");
export const Bar = token("Bar", "|");
export const Colon = token("Colon", ":");
export const Comma = token("Comma", ",");
export const Dot = token("Dot", ".");
export const LeftParen = token("LeftParen", "(");
export const RightParen = token("RightParen", ")");
export const LeftBracket = token("LeftBracket", "[");
export const RightBracket = token("RightBracket", "]");

// A record has a mode of its own, so that the `}}` of two nested records does not close a hole.
export const LeftBrace = token("LeftBrace", "{", { push_mode: "record" });
const RecordEnd = token("RecordEnd", "}", { pop_mode: true, categories: RightBrace });

export const OpenText = token("OpenText", '"', { push_mode: "text" });
export const CloseText = token("CloseText", '"', { pop_mode: true });
export const OpenLongText = token("OpenLongText", '"""', { push_mode: "longText" });
export const CloseLongText = token("CloseLongText", /"""(?!")/, { pop_mode: true, label: '`"""`' });
export const OpenHole = token("OpenHole", "{{", { push_mode: "hole" });
export const CloseHole = token("CloseHole", "}}", { pop_mode: true });
export const Escape = token("Escape", /\\(?:["\\/bfnrt{}]|u[0-9a-fA-F]{4})/, { categories: Characters });
const LineRun = token("LineRun", /[^"\\{\n]+|\{/, { categories: Characters, line_breaks: false });
const LongRun = token("LongRun", /[^"\\{]+|["{]/, { categories: Characters, line_breaks: true });

// No rule takes these three. They let the parser report a bad character like any other mistake, and go on.
export const BadEscape = token("BadEscape", /\\.?/);
export const BrokenLine = token("BrokenLine", /\n/, { pop_mode: true });
export const Stray = unicodeToken("Stray", /./suy, {});

const Space = unicodeToken("Space", /\s+/y, { group: Lexer.SKIPPED });
const Comment = token("Comment", /--[^\n]*/, { group: "comments", line_breaks: false });

const code = [
  Space,
  Comment,
  ...KEYWORDS,
  Underscore,
  Ask,
  Fix,
  Room,
  Lambda,
  Name,
  UpperName,
  BadNumber,
  NumberLiteral,
  Arrow,
  Cons,
  Minus,
  OtherOperator,
  Equals,
  Bar,
  Colon,
  Comma,
  Dot,
  LeftParen,
  RightParen,
  LeftBracket,
  RightBracket,
  LeftBrace,
  OpenLongText,
  OpenText,
  Stray,
];

export const MODES = {
  code,
  record: [RecordEnd, ...code],
  hole: [CloseHole, ...code],
  text: [CloseText, OpenHole, Escape, BadEscape, BrokenLine, LineRun],
  longText: [CloseLongText, OpenHole, Escape, BadEscape, LongRun],
};

export const ALL_TOKENS = [...new Set([FieldName, Operator, Characters, RightBrace, ...Object.values(MODES).flat()])];
