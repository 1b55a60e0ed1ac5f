// The rows that `distil` sends to the model. The embeddings are real. The model is simulated: it gives each row's
// published label. The draw depends on the order of the rows, so each order after the file's own is a seeded shuffle.
// npx tsx bench/pay-less/distil.ts FILE TEXT-COLUMN LABEL-COLUMN AGREEMENT… [--orders N]
import { parseArgs } from "node:util";
import { compile } from "../../src/index.js";
import { showCertificate } from "../../src/tools/cli/show-certificate.js";
import { Random } from "../accuracy/random.js";
import { cache, readRows } from "./table.js";

const { values, positionals } = parseArgs({ options: { orders: { type: "string" } }, allowPositionals: true });
const [path = "", textColumn = "", labelColumn = "", ...targets] = positionals;
const inFile = readRows(path, textColumn, labelColumn);
const orders = Array.from({ length: Number(values.orders ?? 1) }, (_, at) =>
  at === 0 ? inFile : new Random(at, "order").sample(inFile),
);
const program = compile(`
  param agreement : Num
  let label row : Text = M {cap = 32} "{{row.id}}"
  let main (rows : [{id : Num, text : Text}]) = rows |> distil agreement (λrow. row.text) (map label)`);

for (const { agreement, rows } of targets.flatMap((one) => orders.map((rows) => ({ agreement: Number(one), rows })))) {
  let sent = 0;
  const complete = async ({ prompt }: { prompt: string }): Promise<string> => {
    sent++;
    return rows[Number(prompt)]?.answer ?? "";
  };
  const before = process.cpuUsage();
  const { value, distilled } = await program.run<string[]>({
    input: rows.map(({ text }, id) => ({ id, text })),
    args: { agreement },
    model: { name: "simulated", window: 4_096, free: true, complete },
    cache,
  });
  const { user, system } = process.cpuUsage(before);
  const real = value.filter((label, at) => label === rows[at]?.answer).length / rows.length;
  const classes = distilled?.[0]?.classes ?? [];
  if (distilled?.[0]) console.error(showCertificate(distilled[0]));
  const covered = classes.filter(({ label, count }) => {
    const truth = rows.filter(({ answer }) => answer === label).length;
    return count.low <= truth && truth <= count.high;
  });
  console.log(
    `${agreement}: sent ${sent} of ${rows.length} rows, ${(rows.length / sent).toFixed(2)} times fewer;`,
    `real agreement ${real.toFixed(3)}; ${covered.length} of ${classes.length} counts within their intervals;`,
    `${((user + system) / 1e6).toFixed(0)} s of processor, ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
  );
}
