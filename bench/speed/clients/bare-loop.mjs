// The least that a script must do to make many small calls.
import { askAll } from "./ask-all.mjs";

const [baseURL, concurrency, calls, prompt] = process.argv.slice(2);
await askAll(baseURL, Number(concurrency), Number(calls), (at) => prompt + at);
