import type { ChatWrapper, LlamaModel, Token } from "node-llama-cpp";
import type { Library } from "./engine.js";

/** Puts a prompt in the model's chat template. Only the template's own text can become a special token. */
export function chatFormat(library: Library, model: LlamaModel): (prompt: string) => Token[] {
  const wrapper = wrapperFor(library, model);
  return (prompt) =>
    wrapper
      .generateContextState({
        chatHistory: [
          { type: "user", text: prompt },
          { type: "model", response: [] },
        ],
      })
      .contextText.tokenize(model.tokenizer);
}

function wrapperFor(library: Library, model: LlamaModel): ChatWrapper {
  return library.resolveChatWrapper(model, {
    warningLogs: false,
    customWrapperSettings: { qwen: { thoughts: "discourage" }, jinjaTemplate: { reasoning: false } },
  });
}
