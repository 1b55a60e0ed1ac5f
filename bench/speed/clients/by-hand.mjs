// The least that a script must do to ask about each piece of a long text: tokenise once, cut, send.
import { readFileSync } from "node:fs";
import { decode, encode } from "gpt-tokenizer/encoding/o200k_base";
import { askAll } from "./ask-all.mjs";

const [baseURL, concurrency, path, size, question] = process.argv.slice(2);
const tokens = encode(readFileSync(path, "utf8"), { disallowedSpecial: new Set() });
const promptAt = (at) => `${question}\n\n${decode(tokens.slice(at * size, (at + 1) * size))}`;
await askAll(baseURL, Number(concurrency), Math.ceil(tokens.length / size), promptAt);
