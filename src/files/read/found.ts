export type Content =
  | { readonly kind: "held"; readonly text: string }
  /** An attachment. */
  | { readonly kind: "bytes"; readonly bytes: Buffer }
  | { readonly kind: "file"; readonly real: string; readonly size: number }
  /** Its size is not known until it has been read. Standard input has no path. */
  | { readonly kind: "stream"; readonly real: string | undefined };

export interface Found {
  readonly path: string;
  readonly content: Content;
  /** A file that the user named must be read. One that a walk found may be passed over, with a warning. */
  readonly isNamed: boolean;
}
