import type { Text } from "./text.js";

/** A stop, a blank line, or a line that ends as wrapped prose would not. Each takes the space after it. */
const END = /(?:[.!?…؟।]["'”’)\]]*(?=\s)|[。！？]+[」』”’）]*|\n[ \t\r]*\n|[;:{})\]|\d]\r?\n)\s*/g;

/** In characters. A longer stretch with no stop in it is a list or a log, and is taken line by line. */
const LONGEST = 600;

/** Slices that together are the text. */
export function sentences(text: Text): Text[] {
  return cutAfter(text, END).flatMap((one) => (one.size > LONGEST ? cutAfter(one, /\n\s*/g) : [one]));
}

function cutAfter(text: Text, end: RegExp): Text[] {
  const pieces: Text[] = [];
  let from = 0;
  for (const { 0: mark, index } of text.toString().matchAll(end))
    pieces.push(text.slice(from, (from = index + mark.length)));
  return from < text.size ? [...pieces, text.slice(from)] : pieces;
}
