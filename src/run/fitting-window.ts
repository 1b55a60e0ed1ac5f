import type { TokenLimit } from "../base/model.js";

/** Other pieces of the input may have more of the server's tokens to one of ours than this one had. */
const MARGIN = 0.9;

/** For a limit that we thought the request was within, when the server does not say by how much it was not. */
const BLIND_STEP = 1.25;

/** A window, by our count, whose requests keep to the limit that one of `tokens` and its room for thinking passed. */
export function fittingWindow({ allowed, requested }: TokenLimit, tokens: number, thinkingRoom: number): number {
  const ours = tokens + thinkingRoom;
  const theirs = requested ?? (ours > allowed ? ours : allowed * BLIND_STEP);
  const whole = MARGIN * Math.min(ours, allowed, (allowed * ours) / theirs);
  // The room for thinking is at most a third of a smaller window.
  return Math.floor(Math.min(MARGIN * tokens, Math.max(whole - thinkingRoom, whole * 0.75)));
}
