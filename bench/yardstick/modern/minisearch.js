const documents = readme.split(/\n\n+/).map((text, id) => ({ id, title: text.slice(0, 40), text }));
const queries = [
  "fuzzy search",
  "auto sugest",
  "index docu",
  "tokenize fields",
  "browser memory",
  "prefx matching",
  "boost title",
  "stop words",
  "install npm",
  "filter results category",
];
function job() {
  const index = new MiniSearch.default({
    fields: ["title", "text"],
    storeFields: ["title"],
    searchOptions: { boost: { title: 2 }, prefix: true, fuzzy: 0.2 },
  });
  index.addAll(documents);
  return queries
    .map(
      (query) =>
        `${index
          .search(query)
          .map(({ id, score }) => `${id}:${score.toFixed(3)}`)
          .sort()} ${index.autoSuggest(query).length}`,
    )
    .join("\n");
}
