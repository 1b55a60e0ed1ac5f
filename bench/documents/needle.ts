// One fact among twenty decoys in 131K generated tokens, read by the SIMULATED perfect reader.
//   npx tsx bench/documents/needle.ts
import { countO200k } from "../../src/base/text/counter.js";
import { ask } from "../../src/index.js";
import { filler, haystack } from "../../test/ask/inputs.js";
import { perfectReader } from "../../test/support/perfect-reader.js";

const DEPTHS = 20;

const sentences = filler(131_072);
let [right, most] = [0, 0];
for (let at = 0; at < DEPTHS; at++) {
  const { input, question, answer } = haystack(sentences, at / (DEPTHS - 1), at);
  const result = await ask(question, { input, model: perfectReader() });
  right += Number(result.answer === answer);
  most = Math.max(most, result.usage.inputTokens / countO200k(input));
}
console.log(`simulated reader: ${right} of ${DEPTHS} found, sending at most ${(most * 100).toFixed(1)}% of the input`);
