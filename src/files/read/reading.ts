import { error, MOST_REPORTED, warning, type Code, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";
import type { InputOptions } from "./options.js";

export const NO_OCR =
  "to read it by OCR, run `npm install tesseract.js @tesseract.js-data/eng` where lamrun is installed";

/** Why a path was passed over, and how to have it read. */
const REASONS = {
  binary: ["binary", "if it is UTF-16 text, give `--encoding 'FILE=utf-16le'`"],
  picture: ["a picture", NO_OCR],
  empty: ["no usable text", undefined],
  hidden: ["hidden", "to read one, name it with `--input`"],
  ignored: ["ignored by git", "to read one, name it with `--input`"],
  credential: ["credentials", "to send one to the model, name it with `--input`"],
  privateKey: ["holds a private key", "to send one to the model, name it with `--input`"],
  link: ["symbolic link", "to read one, name it with `--input`"],
  special: ["not a regular file", undefined],
  forbidden: ["outside what may be read", undefined],
  notTable: ["not a table", "`--input-format csv` reads a file of any name as a table"],
} as const;

export type Reason = keyof typeof REASONS;

/** One reading of the input. It gathers what was not read and what was wrong, so that all is reported at once. */
export class Reading {
  readonly errors: Diagnostic[];
  /** How many files this one's files are inside. */
  readonly depth: number;
  readonly outermost: Reading;
  private readonly noted: Diagnostic[];
  private readonly skipped: Map<Reason, Set<string>>;
  private readonly omitted: Map<string, Set<string>>;
  private readonly cleanups: (() => Promise<void>)[] = [];
  private unreportedErrors = 0;

  constructor(
    readonly options: InputOptions,
    outer?: Reading,
  ) {
    this.errors = outer?.errors ?? [];
    this.depth = outer ? outer.depth + 1 : 0;
    this.outermost = outer?.outermost ?? this;
    this.noted = outer?.noted ?? [];
    this.skipped = outer?.skipped ?? new Map<Reason, Set<string>>();
    this.omitted = outer?.omitted ?? new Map<string, Set<string>>();
  }

  /** For the files inside a file, such as attachments. Each has its own format, and they report to the same lists. */
  within(): Reading {
    return new Reading({ ...this.options, format: undefined }, this);
  }

  skip(path: string, reason: Reason): void {
    this.skipped.set(reason, (this.skipped.get(reason) ?? new Set<string>()).add(path));
  }

  /** For a kind of content that is left out of a file. All the files that have it are listed together. */
  omit(what: string, path: string): void {
    this.omitted.set(what, (this.omitted.get(what) ?? new Set<string>()).add(path));
  }

  isSkipped(path: string): boolean {
    return [...this.skipped.values()].some((paths) => paths.has(path));
  }

  /** For what a reader keeps from one file to the next. */
  onEnd(cleanup: () => Promise<void>): void {
    this.outermost.cleanups.push(cleanup);
  }

  async end(): Promise<void> {
    await Promise.all(this.cleanups.splice(0).map((cleanup) => cleanup()));
  }

  /** For a path that a walk passed over, but which the user named as well. */
  unskip(path: string): void {
    for (const paths of this.skipped.values()) paths.delete(path);
  }

  warn(code: Code, message: string, hint?: string): void {
    this.noted.push(warning(code, message, { hint }));
  }

  /** Notes an error and goes on, to find the others. */
  reject(diagnostic: Diagnostic): void {
    if (this.errors.length < MOST_REPORTED) this.errors.push(diagnostic);
    else this.outermost.unreportedErrors++;
  }

  get warnings(): Diagnostic[] {
    const skipped = [...this.skipped].flatMap(([reason, paths]) => {
      const [why, hint] = REASONS[reason];
      return paths.size === 0 ? [] : [warning("input/unread", `not read (${why}): ${some([...paths])}`, { hint })];
    });
    const omitted = [...this.omitted].map(([what, paths]) =>
      warning("input/unread", `not read: ${what} in ${some([...paths])}`),
    );
    const more = `${grouped(this.unreportedErrors)} more errors in the input are not shown`;
    return [
      ...skipped,
      ...omitted,
      ...this.noted,
      ...(this.unreportedErrors > 0 ? [warning("input/more-errors", more)] : []),
    ];
  }

  stopIfInterrupted(): void {
    if (this.options.signal?.aborted)
      throw new Fault(error("model/interrupted", "interrupted while reading the input"));
  }
}

export function some(items: readonly string[]): string {
  const rest = items.length - MOST_REPORTED;
  return items.slice(0, MOST_REPORTED).join(", ") + (rest > 0 ? ` and ${grouped(rest)} more` : "");
}

export function refuse(code: Code, message: string, hint?: string): never {
  throw new Fault(error(code, message, { hint }));
}

const SYSTEM_ERRORS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "there is no such file or folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "the name is too long",
};

/** Words what the system or a library threw at a file. */
export function unreadable(path: string, thrown: unknown): Fault {
  if (thrown instanceof Fault) return thrown;
  const { code = "", message } = thrown as NodeJS.ErrnoException;
  return new Fault(error("input/unreadable", `cannot read ${path}: ${SYSTEM_ERRORS[code] ?? message}`));
}
