import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ModelError } from "../../base/model.js";
import { listAt, parseOrText, positiveAt, textAt } from "../json.js";
import { messageOf } from "../wording.js";

/** That some requests were handed to the server. It is written before the batch is created, and again after. */
export interface Receipt {
  /** The name of its file. */
  readonly name: string;
  /** In milliseconds since 1970. Where two receipts hold one request, the later one counts. */
  readonly uploadedAt: number;
  readonly inputFile: string;
  /** Null until the server has confirmed the batch. */
  readonly batch: string | null;
  readonly requests: readonly string[];
}

/** A new format takes a new name, so that two versions of lamrun can share a cache. */
const FOLDER_NAME = "batches-v1";

/** A batch may take a day, and the server keeps its results for thirty more. */
const LIFETIME_MS = 31 * 24 * 3_600_000;

/** The receipts in a cache's folder, one file each, so that runs side by side never write the same file. */
export class Receipts {
  private readonly folder: string;
  private readonly seen = new Set<string>();

  constructor(cacheFolder: string) {
    this.folder = join(cacheFolder, FOLDER_NAME);
  }

  /** Those that this process has neither read nor written before, oldest first. */
  readNew(): Receipt[] {
    return this.onDisk(() => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const names = readdirSync(this.folder).filter((name) => /^[^.].*\.json$/.test(name) && !this.seen.has(name));
      const receipts = names.flatMap((name) => this.read(name) ?? []);
      for (const name of names) this.seen.add(name);
      return receipts.sort((a, b) => a.uploadedAt - b.uploadedAt);
    });
  }

  write({ name, ...content }: Receipt): void {
    const path = this.pathOf(name);
    const draft = `${path}.${process.pid}.part`;
    this.seen.add(name);
    this.onDisk(() => {
      writeFileSync(draft, JSON.stringify(content), { mode: 0o600, flush: true });
      renameSync(draft, path);
    });
  }

  remove({ name }: Pick<Receipt, "name">): void {
    this.onDisk(() => rmSync(this.pathOf(name), { force: true }));
  }

  pathOf(name: string): string {
    return join(this.folder, name);
  }

  private read(name: string): Receipt | undefined {
    let json: unknown;
    try {
      json = parseOrText(new TextDecoder().decode(readFileSync(this.pathOf(name))));
    } catch (cause) {
      // Another run has just finished with it.
      if (textAt(cause, "code") === "ENOENT") return undefined;
      throw cause;
    }
    const [uploadedAt, inputFile] = [positiveAt(json, "uploadedAt"), textAt(json, "inputFile")];
    const requests = listAt(json, "requests")?.map(String);
    if (uploadedAt === undefined || inputFile === undefined || requests === undefined)
      throw new ModelError("fatal", `${this.pathOf(name)} is not the record of a batch`, {
        hint: "delete it; if it was the record of a batch, those requests will be sent and paid for again",
      });
    if (uploadedAt + LIFETIME_MS > Date.now())
      return { name, uploadedAt, inputFile, batch: textAt(json, "batch") ?? null, requests };
    this.remove({ name });
    return undefined;
  }

  private onDisk<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      if (cause instanceof ModelError) throw cause;
      throw new ModelError("fatal", `the batches cannot be recorded in ${this.folder}: ${messageOf(cause)}`, {
        hint: "check that the disk has room and the folder is writable, or give another --cache-dir",
      });
    }
  }
}
