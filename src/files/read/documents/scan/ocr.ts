import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import type { Line, Worker } from "tesseract.js";
import { present } from "../../../../base/diagnostics/fault.js";
import { refuse, type Reading } from "../../reading.js";
import type { Page } from "../layout/page.js";
import { withoutRules, type Bitmap } from "./bitmap.js";
import { scannedPage } from "./words.js";

export const UNCLEAR = "if it has text that is not English, give `--ocr-language`";

export const OCR_WORKERS = Math.min(4, availableParallelism());

/** Out of 100. Text that lies the wrong way up, and a photograph, both score about 30. */
const [SURE, LEGIBLE] = [75, 55];

export interface Scan {
  readonly page: Page;
  readonly turns: number;
  readonly confidence: number;
}

const started = new WeakMap<Reading, Promise<Ocr | undefined>>();

/** Nothing, if the optional packages are not installed. */
export function ocrFor({ outermost: reading }: Reading): Promise<Ocr | undefined> {
  if (!started.has(reading)) started.set(reading, start(reading));
  return present(started.get(reading));
}

function installed(path: string): string | undefined {
  try {
    return createRequire(import.meta.url).resolve(path);
  } catch {
    return undefined;
  }
}

async function start(reading: Reading): Promise<Ocr | undefined> {
  const { ocrLanguage } = reading.options;
  const languages = (ocrLanguage ?? "eng").split("+");
  if (!languages.every((code) => /^[a-z]{3}(?:_[a-z]+){0,2}$/.test(code)))
    refuse(
      "input/ocr",
      `\`${ocrLanguage}\` is not a language for OCR`,
      "give Tesseract's codes, as in `deu` or `eng+fra`",
    );
  const data = languages.map((code) => installed(`@tesseract.js-data/${code}/4.0.0_best_int/${code}.traineddata.gz`));
  if (installed("tesseract.js") === undefined || data.includes(undefined)) {
    const packages = ["tesseract.js", ...languages.map((code) => `@tesseract.js-data/${code}`)].join(" ");
    const hint = `run \`npm install ${packages}\` where lamrun is installed`;
    return ocrLanguage === undefined
      ? undefined
      : refuse("input/ocr", `OCR for \`${ocrLanguage}\` is not installed`, hint);
  }
  // Tesseract takes all its languages from one folder. Given none, it would fetch them.
  const folder = await mkdtemp(join(tmpdir(), "lamrun-ocr-"));
  const ocr = new Ocr(languages, folder, reading);
  reading.onEnd(() => ocr.close());
  await Promise.all(languages.map((code, at) => copyFile(present(data[at]), join(folder, `${code}.traineddata.gz`))));
  return ocr;
}

/** Tesseract, with a thread for each picture that is being read. */
class Ocr {
  private readonly all: Promise<Worker>[] = [];
  private readonly idle: Worker[] = [];

  constructor(
    private readonly languages: string[],
    private readonly folder: string,
    private readonly reading: Reading,
  ) {}

  /** Tries each number of quarter turns until one reads well. Gives nothing if none has legible text. */
  async read(bitmapAt: (turns: number) => Bitmap): Promise<Scan | undefined> {
    const worker = this.idle.pop() ?? (await present(this.all[this.all.push(this.newWorker()) - 1]));
    let best: Scan | undefined;
    try {
      for (const turns of [0, 1, 3, 2]) {
        this.reading.stopIfInterrupted();
        const bitmap = bitmapAt(turns);
        const { file, ...rules } = withoutRules(bitmap);
        const { data } = await worker.recognize(file, {}, { text: false, blocks: true });
        const lines = (data.blocks ?? []).flatMap(({ paragraphs }) =>
          paragraphs.flatMap((paragraph) => paragraph.lines),
        );
        const scan = {
          page: scannedPage(lines, rules, bitmap.height, bitmap.scale),
          turns,
          confidence: confidenceIn(lines),
        };
        if (scan.confidence > (best?.confidence ?? LEGIBLE)) best = scan;
        if (scan.confidence > SURE || lines.length === 0) break;
      }
    } finally {
      this.idle.push(worker);
    }
    return best;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.all.map(async (worker) => (await worker).terminate()));
    await rm(this.folder, { recursive: true, force: true });
  }

  private async newWorker(): Promise<Worker> {
    const { createWorker, OEM, PSM } = (await import("tesseract.js")).default;
    // A failure to start is told only to the handler.
    const worker = await new Promise<Worker>((resolve, reject) => {
      const options = { langPath: this.folder, cacheMethod: "none", errorHandler: reject };
      createWorker(this.languages, OEM.LSTM_ONLY, options).then(resolve, reject);
    }).catch((thrown: unknown) => refuse("input/ocr", `OCR could not start: ${String(thrown)}`));
    await worker.setParameters({ tessedit_pageseg_mode: PSM.AUTO, debug_file: "/dev/null", user_defined_dpi: "300" });
    return worker;
  }
}

/** Tesseract can read a line that runs down the page, but then its words' places are of no use. */
function confidenceIn(lines: readonly Line[]): number {
  const words = lines.flatMap(({ words: own, bbox }) =>
    own.map(({ text, confidence }) => ({
      length: text.trim().length,
      confidence: bbox.y1 - bbox.y0 > 2 * (bbox.x1 - bbox.x0) && text.length > 1 ? 0 : confidence,
    })),
  );
  const length = words.reduce((sum, word) => sum + word.length, 0);
  return length < 3 ? 0 : words.reduce((sum, word) => sum + word.length * word.confidence, 0) / length;
}
