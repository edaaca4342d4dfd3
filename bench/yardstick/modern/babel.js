const job = () =>
  Babel.transform(componentSource, {
    filename: "table.tsx",
    presets: ["typescript", ["react", { runtime: "automatic" }]],
  }).code;
