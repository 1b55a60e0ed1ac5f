// LangChain.js's map-reduce summary, with large chunks and many calls at once in place of its defaults.
import { readFileSync } from "node:fs";
import { loadSummarizationChain } from "@langchain/classic/chains";
import { TokenTextSplitter } from "@langchain/classic/text_splitter";
import { ChatOpenAI } from "@langchain/openai";
import o200k from "js-tiktoken/ranks/o200k_base";

const [baseURL, concurrency, path, size] = process.argv.slice(2);

// LangChain downloads its vocabulary at each start. Here it gets a local copy, so that no network is timed or needed.
const send = globalThis.fetch;
globalThis.fetch = async (resource, request) => {
  const { url } = new Request(resource);
  if (url.startsWith(baseURL)) return send(resource, request);
  if (url.endsWith("/o200k_base.json")) return { ok: true, json: async () => o200k };
  throw new Error(`the benchmark does not fetch ${url}`);
};

// The model's name only selects the vocabulary.
const settings = { model: "gpt-4o-mini", apiKey: "none", configuration: { baseURL } };
const model = new ChatOpenAI({ ...settings, maxConcurrency: Number(concurrency) });
const splitter = new TokenTextSplitter({ encodingName: "o200k_base", chunkSize: Number(size), chunkOverlap: 0 });
const documents = await splitter.createDocuments([readFileSync(path, "utf8")]);
const { text } = await loadSummarizationChain(model, { type: "map_reduce" }).invoke({ input_documents: documents });
console.log(JSON.stringify({ value: text }));
