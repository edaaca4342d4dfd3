const samples = [
  ["typescript", componentSource],
  ["css", css.slice(0, 4000)],
  ["markdown", readme.slice(0, 4000)],
  ["javascript", script],
];
const job = () =>
  samples.map(([language, code]) => hljs.default.highlight(code, { language }).value).join("\n");
