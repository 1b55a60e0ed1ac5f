import { gzipSync } from "node:zlib";
import type { Place } from "../errors.js";
import type { Plan, Spending } from "../plan.js";
import type { ProgressEvent } from "../progress.js";
import { present } from "../../base/diagnostics/fault.js";
import { shortened } from "../../base/diagnostics/wording.js";
import type { CallEvent, DoneEvent, FailureEvent, ReplyEvent, Usage } from "../../run/events.js";
import { describeOrigin } from "../../base/text/place.js";
import type { Origin } from "../../base/text/text.js";
import { TRANSCRIPTS_IN_BLOCK, type CallRow, type ForkRow, type Transcript } from "./page/data.js";

export type Actual = Pick<Usage, "calls" | "inputTokens" | "outputTokens" | "cost">;

export interface Site {
  readonly place: string;
  readonly source: string;
  readonly models: Set<string>;
  planned: Spending | null;
  largestPrompt: number | null;
  readonly actual: { -readonly [Name in keyof Actual]: Actual[Name] };
}

/** A row, or else a line, of one file. */
export const placeKey = ({ path, row, line }: Origin): string => JSON.stringify([path, row ?? line]);

const MOST_CALLS_FOR_A_ROW = 5;

interface OpenCall {
  readonly event: CallEvent;
  readonly site: number;
  readonly transcript: [string, string][];
  start: number;
  requests: number;
  tokens: number;
  isAssumed: boolean;
}

/** Keeps what a report needs of a session's events. Prompts are packed as they end, so a long run stays small. */
export class Recorder {
  readonly plans: Plan[] = [];
  readonly sites: Site[] = [];
  readonly forks: ForkRow[] = [];
  readonly calls: CallRow[] = [];
  /** Requests whose tokens the model did not report. */
  unreported = 0;
  private readonly callsByPlace = new Map<string, number[]>();
  private readonly siteNumbers = new Map<string, number>();
  private readonly open = new Map<number, OpenCall>();
  private readonly packed: string[] = [];
  private unpacked: Transcript[] = [];

  readonly record = (event: ProgressEvent): void => {
    if (event.type === "plan") return this.addPlan(event.plan);
    if (event.type === "fork") {
      const { fork, parent, label, width } = event;
      this.forks.push({ fork, parent, label, width });
    }
    if (event.type === "call") {
      const parts: [string, string][] = [
        ["System prompt", event.system ?? ""],
        ["Prompt", event.prompt],
        ["Shape of the reply, sent after it", event.instruction.trim()],
      ];
      const transcript = parts.filter(([heading, text]) => text !== "" || heading === "Prompt");
      const site = this.siteAt(event, "", null);
      present(this.sites[site]).models.add(event.model);
      for (const key of new Set(event.origins.map(placeKey))) {
        const calls = this.callsByPlace.get(key) ?? [];
        if (calls.length < MOST_CALLS_FOR_A_ROW) this.callsByPlace.set(key, [...calls, event.call]);
      }
      this.open.set(event.call, {
        event,
        site,
        transcript,
        start: event.time,
        requests: 0,
        tokens: 0,
        isAssumed: false,
      });
    }
    const call = "call" in event ? this.open.get(event.call) : undefined;
    if (call === undefined) return;
    if (event.type === "request" && ++call.requests === 1) call.start = event.time;
    if (event.type === "request" && event.repairs !== null)
      call.transcript.push(["Asked again, because", event.repairs]);
    if (event.type === "reply" || event.type === "failure") this.charge(call, event);
    if (event.type === "done") this.end(call, event);
  };

  callsAbout(places: readonly string[]): number[] {
    return [...new Set(places.flatMap((place) => this.callsByPlace.get(place) ?? []))].slice(0, MOST_CALLS_FOR_A_ROW);
  }

  /** Gzipped JSON in base64, which holds no character that means anything in HTML. */
  get blocks(): string[] {
    return [...this.packed, packedOf(this.unpacked)];
  }

  private addPlan(plan: Plan): void {
    this.plans.push(plan);
    for (const planned of plan.sites) {
      const site = present(this.sites[this.siteAt(planned, planned.source, planned)]);
      for (const model of planned.models) site.models.add(model);
      site.largestPrompt = planned.maxPromptTokens;
    }
  }

  private siteAt({ file, line, column }: Place, source: string, planned: Spending | null): number {
    const place = `${file}:${line}:${column}`;
    let number = this.siteNumbers.get(place);
    if (number === undefined) {
      const actual = { calls: 0, inputTokens: 0, outputTokens: 0, cost: planned?.cost ? 0 : null };
      number =
        this.sites.push({
          place,
          source: shortened(source.replace(/\s+/g, " "), 70),
          models: new Set(),
          planned: null,
          largestPrompt: null,
          actual,
        }) - 1;
      this.siteNumbers.set(place, number);
    }
    const site = present(this.sites[number]);
    if (planned) site.planned = together([...(site.planned ? [site.planned] : []), planned]);
    return number;
  }

  private charge(call: OpenCall, event: ReplyEvent | FailureEvent): void {
    const { actual } = present(this.sites[call.site]);
    actual.inputTokens += event.inputTokens;
    actual.outputTokens += event.outputTokens;
    if (event.cost !== null) actual.cost = (actual.cost ?? 0) + event.cost;
    call.isAssumed ||= event.isAssumed;
    this.unreported += Number(event.isAssumed);
    call.tokens += event.inputTokens + event.outputTokens;
    if (event.type === "failure") call.transcript.push(["The request failed", event.message]);
    else call.transcript.push([event.cutOff ? "Reply, cut off at its cap" : "Reply", event.text]);
  }

  private end(
    { event, site, transcript, start, requests, tokens, isAssumed }: OpenCall,
    done: DoneEvent & { time: number },
  ): void {
    const { call, outcome, time: end } = done;
    this.open.delete(call);
    if (done.outcome === "failed") transcript.push(["The call failed", done.message]);
    if (done.outcome === "cached")
      transcript.push([
        "Reply, from the cache",
        typeof done.value === "string" ? done.value : JSON.stringify(done.value),
      ]);
    if (requests > 0 || outcome === "cached") present(this.sites[site]).actual.calls++;
    const [origin, { parent }] = [event.origin ? describeOrigin(event.origin) : "", event];
    this.calls.push({
      call,
      parent,
      site,
      model: event.model,
      origin,
      rows: [...new Set(event.origins.flatMap(({ row }) => row ?? []))],
      isAssumed,
      outcome,
      requests,
      start,
      end,
      tokens,
      transcript: this.calls.length,
    });
    if (this.unpacked.push(transcript) < TRANSCRIPTS_IN_BLOCK) return;
    this.packed.push(packedOf(this.unpacked));
    this.unpacked = [];
  }
}

function packedOf(transcripts: readonly Transcript[]): string {
  return gzipSync(JSON.stringify(transcripts), { level: 3 }).toString("base64");
}

/** The bounds of runs that follow each other, as the pick of a task and then the task. */
export function together(parts: readonly Spending[]): Spending {
  const sum = (ranges: readonly Spending["calls"][]): Spending["calls"] =>
    ranges.reduce((a, b) => ({ min: a.min + b.min, max: a.max === null || b.max === null ? null : a.max + b.max }));
  const costs = parts.map(({ cost }) => cost);
  return {
    calls: sum(parts.map(({ calls }) => calls)),
    inputTokens: sum(parts.map(({ inputTokens }) => inputTokens)),
    outputTokens: sum(parts.map(({ outputTokens }) => outputTokens)),
    cost: costs.every((cost) => cost !== null) ? sum(costs) : null,
  };
}
