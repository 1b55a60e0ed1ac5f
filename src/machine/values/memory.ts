import { getHeapStatistics } from "node:v8";
import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";

const BYTES_BETWEEN_LOOKS = 16e6;

/** V8 collects well before this, so little of what is in use by then is garbage. */
const FULL = 0.85;

let unseen = 0;

/** Call before taking much memory. Many lists that are each allowed can still fill the heap, and V8 would then abort. */
export function allowBytes(bytes: number): void {
  unseen += bytes;
  if (unseen < BYTES_BETWEEN_LOOKS) return;
  unseen = 0;
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used + bytes <= FULL * limit) return;
  throw new Fault(
    error(
      "limit/size",
      `this would need more than the ${grouped(Math.round(limit / 2 ** 20))} MB of memory that Node has`,
      {
        hint: "work on a part at a time, or give Node more with NODE_OPTIONS=--max-old-space-size=MB",
      },
    ),
  );
}
