import type { Timing } from "./measure.js";

export type Target = { readonly atMost: number } | { readonly atLeast: number };

export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly unit: "×" | " MB";
  /** The measurements that the value comes from. */
  readonly from: string;
  /** A figure with none is context for another. */
  readonly target?: Target;
}

export function timeRatio(name: string, { seconds: one }: Timing, { seconds: other }: Timing, target?: Target): Figure {
  const shown = (seconds: number): string =>
    seconds < 1 ? `${(seconds * 1000).toFixed(0)} ms` : `${seconds.toFixed(2)} s`;
  return { name, value: one / other, unit: "×", from: `${shown(one)} / ${shown(other)}`, target };
}

export function isMissed({ value, target }: Figure): boolean {
  return target !== undefined && !("atMost" in target ? value <= target.atMost : value >= target.atLeast);
}

export function lineOf(figure: Figure): string {
  const { name, value, unit, from, target } = figure;
  const bound = target && ("atMost" in target ? `≤ ${target.atMost}${unit}` : `≥ ${target.atLeast}${unit}`);
  const verdict = bound === undefined ? "" : `${isMissed(figure) ? "MISSED" : "met"} ${bound}`;
  return `${name.padEnd(58)}${`${value.toFixed(unit === "×" ? 2 : 0)}${unit}`.padStart(8)}  ${verdict.padEnd(17)}${from}`;
}
