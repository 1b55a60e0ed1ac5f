import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { LIMITS, tooLarge } from "../../limits.js";
import { refuse } from "../../reading.js";

type Name = Exclude<keyof WrappedPdfiumModule, "pdfium">;

/** The C functions themselves, which are several times quicker to call than their wrappers. */
export type Functions = Readonly<Record<Name | "malloc" | "free", (...numbers: number[]) => number>>;

interface Memory {
  readonly buffer: ArrayBuffer;
  grow: (pages: number) => number;
}

const WASM_PAGE = 65_536;
const NEEDS_PASSWORD = 4;

/** A WebAssembly memory never shrinks, so one that has grown past this is not used again. */
const LARGEST_KEPT = 100_000_000;

let idle: Pdfium | undefined;

/** One copy of the library, with its own memory, which reads one file at a time. */
export class Pdfium {
  readonly c: Functions;
  /** Room for the results of a call. */
  readonly out: number;
  private readonly memory: Memory;
  private view: DataView;
  private most = Infinity;
  private isFull = false;

  private constructor(readonly wrapped: WrappedPdfiumModule) {
    const exports = wrapped.pdfium.wasmExports as unknown as Functions & { readonly memory: Memory };
    [this.c, this.memory, this.view] = [{ ...exports }, exports.memory, new DataView(exports.memory.buffer)];
    // However a file is packed or encrypted, what it unpacks to has to pass through here.
    const grow = this.memory.grow.bind(this.memory);
    this.memory.grow = (pages): number => {
      this.isFull = this.memory.buffer.byteLength + pages * WASM_PAGE > this.most || this.isFull;
      if (this.isFull) throw new RangeError("out of memory");
      const before = grow(pages);
      this.view = new DataView(this.memory.buffer);
      return before;
    };
    this.c.PDFiumExt_Init();
    this.out = this.c.malloc(64);
  }

  /** Lends a copy for a PDF, with the handle of its document. */
  static read<A>(bytes: Buffer, path: string, use: (pdfium: Pdfium, document: number) => Promise<A>): Promise<A> {
    // The file is held once as it is, and once more as its parts are parsed.
    return Pdfium.use(path, 2 * bytes.length, async (pdfium) => {
      const { c } = pdfium;
      const copy = pdfium.copy(bytes);
      const document = c.FPDF_LoadMemDocument(copy, bytes.length, 0);
      if (document === 0 && c.FPDF_GetLastError() === NEEDS_PASSWORD)
        refuse("input/unreadable", `${path} is locked with a password`, "save a copy without one");
      if (document === 0) refuse("input/unreadable", `${path} is damaged, or is not a PDF`);
      const result = await use(pdfium, document);
      c.FPDF_CloseDocument(document);
      c.free(copy);
      return result;
    });
  }

  /** `room` is the memory that the file is known to need. A copy that has failed is not used again. */
  static async use<A>(path: string, room: number, use: (pdfium: Pdfium) => Promise<A>): Promise<A> {
    const kept = idle;
    idle = undefined;
    const pdfium = kept ?? (await Pdfium.start());
    pdfium.most = room + LIMITS.pdfMemory;
    try {
      const result = await use(pdfium);
      pdfium.refuseIfFull(path);
      if (pdfium.memory.buffer.byteLength < LARGEST_KEPT) idle = pdfium;
      return result;
    } catch (thrown) {
      pdfium.refuseIfFull(path);
      const hasCrashed = thrown instanceof Error && thrown.name === "RuntimeError";
      return hasCrashed ? refuse("input/unreadable", `${path} is damaged (${thrown.message})`) : Promise.reject(thrown);
    }
  }

  private static async start(): Promise<Pdfium> {
    const wasmBinary = await readFile(createRequire(import.meta.url).resolve("@embedpdf/pdfium/pdfium.wasm"));
    const silent = (): void => {};
    return new Pdfium(await init({ wasmBinary, print: silent, printErr: silent }));
  }

  copy(bytes: Buffer): number {
    const start = this.c.malloc(bytes.length);
    this.bytes(start, bytes.length).set(bytes);
    return start;
  }

  /** Short of memory, the library may go on with only a part of a page. */
  refuseIfFull(path: string): void {
    if (this.isFull) throw tooLarge(`what ${path} unpacks to`, LIMITS.pdfMemory, "bytes");
  }

  float(at: number): number {
    return this.view.getFloat32(this.out + 4 * at, true);
  }

  double(at: number): number {
    return this.view.getFloat64(this.out + 8 * at, true);
  }

  integer(at: number): number {
    return this.view.getInt32(this.out + 4 * at, true);
  }

  /** The places of the first four results. */
  get outs(): [number, number, number, number] {
    return [this.out, this.out + 4, this.out + 8, this.out + 12];
  }

  bytes(start: number, length: number): Buffer {
    return Buffer.from(this.memory.buffer, start, length);
  }

  /** For a function that fills a buffer with a string, and gives the size that it needs. */
  string(fill: (buffer: number, size: number) => number, encoding: "utf16le" | "utf8" = "utf16le"): string {
    const size = fill(0, 0);
    const buffer = this.c.malloc(size + 2);
    fill(buffer, size);
    const text = this.bytes(buffer, size).toString(encoding);
    this.c.free(buffer);
    return text.replaceAll("\0", "");
  }
}
