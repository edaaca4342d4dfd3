// What qjs and njs run.
import work from "./work.mjs";

console.log(work.simulate("script", 200000));
