import type { TableOptions } from "./tables/options.js";

/** A file, a folder, a glob, `!pattern` to leave files out, `-` for standard input, or content already in hand. */
export type InputSource = string | { readonly path: string; readonly text: string };

export interface InputOptions extends TableOptions {
  /** Each is a name, for the files that declare none, or `glob=name`. */
  readonly encoding?: string | readonly string[] | undefined;
  /** Tesseract's codes, such as `deu` or `eng+fra`. */
  readonly ocrLanguage?: string | undefined;
  /** Overrides every file's extension. */
  readonly format?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Asked of every file and folder before it is opened, once its links are resolved. It also rules out `-` and secrets. */
  readonly mayRead?: ((realPath: string) => boolean) | undefined;
}
