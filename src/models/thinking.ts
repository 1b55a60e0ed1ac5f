/** Gemma 4's thought channel, and Harmony's analysis channel. */
const CHANNEL =
  /^\s*(?:<\|channel>thought[^]*?(?:<channel\|>|$)|<\|channel\|>analysis[^]*?(?:<\|channel\|>final<\|message\|>|$))\s*/;

/** Removes the reasoning that a model wrote ahead of its answer. A block that is never closed leaves no answer. */
export function withoutThinking(text: string): string {
  if (CHANNEL.test(text)) return text.replace(CHANNEL, "");
  const opened = /^\s*<think>/.test(text);
  // Some templates open the block in the prompt. A closing tag then counts only on a line of its own, and with no
  // opening tag before it, so that an answer can quote the tags.
  const close = (opened ? /<\/think>\s*/ : /^<\/think>$\s*/m).exec(text);
  if (close === null) return opened ? "" : text;
  if (!opened && text.slice(0, close.index).includes("<think>")) return text;
  return text.slice(close.index + close[0].length);
}

/** Families whose reasoning can at best be lowered. */
export function alwaysThinks(name: string): boolean {
  return (
    /gpt-oss|deepseek-r(1|easoner)|qwq|thinking|magistral/i.test(name) ||
    /gemini-(2\.5-pro|[3-9])|claude-(fable|mythos|(opus|sonnet)-5[-.]5)/i.test(name)
  );
}

/** Enough for a low effort, and not so much that a small window has no room left for the prompt. */
export function usualThinkingRoom(window: number, context = Infinity): number {
  return Math.floor(Math.min(4096, window / 3, context / 4));
}
