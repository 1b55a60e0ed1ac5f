// The yardstick of throughput.ts: the least that a script must do to make the same calls.
import OpenAI from "openai";

const [baseURL, calls, concurrency, prompt] = process.argv.slice(2);
const client = new OpenAI({ baseURL, apiKey: "none" });
const replies = [];
let next = 0;

async function worker() {
  for (let at = next++; at < Number(calls); at = next++) {
    const messages = [{ role: "user", content: prompt + at }];
    const completion = await client.chat.completions.create({ model: "simulated", messages, max_tokens: 1024 });
    replies[at] = completion.choices[0].message.content;
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, worker));
console.log(JSON.stringify({ value: replies }));
