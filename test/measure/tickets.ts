import { ModelError } from "../../src/index.js";
import { perfectTableReply } from "../support/perfect-tables.js";

const WORDS = { billing: "refund", bug: "crash", other: "hello" };

/** Sorted by topic, as exports are. The topic can be read from the body. */
export const ticketsOf = (counts) =>
  Object.entries(counts)
    .flatMap(([topic, count]) => Array(count).fill(topic))
    .map((topic, at) => ({
      id: at + 1,
      topic,
      plan: at % 2 ? "pro" : "free",
      body: `${WORDS[topic]} number ${at + 1}`,
    }));

export const csvOf = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => `${row}\n`).join("");

export const topicIn = (text) => Object.keys(WORDS).find((topic) => text.includes(WORDS[topic])) ?? "other";

export const TOPIC = `type Topic = Billing | Bug | Other
let topic text : Topic = M "Topic? {{text}}"
`;

/** A simulated model's reply. It calls the rows in `wrong` other. */
export function replyTo(prompt, wrong = []) {
  const labelOf = (text) => (wrong.includes(Number(/number (\d+)/.exec(text)?.[1])) ? "other" : topicIn(text));
  const [asked] = prompt.split("\n\nReply with");
  if (asked.startsWith("Topic?"))
    return JSON.stringify({ value: labelOf(asked).replace(/^./, (c) => c.toUpperCase()) });
  if (asked.startsWith("Labels?")) return JSON.stringify({ value: asked.split("\n").slice(1).map(labelOf) });
  return perfectTableReply(prompt, labelOf);
}

export function simulated({ wrong = [], refuses = [], ...members } = {}) {
  const prompts = [];
  const complete = async ({ prompt }) => {
    prompts.push(prompt);
    if (refuses.some((id) => new RegExp(`number ${String(id)}\\b`).test(prompt))) throw new ModelError("refused", "no");
    return replyTo(prompt, wrong);
  };
  return { name: "simulated", window: 8_000, complete, prompts, ...members };
}
