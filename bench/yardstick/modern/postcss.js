const css = bootstrap.slice(bootstrap.indexOf("\n.btn {"), bootstrap.indexOf("\n.dropup,"));
const scope = selectorParser.default((selectors) =>
  selectors.walkClasses((node) => {
    node.value = `app-${node.value}`;
  }),
);
const processor = postcss.default([
  {
    postcssPlugin: "scope-classes",
    Once(root) {
      root.walkRules((rule) => {
        rule.selector = scope.processSync(rule.selector);
      });
    },
  },
  {
    postcssPlugin: "rem-to-px",
    Declaration(declaration) {
      if (!declaration.value.includes("rem")) return;
      declaration.value = valueParser
        .default(declaration.value)
        .walk((node) => {
          const { number, unit } = node.type === "word" && valueParser.default.unit(node.value);
          if (unit === "rem") node.value = `${number * 16}px`;
        })
        .toString();
    },
  },
  {
    postcssPlugin: "prefix",
    Declaration: {
      "user-select": (declaration) => {
        if (!declaration.parent.some(({ prop }) => prop === "-ms-user-select"))
          declaration.cloneBefore({ prop: "-ms-user-select" });
      },
    },
  },
]);
const job = async () => (await processor.process(css, { from: undefined })).css;
