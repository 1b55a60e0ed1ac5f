/** A simulated embedder: one dimension for each group of words that mean the same. It keeps the batches that it got. */
export function wordEmbedder(meanings, members = {}) {
  const batches = [];
  const vectorOf = (text) => [
    0.1,
    ...meanings.map((words) => text.split(/\W+/).filter((one) => words.includes(one)).length),
  ];
  const embed = async ({ texts }) => (batches.push(texts), texts.map(vectorOf));
  return { name: "words", free: true, batches, embed, ...members };
}
