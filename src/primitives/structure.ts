import type { Primitive } from "./primitive.js";

export const STRUCTURE: readonly Primitive[] = [];
