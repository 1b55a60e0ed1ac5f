import OpenAI from "openai";

/** A plain loop over the `openai` client, which prints the replies as `lamrun --json` does. */
export async function askAll(baseURL, concurrency, calls, promptAt) {
  const client = new OpenAI({ baseURL, apiKey: "none" });
  const replies = [];
  let next = 0;
  async function worker() {
    for (let at = next++; at < calls; at = next++) {
      const messages = [{ role: "user", content: promptAt(at) }];
      const completion = await client.chat.completions.create({ model: "simulated", messages, max_tokens: 1024 });
      replies[at] = completion.choices[0].message.content;
    }
  }
  await Promise.all(Array.from({ length: concurrency }, worker));
  console.log(JSON.stringify({ value: replies }));
}
