import { createInterface, type Interface, type Key } from "node:readline";
import type { Completed } from "./complete.js";
import { Entries } from "./entries.js";
import { addToHistory, MOST_LINES, readHistory } from "./history.js";

export interface Terminal {
  readonly input: NodeJS.ReadableStream;
  readonly output: NodeJS.WritableStream;
  /** False when the entries come from a file or a pipe. */
  readonly isInteractive: boolean;
}

interface Listeners {
  readonly complete: (entry: string) => Completed;
  /** Ctrl-C while an entry is being carried out. */
  readonly interrupt: () => void;
}

/** Between these, a terminal marks where a paste starts and ends. */
const [MARK_PASTES, STOP_MARKING] = ["\u001b[?2004h", "\u001b[?2004l"];

/** Reads entries, with line editing, history and completion when a person is typing them. */
export class Prompt {
  private readonly reader: Interface;
  private readonly entries = new Entries();
  private readonly ready: string[] = [];
  private isPasting = false;
  private hasEnded = false;
  /** Set only while the prompt is on show. */
  private wake: (() => void) | undefined;

  constructor(
    private readonly terminal: Terminal,
    private readonly listeners: Listeners,
  ) {
    const { input, output, isInteractive } = terminal;
    const completer = (line: string): Completed =>
      line.trim() === "" && !this.entries.isEmpty ? [["  "], ""] : listeners.complete(this.entries.pending + line);
    const editing = { output, completer, history: isInteractive ? readHistory() : [], historySize: MOST_LINES };
    this.reader = createInterface({
      input,
      terminal: isInteractive,
      crlfDelay: Infinity,
      ...(isInteractive && editing),
    });
    this.reader.on("line", (line) => this.take(line)).on("SIGINT", () => this.cancel());
    this.reader.on("close", () => this.end());
    // Without this, the prompt stays paused after Ctrl-Z and `fg`.
    this.reader.on("SIGCONT", () => this.reader.prompt(true));
    if (!isInteractive) return;
    output.write(MARK_PASTES);
    input.on("keypress", (_: unknown, { name }: Key) => {
      if (name === "paste-start" || name === "paste-end") this.isPasting = name === "paste-start";
    });
  }

  /** The next entry, or nothing at the end of the input. */
  async next(): Promise<string | undefined> {
    if (this.ready.length === 0 && !this.hasEnded) {
      const woken = new Promise<void>((resolve) => (this.wake = resolve));
      this.show();
      await woken;
    }
    return this.ready.shift();
  }

  /** Drops what was typed or pasted ahead of an entry that failed, since it may rest on that entry. */
  discard(): void {
    this.ready.length = 0;
    this.entries.end();
  }

  close(): void {
    if (this.terminal.isInteractive) this.terminal.output.write(STOP_MARKING);
    this.wake = undefined;
    this.reader.close();
  }

  private take(line: string): void {
    const { isInteractive } = this.terminal;
    if (isInteractive) addToHistory(line);
    this.ready.push(...this.entries.add(line.replace(/^\uFEFF/, ""), isInteractive && !this.isPasting));
    if (this.ready.length > 0) this.handOver();
    else if (this.wake) this.show();
  }

  private end(): void {
    const rest = this.entries.end();
    // Ctrl-D is no request to run what was left unfinished, but the end of a script is.
    if (!this.terminal.isInteractive) this.ready.push(...rest);
    else if (this.wake) this.terminal.output.write("\n");
    this.hasEnded = true;
    this.handOver();
  }

  private cancel(): void {
    const isIdle = this.reader.line === "" && this.entries.isEmpty;
    this.discard();
    if (this.wake === undefined) return this.listeners.interrupt();
    this.reader.write("", { ctrl: true, name: "e" });
    this.reader.write("", { ctrl: true, name: "u" });
    this.terminal.output.write(isIdle ? "^C (Ctrl-D or :quit leaves)\n" : "^C\n");
    this.show();
  }

  private handOver(): void {
    this.wake?.();
    this.wake = undefined;
  }

  private show(): void {
    if (!this.terminal.isInteractive) return;
    this.reader.setPrompt(this.entries.isEmpty ? "λ> " : " | ");
    this.reader.prompt(true);
  }
}
