import type { SqlValue } from "../../sql/query.js";
import type { Checked } from "./check.js";
import { Objection } from "./objection.js";

/** They differ so that the cache keeps a reply for each. */
const TEMPERATURES = [0.7, 0.8, 0.9];

/**
 * A modest model's odd query is seldom written twice. So more are sampled, until two that pass the checks give the same
 * answer. The first stands if none of them passes, since those say nothing of it. A query that adds a column has no answer yet, and stands.
 */
export async function confirmed(
  first: Checked,
  sample: (temperature: number) => Promise<Checked | undefined>,
): Promise<Checked> {
  if (first.rows === undefined) return first;
  const queries = [first];
  for (const temperature of TEMPERATURES) {
    const next = await sample(temperature);
    if (next?.rows === undefined) continue;
    const same = queries.find(({ rows }) => rows && next.rows && isSameAnswer(rows, next.rows));
    if (same) return same;
    queries.push(next);
  }
  const [, other] = queries;
  if (other === undefined) return first;
  throw new Objection("the model wrote several queries, and no two give the same answer", {
    isFinal: true,
    hint: `it wrote ${first.text}, and ${other.text}`,
  });
}

type Rows = readonly (readonly SqlValue[])[];

/** To six figures, so that the order of a sum does not matter. */
const keyOf = (cell: SqlValue | undefined): string =>
  JSON.stringify(typeof cell === "number" ? Number(cell.toPrecision(6)) : cell);

/** Whether two results give the same answer. Order is ignored, and one may have further columns. */
function isSameAnswer(one: Rows, other: Rows): boolean {
  if (one.length !== other.length) return false;
  const columnsOf = (rows: Rows): string[] =>
    (rows[0] ?? []).map((_, at) =>
      rows
        .map((row) => keyOf(row[at]))
        .sort()
        .join(),
    );
  const [narrow = [], wide = []] = [columnsOf(one), columnsOf(other)].sort((a, b) => a.length - b.length);
  return narrow.every((column) => wide.includes(column));
}
