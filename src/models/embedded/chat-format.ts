import type { ChatWrapper, LlamaModel, Token } from "node-llama-cpp";
import type { ModelRequest } from "../../base/model.js";
import type { Library } from "./engine.js";

export type ChatFormat = (chat: Pick<ModelRequest, "system" | "prompt">) => Token[];

/** Puts a prompt in the model's chat template. Only the template's own text can become a special token. */
export function chatFormat(library: Library, model: LlamaModel): ChatFormat {
  const wrapper = wrapperFor(library, model);
  return ({ system, prompt }) =>
    wrapper
      .generateContextState({
        chatHistory: [
          ...(system === undefined ? [] : [{ type: "system", text: system } as const]),
          { type: "user", text: prompt },
          { type: "model", response: [] },
        ],
      })
      .contextText.tokenize(model.tokenizer);
}

function wrapperFor(library: Library, model: LlamaModel): ChatWrapper {
  const builtIn = library.resolveChatWrapper(model, {
    warningLogs: false,
    customWrapperSettings: { qwen: { thoughts: "discourage" }, jinjaTemplate: { reasoning: false } },
  });
  // The library's ChatML adds a start token that SmolLM was not trained with, so there the file's template is used.
  const template = model.fileInfo.metadata.tokenizer.chat_template;
  if (template === undefined || !(builtIn instanceof library.ChatMLChatWrapper)) return builtIn;
  return new library.JinjaTemplateChatWrapper({ template, reasoning: false, tokenizer: model.tokenizer });
}
