import type { Diagnostic } from "../../../base/diagnostics/diagnostic.js";
import { Text } from "../../../base/text/text.js";
import type { Row, Sheet } from "./datum.js";
import type { TableOptions } from "./options.js";

/** The tables of a file that was read as Text. */
export interface Offer {
  readonly sheets: readonly Sheet[];
  readonly rowText: (sheet: Sheet, row: Row) => Text;
  readonly options: TableOptions;
  readonly warnings: readonly Diagnostic[];
}
