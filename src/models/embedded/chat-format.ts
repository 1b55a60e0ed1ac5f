import type { ChatWrapper, LlamaModel, LlamaText, Token } from "node-llama-cpp";
import type { ModelRequest } from "../../base/model.js";
import type { Library } from "./engine.js";

type Chat = Pick<ModelRequest, "system" | "prompt">;

export type ChatFormat = (chat: Chat) => Token[];

/** The library turns reasoning on unless it is told otherwise, and each family has its own switch. */
export const LEAST_THINKING = {
  qwen: { thoughts: "discourage" },
  gemma4: { reasoning: false },
  harmony: { reasoningEffort: "low" },
  muse: { reasoningStrength: "low" },
  seed: { thinkingBudget: 0 },
  jinjaTemplate: { reasoning: false },
} as const;

/** In these formats a reply begins by naming a channel, for thoughts or for the user. */
const WITH_CHANNELS = ["Harmony", "Muse"];

/** Puts a prompt in the model's chat template. Only the template's own text can become a special token. */
export function chatFormat(library: Library, model: LlamaModel): ChatFormat {
  const wrapper = wrapperFor(library, model);
  return (chat) => chatText(library, wrapper, chat).tokenize(model.tokenizer);
}

/** The chat, up to the first token of the answer. */
export function chatText(library: Library, wrapper: ChatWrapper, { system, prompt }: Chat): LlamaText {
  // An answer that is begun, and then taken away, leaves the user's channel open and none for thoughts.
  const response = WITH_CHANNELS.includes(wrapper.wrapperName) ? ["."] : [];
  const { contextText } = wrapper.generateContextState({
    chatHistory: [
      ...(system === undefined ? [] : [{ type: "system", text: system } as const]),
      { type: "user", text: prompt },
      { type: "model", response },
    ],
  });
  return response.length === 0 ? contextText : library.LlamaText(contextText.values.slice(0, -1));
}

function wrapperFor(library: Library, model: LlamaModel): ChatWrapper {
  const builtIn = library.resolveChatWrapper(model, { warningLogs: false, customWrapperSettings: LEAST_THINKING });
  // The library's ChatML adds a start token that SmolLM was not trained with, so there the file's template is used.
  const template = model.fileInfo.metadata.tokenizer.chat_template;
  if (template === undefined || !(builtIn instanceof library.ChatMLChatWrapper)) return builtIn;
  return new library.JinjaTemplateChatWrapper({ template, reasoning: false, tokenizer: model.tokenizer });
}
