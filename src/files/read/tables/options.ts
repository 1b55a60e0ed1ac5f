/** Each settles what a table leaves open. A table that can be read in only one way needs none. */
export interface TableOptions {
  readonly decimal?: "point" | "comma" | undefined;
  readonly dateOrder?: "dmy" | "mdy" | "ymd" | undefined;
  /** The earliest year that two digits can mean. */
  readonly firstYear?: number | undefined;
  /** `*` is every sheet that is not hidden. */
  readonly sheet?: string | undefined;
  readonly totals?: "skip" | "keep" | undefined;
}
