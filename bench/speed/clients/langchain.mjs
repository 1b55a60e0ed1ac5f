// LangChain.js's map-reduce summary, with large chunks and many calls at once in place of its defaults.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { loadSummarizationChain } from "@langchain/classic/chains";
import { TokenTextSplitter } from "@langchain/classic/text_splitter";
import { ChatOpenAI } from "@langchain/openai";

const [baseURL, concurrency, path, size] = process.argv.slice(2);

// LangChain downloads its vocabularies at each start. Here it gets local copies, so that no network is timed or needed.
const send = globalThis.fetch;
globalThis.fetch = async (resource, request) => {
  const { url } = new Request(resource);
  if (url.startsWith(baseURL)) return send(resource, request);
  const { default: vocabulary } = await import(`js-tiktoken/ranks/${basename(url, ".json")}`);
  return { ok: true, json: async () => vocabulary };
};

const settings = { model: "simulated", apiKey: "none", configuration: { baseURL } };
const model = new ChatOpenAI({ ...settings, maxConcurrency: Number(concurrency) });
const splitter = new TokenTextSplitter({ encodingName: "o200k_base", chunkSize: Number(size), chunkOverlap: 0 });
const documents = await splitter.createDocuments([readFileSync(path, "utf8")]);
const { text } = await loadSummarizationChain(model, { type: "map_reduce" }).invoke({ input_documents: documents });
console.log(JSON.stringify({ value: text }));
