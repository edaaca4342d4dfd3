const job = () =>
  prettier.format(componentSource, { parser: "babel-ts", plugins: [babel, estree] });
