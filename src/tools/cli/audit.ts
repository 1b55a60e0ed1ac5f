import { existsSync } from "node:fs";
import { counted, grouped, quoted } from "../../base/diagnostics/wording.js";
import { some } from "../../files/read/reading.js";
import { writeWhole } from "../../files/write/whole-file.js";
import { outputFormatOf, writeOutput } from "../../files/write/writers.js";
import { corrected } from "../../measure/audit/correct.js";
import { Labelled } from "../../measure/audit/labelled.js";
import { sheetFor, VERDICT, withVerdicts } from "../../measure/audit/sheet.js";
import { howToAgree, readVerdicts } from "../../measure/audit/verdicts.js";
import { AUDIT_OPTIONS, USUAL_AUDIT, type AuditSettings } from "../../measure/options.js";
import { showAudit } from "../../measure/show-estimates.js";
import { asRows } from "../../measure/show.js";
import { orThrow } from "../../session/errors.js";
import type { Session } from "../../session/session.js";
import type { Outcome } from "./delivery.js";
import { usageError } from "./exit.js";
import { valuesOf, type RunFlags } from "./flags.js";
import { inSession, type CommandBody } from "./in-session.js";
import { checkOutputPath } from "./outputs.js";

export interface AuditFlags extends RunFlags {
  readonly write?: string;
  readonly read?: string;
}

export function audit(flags: AuditFlags): Promise<number> {
  const settings: AuditSettings = valuesOf(AUDIT_OPTIONS, flags);
  const work: CommandBody = async (session) => {
    if (flags.write !== undefined) return writeSheet(session, flags.write, settings);
    if (flags.read === undefined)
      throw usageError("an audit has two steps", "first --write audit.xlsx, and when you have filled it in, --read it");
    if (flags.output !== undefined) await checkOutputPath("--output", flags.output, [flags.read]);
    return readSheet(session, flags.read, settings);
  };
  return inSession("plan", flags, work, { title: "audit" });
}

async function writeSheet(session: Session, path: string, { label, sample }: AuditSettings): Promise<Outcome> {
  if (!/\.(xlsx|csv|tsv)$/i.test(path)) throw usageError("--write takes a file whose name ends in .xlsx, .csv or .tsv");
  if (existsSync(path))
    throw usageError(`${path} is already there, and may hold your verdicts`, "--read it, or give another name");
  await checkOutputPath("--write", path);
  const labelled = await Labelled.read(session, label);
  const rows = sheetFor(labelled, sample ?? USUAL_AUDIT);
  const { value, type } = asRows(rows);
  orThrow(await writeWhole(path, orThrow(await writeOutput(value, type, orThrow(outputFormatOf(path)))()))());
  const text = [
    `${path} has ${grouped(rows.length)} of ${counted(labelled.labels.length, "row")}, drawn at random within each label.`,
    `Fill in ${quoted(VERDICT)} on every row: ${howToAgree(labelled)} if its ${quoted(labelled.column.header)} is right, and otherwise the right label (${some(labelled.names.all)}).`,
    "Then run this command again, with --read in place of --write.",
  ];
  return {
    json: () => ({ sheet: path, drawn: rows.length, rows: labelled.labels.length }),
    text: () => `${text.join("\n")}\n`,
  };
}

async function readSheet(session: Session, path: string, { label, newLabels }: AuditSettings): Promise<Outcome> {
  const labelled = await Labelled.read(session, label);
  const verdicts = await readVerdicts(session, labelled, { files: [path] }, newLabels);
  const found = corrected(labelled.labels, verdicts);
  return { json: () => found, text: () => showAudit(found), table: () => asRows(withVerdicts(labelled, verdicts)) };
}
