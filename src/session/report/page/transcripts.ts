import { TRANSCRIPTS_IN_BLOCK, type CallRow, type Transcript } from "./data.js";

const blocks = document.querySelectorAll("script.block");
const unpacked = new Map<number, Promise<Transcript[]>>();

/** A block is unpacked when it is first needed, so that opening the page costs nothing for the prompts. */
function block(number: number): Promise<Transcript[]> {
  const known = unpacked.get(number);
  if (known !== undefined) return known;
  const binary = atob(blocks[number]?.textContent ?? "");
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const transcripts = new Response(stream).json() as Promise<Transcript[]>;
  unpacked.set(number, transcripts);
  return transcripts;
}

export async function transcriptOf({ transcript }: CallRow): Promise<Transcript> {
  return (await block(Math.floor(transcript / TRANSCRIPTS_IN_BLOCK)))[transcript % TRANSCRIPTS_IN_BLOCK] ?? [];
}

let searchable: Promise<string[]> | undefined;

/** Every transcript in small letters, by its number. */
export function allTranscripts(): Promise<string[]> {
  return (searchable ??= Promise.all(Array.from(blocks, (_, number) => block(number))).then((all) =>
    all.flat().map((transcript) => transcript.map(([, text]) => text.toLowerCase()).join("\n")),
  ));
}
